"""Faces. Photos that are there already wait to be looked at, and for their named regions."""

import django.db.models.deletion
from django.db import migrations, models

# State 2 is removed, and priority 2 is that of photos that nobody is waiting for.
QUEUE = """
    INSERT INTO annotator_pendingwork (library_id, photo_id, kind, priority, failed, problem)
    SELECT library_id, id, %s, 2, false, '' FROM annotator_photo WHERE state != 2
"""


class Migration(migrations.Migration):
    dependencies = [
        ("annotator", "0012_file_names"),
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
                ],
                max_length=20,
            ),
        ),
        migrations.CreateModel(
            name="Recognition",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("switched_on", models.BooleanField(default=True)),
                ("revision", models.BigIntegerField(default=0)),
                ("edited", models.BigIntegerField(default=0)),
                ("groups_used", models.IntegerField(default=0)),
                (
                    "library",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="recognition",
                        to="annotator.library",
                    ),
                ),
                (
                    "worker",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="annotator.worker",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Face",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slot", models.IntegerField()),
                ("revision", models.BigIntegerField()),
                ("left", models.FloatField()),
                ("top", models.FloatField()),
                ("right", models.FloatField()),
                ("bottom", models.FloatField()),
                ("moment", models.FloatField(blank=True, null=True)),
                ("from_file", models.BooleanField(default=False)),
                ("not_people", models.JSONField(blank=True, default=list)),
                ("ignored", models.BooleanField(default=False)),
                ("placed", models.BooleanField(default=False)),
                ("drawn", models.BooleanField(default=False)),
                ("embedding", models.BinaryField(null=True)),
                ("clear", models.BooleanField(default=False)),
                ("group", models.IntegerField(blank=True, null=True)),
                ("confidence", models.FloatField(default=0)),
                (
                    "library",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="faces",
                        to="annotator.library",
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="annotator.keyword",
                    ),
                ),
                (
                    "photo",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="faces",
                        to="annotator.photo",
                    ),
                ),
                (
                    "suggested",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="annotator.keyword",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        fields=["library", "revision"], name="annotator_f_library_1fb25a_idx"
                    ),
                    models.Index(
                        fields=["library", "group"], name="annotator_f_library_b1ca0f_idx"
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Person",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("revision", models.BigIntegerField()),
                ("digest", models.CharField(blank=True, max_length=32)),
                ("entries", models.BinaryField()),
                (
                    "keyword",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="person",
                        to="annotator.keyword",
                    ),
                ),
                (
                    "library",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="people",
                        to="annotator.library",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "people",
                "indexes": [
                    models.Index(
                        fields=["library", "revision"], name="annotator_p_library_670cca_idx"
                    )
                ],
            },
        ),
        migrations.RunSQL([(QUEUE, ["metadata"]), (QUEUE, ["faces"])], migrations.RunSQL.noop),
    ]
