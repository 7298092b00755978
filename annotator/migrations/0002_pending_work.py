"""Work on photos moves from `Photo.stage` to rows by kind, and two fields get plainer names."""

from typing import Any

import django.db.models.deletion
from django.db import migrations, models
from django.db.models.functions import Cast, Replace

AWAITING_ENCODER, FAILED = 2, 3


def move_stages(apps: Any, editor: Any) -> None:
    editor.execute(
        "INSERT INTO annotator_pendingwork (library_id, photo_id, kind, priority, failed, problem) "
        "SELECT library_id, id, "
        f"CASE stage WHEN {AWAITING_ENCODER} THEN 'embedding' ELSE 'features' END, "
        f"priority, stage = {FAILED}, problem FROM annotator_photo WHERE stage > 0"
    )
    # Inside a JSON string every quotation mark is escaped, so only the key can match.
    old, new = models.Value('"likeness":'), models.Value('"perceptual_hash":')
    renamed = Replace(
        Cast("metadata", models.TextField()), old, new, output_field=models.TextField()
    )
    apps.get_model("annotator", "File").objects.update(metadata=Cast(renamed, models.JSONField()))
    if editor.connection.vendor == "postgresql":
        # It alters no table that has checks outstanding.
        editor.execute("SET CONSTRAINTS ALL IMMEDIATE")


class Migration(migrations.Migration):
    dependencies = [("annotator", "0001_initial")]

    operations = [
        migrations.RenameField("photo", "likeness", "perceptual_hash"),
        migrations.RenameField("file", "says", "metadata"),
        migrations.AddField("library", "reader_version", models.SmallIntegerField(default=1)),
        migrations.CreateModel(
            name="PendingWork",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[("features", "Features"), ("embedding", "Embedding")],
                        max_length=20,
                    ),
                ),
                (
                    "priority",
                    models.SmallIntegerField(
                        choices=[(0, "Uploaded"), (1, "Tagged"), (2, "Rest"), (3, "Last")],
                        default=2,
                    ),
                ),
                ("failed", models.BooleanField(default=False)),
                ("problem", models.TextField(blank=True)),
                (
                    "library",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pending",
                        to="annotator.library",
                    ),
                ),
                (
                    "photo",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pending",
                        to="annotator.photo",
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
                "verbose_name_plural": "pending work",
                "indexes": [
                    models.Index(
                        condition=models.Q(("failed", False)),
                        fields=["library", "kind", "priority", "photo"],
                        name="work_queue",
                    ),
                    models.Index(
                        condition=models.Q(("failed", True)), fields=["library"], name="failed_work"
                    ),
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("photo", "kind"), name="once_pending")
                ],
            },
        ),
        migrations.RunPython(move_stages),
        migrations.RemoveIndex("photo", "photo_queue"),
        migrations.RemoveField("photo", "stage"),
        migrations.RemoveField("photo", "priority"),
        migrations.RemoveField("photo", "problem"),
        migrations.RemoveField("photo", "worker"),
    ]
