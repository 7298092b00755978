from typing import Any

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


def clear_second_copies(apps: Any, editor: Any) -> None:
    if apps.get_model("annotator", "File").objects.filter(folder=None).exists():
        job = apps.get_model("annotator", "Job")
        job.objects.create(kind="purge", arguments={"after_upgrade": True})


class Migration(migrations.Migration):
    dependencies = [
        ("annotator", "0005_receipts"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Leftover",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("stored_as", models.TextField()),
            ],
        ),
        migrations.AddField(
            model_name="library",
            name="deleted",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="sharelink",
            name="made_by",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.CreateModel(
            name="EmptiedPicture",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("sha256", models.CharField(max_length=64)),
                ("fingerprint", models.CharField(max_length=64)),
                ("perceptual_hash", models.BigIntegerField()),
                (
                    "library",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotator.library",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        fields=["library", "sha256"], name="annotator_e_library_cc2a09_idx"
                    ),
                    models.Index(
                        fields=["library", "fingerprint"], name="annotator_e_library_e1dce1_idx"
                    ),
                ],
            },
        ),
        migrations.RunPython(clear_second_copies, migrations.RunPython.noop),
    ]
