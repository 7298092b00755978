from typing import Any

import django.db.models.deletion
from django.db import migrations, models
from django.utils import timezone

import annotator.models.paths

SKIPPED = 3


def look_at_takeouts_again(apps: Any, schema_editor: Any) -> None:
    """The next scan compares the folders that may be a Takeout's, and so finds their albums."""
    database = schema_editor.connection.alias
    folders, files, sources = (
        apps.get_model("annotator", name).objects.using(database)
        for name in ("Folder", "File", "Source")
    )
    ids = set(files.filter(state=SKIPPED).exclude(folder=None).values_list("folder", flat=True))
    for pk, path in folders.values_list("id", "path"):
        if "google" in path.lower() or "takeout" in path.lower():
            ids.add(pk)
    ordered = sorted(ids)
    for start in range(0, len(ids), 500):
        folders.filter(pk__in=ordered[start : start + 500]).update(signature="unsettled")
    if ids:
        sources.update(next_scan=timezone.now())


class Migration(migrations.Migration):
    dependencies = [
        ("annotator", "0021_metadata_read_anew"),
    ]

    operations = [
        migrations.CreateModel(
            name="TakeoutAlbum",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.TextField()),
                ("title", models.TextField(blank=True)),
                ("given_name", models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name="TakeoutMark",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
            ],
        ),
        migrations.AddField(
            model_name="file",
            name="distant_sidecars",
            field=annotator.models.paths.PathField(blank=True, null=True),  # type: ignore[misc]
        ),
        migrations.AddField(
            model_name="file",
            name="original_name",
            field=models.TextField(blank=True, db_default="", default=""),
        ),
        migrations.AddField(
            model_name="folder",
            name="takeout",
            field=models.TextField(blank=True, db_default="", default=""),
        ),
        migrations.AddIndex(
            model_name="folder",
            index=models.Index(fields=["library", "takeout"], name="takeout_parts"),
        ),
        migrations.AddField(
            model_name="takeoutalbum",
            name="album",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="annotator.album",
            ),
        ),
        migrations.AddField(
            model_name="takeoutalbum",
            name="library",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="takeout_albums",
                to="annotator.library",
            ),
        ),
        migrations.AddField(
            model_name="takeoutmark",
            name="photo",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="takeout_marks",
                to="annotator.photo",
            ),
        ),
        migrations.RunPython(look_at_takeouts_again, migrations.RunPython.noop),
    ]
