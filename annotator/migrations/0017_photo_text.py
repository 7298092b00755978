"""Text in photos. Those that are there already wait to be read."""

import django.db.models.deletion
from django.db import migrations, models

# State 2 is removed, and priority 2 is that of photos that nobody is waiting for.
QUEUE = """
    INSERT INTO annotator_pendingwork (library_id, photo_id, kind, priority, failed, problem)
    SELECT library_id, id, 'text', 2, false, '' FROM annotator_photo WHERE state != 2
"""


class Migration(migrations.Migration):
    dependencies = [
        ("annotator", "0016_exposure_and_album_layout"),
    ]

    operations = [
        migrations.AlterField(
            model_name="pendingwork",
            name="kind",
            field=models.CharField(
                choices=[
                    ("features", "Features"),
                    ("embedding", "Embedding"),
                    ("faces", "Faces"),
                    ("metadata", "Metadata"),
                    ("text", "Text"),
                ],
                max_length=20,
            ),
        ),
        migrations.CreateModel(
            name="PhotoText",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slot", models.IntegerField()),
                ("words", models.BinaryField()),
                ("text", models.TextField()),
                (
                    "library",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotator.library",
                    ),
                ),
                (
                    "photo",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotator.photo",
                    ),
                ),
            ],
        ),
        migrations.RunSQL(QUEUE, migrations.RunSQL.noop),
    ]
