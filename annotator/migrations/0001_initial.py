import uuid

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import annotator.models.paths


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Features",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slot", models.IntegerField()),
                ("kind", models.CharField(max_length=30)),
                ("version", models.SmallIntegerField()),
                ("revision", models.BigIntegerField()),
                ("data", models.BinaryField()),
            ],
            options={
                "verbose_name_plural": "features",
            },
        ),
        migrations.CreateModel(
            name="Library",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100, unique=True)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("incarnation", models.UUIDField(default=uuid.uuid4, editable=False)),
                ("revision", models.BigIntegerField(default=0)),
                ("keywords_revision", models.BigIntegerField(default=0)),
                ("slots_used", models.IntegerField(default=0)),
                ("use_starter_words", models.BooleanField(default=True)),
                ("method", models.CharField(default="combined", max_length=40)),
                ("options", models.JSONField(blank=True, default=dict)),
                ("unlearned", models.IntegerField(default=0)),
                ("last_tagged", models.DateTimeField(blank=True, null=True)),
                ("paused", models.BooleanField(default=False)),
                ("slots_compared", models.IntegerField(default=0)),
            ],
            options={
                "verbose_name_plural": "libraries",
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Worker",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("host", models.CharField(max_length=255)),
                ("pid", models.IntegerField()),
                ("busy", models.BooleanField(default=False)),
                ("seen", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="ApiToken",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("secret_hash", models.CharField(max_length=64, unique=True)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("last_used", models.DateTimeField(null=True)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="api_tokens",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Blobs",
            fields=[],
            options={
                "verbose_name_plural": "blobs",
                "proxy": True,
                "indexes": [],
                "constraints": [],
            },
            bases=("annotator.features",),
        ),
        migrations.CreateModel(
            name="Keyword",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
                (
                    "state",
                    models.SmallIntegerField(
                        choices=[
                            (0, "Own"),
                            (1, "Starter"),
                            (2, "Synonym"),
                            (3, "Former"),
                            (4, "Deleted"),
                        ],
                        default=0,
                    ),
                ),
                (
                    "staleness",
                    models.SmallIntegerField(
                        choices=[(0, "Fresh"), (1, "From Files"), (2, "From Person")],
                        db_index=True,
                        default=0,
                    ),
                ),
                ("embedding", models.BinaryField(null=True)),
                (
                    "parent",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotator.keyword",
                    ),
                ),
                (
                    "target",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotator.keyword",
                    ),
                ),
                (
                    "library",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="keywords",
                        to="annotator.library",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Lesson",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("answers", models.IntegerField()),
                ("learnable", models.BooleanField()),
                ("data", models.BinaryField()),
                (
                    "keyword",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="lesson",
                        to="annotator.keyword",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.SmallIntegerField(
                        choices=[(1, "Viewer"), (2, "Editor"), (3, "Administrator")]
                    ),
                ),
                ("note", models.CharField(blank=True, max_length=100)),
                ("secret_hash", models.CharField(max_length=64, unique=True)),
                ("expires", models.DateTimeField()),
                (
                    "library",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="invitations",
                        to="annotator.library",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Folder",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("path", annotator.models.paths.PathField()),
                ("signature", models.CharField(blank=True, max_length=32)),
                (
                    "library",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="folders",
                        to="annotator.library",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="features",
            name="library",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="annotator.library",
            ),
        ),
        migrations.CreateModel(
            name="Change",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("summary", models.TextField()),
                ("before", models.JSONField()),
                ("revision", models.BigIntegerField()),
                ("undone", models.BooleanField(default=False)),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "library",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="changes",
                        to="annotator.library",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Album",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "library",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="albums",
                        to="annotator.library",
                    ),
                ),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="ModelVersion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.IntegerField()),
                ("method", models.CharField(max_length=40)),
                ("options", models.JSONField(default=dict)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("stored_as", models.TextField()),
                ("revision", models.BigIntegerField()),
                ("photo_count", models.IntegerField()),
                ("statement_count", models.IntegerField()),
                ("keyword_ids", models.JSONField()),
                ("example_slots", models.BinaryField()),
                ("scores", models.JSONField(default=dict)),
                ("keyword_scores", models.JSONField(default=dict)),
                (
                    "library",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="versions",
                        to="annotator.library",
                    ),
                ),
            ],
            options={
                "ordering": ["-number"],
            },
        ),
        migrations.AddField(
            model_name="library",
            name="active_version",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="annotator.modelversion",
            ),
        ),
        migrations.CreateModel(
            name="ClusterCodes",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("blob_kind", models.CharField(max_length=30)),
                ("codes", models.BinaryField()),
                (
                    "version",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="cluster_codes",
                        to="annotator.modelversion",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "cluster codes",
            },
        ),
        migrations.CreateModel(
            name="Cluster",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("code", models.BigIntegerField()),
                ("name", models.CharField(max_length=200)),
                ("share", models.FloatField()),
                ("words", models.JSONField()),
                (
                    "version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="clusters",
                        to="annotator.modelversion",
                    ),
                ),
            ],
            options={
                "verbose_name": "codebook cluster",
                "ordering": ["-share", "code"],
            },
        ),
        migrations.CreateModel(
            name="Photo",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slot", models.IntegerField()),
                ("revision", models.BigIntegerField()),
                (
                    "state",
                    models.SmallIntegerField(
                        choices=[(0, "Live"), (1, "Trashed"), (2, "Removed")], default=0
                    ),
                ),
                ("added", models.DateTimeField(auto_now_add=True)),
                (
                    "stage",
                    models.SmallIntegerField(
                        choices=[
                            (0, "Done"),
                            (1, "Pending"),
                            (2, "Awaiting Encoder"),
                            (3, "Failed"),
                        ],
                        default=1,
                    ),
                ),
                (
                    "priority",
                    models.SmallIntegerField(
                        choices=[(0, "Uploaded"), (1, "Tagged"), (2, "Rest"), (3, "Last")],
                        default=2,
                    ),
                ),
                ("problem", models.TextField(blank=True)),
                ("analysed", models.DateTimeField(blank=True, null=True)),
                ("name", models.TextField()),
                ("fingerprint", models.CharField(max_length=64)),
                ("likeness", models.BigIntegerField(default=0)),
                ("colour", models.IntegerField(default=8421504)),
                ("width", models.IntegerField()),
                ("height", models.IntegerField()),
                ("damaged", models.BooleanField(default=False)),
                ("offline", models.BooleanField(default=False)),
                ("copy_group", models.IntegerField(blank=True, null=True)),
                ("kept_apart", models.BooleanField(default=False)),
                ("taken_seconds", models.BigIntegerField()),
                ("taken_is_guess", models.BooleanField(default=False)),
                ("offset_minutes", models.SmallIntegerField(blank=True, null=True)),
                ("latitude", models.FloatField(blank=True, null=True)),
                ("longitude", models.FloatField(blank=True, null=True)),
                ("place", models.TextField(blank=True)),
                ("camera", models.TextField(blank=True)),
                ("lens", models.TextField(blank=True)),
                ("title", models.TextField(blank=True)),
                ("caption", models.TextField(blank=True)),
                ("label", models.TextField(blank=True)),
                ("rating", models.SmallIntegerField(blank=True, null=True)),
                ("favourite", models.BooleanField(default=False)),
                ("edited", models.JSONField(blank=True, default=list)),
                ("searchable", models.TextField(blank=True)),
                (
                    "library",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="photos",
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
        ),
        migrations.AddField(
            model_name="features",
            name="photo",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="features",
                to="annotator.photo",
            ),
        ),
        migrations.CreateModel(
            name="AlbumEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "album",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entries",
                        to="annotator.album",
                    ),
                ),
                (
                    "photo",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="album_entries",
                        to="annotator.photo",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Prediction",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("block", models.IntegerField()),
                ("revision", models.BigIntegerField()),
                ("shown", models.BinaryField()),
                ("weaker", models.BinaryField()),
                (
                    "keyword",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotator.keyword",
                    ),
                ),
                (
                    "library",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotator.library",
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="annotator.modelversion",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SavedSearch",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                ("query", models.TextField()),
                (
                    "library",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="saved_searches",
                        to="annotator.library",
                    ),
                ),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="ShareLink",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("secret", models.CharField(max_length=64, unique=True)),
                ("expires", models.DateTimeField(blank=True, null=True)),
                ("show_location", models.BooleanField(default=False)),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "album",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="links",
                        to="annotator.album",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Source",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("path", annotator.models.paths.PathField()),
                ("excludes", models.JSONField(blank=True, default=list)),
                ("online", models.BooleanField(default=True)),
                ("next_scan", models.DateTimeField(blank=True, null=True)),
                ("last_scan", models.DateTimeField(blank=True, null=True)),
                (
                    "library",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sources",
                        to="annotator.library",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Statement",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "verdict",
                    models.SmallIntegerField(
                        choices=[(1, "Given"), (2, "Confirmed"), (3, "Rejected"), (4, "Removed")]
                    ),
                ),
                (
                    "origin",
                    models.SmallIntegerField(choices=[(1, "File"), (2, "Table"), (3, "Person")]),
                ),
                ("revision", models.BigIntegerField()),
                (
                    "keyword",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="statements",
                        to="annotator.keyword",
                    ),
                ),
                (
                    "photo",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="statements",
                        to="annotator.photo",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="StaleBlock",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("block", models.IntegerField()),
                (
                    "library",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="stale_blocks",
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
            name="Job",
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
                        choices=[
                            ("scan", "Scan folder"),
                            ("train", "Retrain"),
                            ("retag", "Re-tag"),
                            ("export", "Export"),
                            ("index", "Build search index"),
                            ("duplicates", "Look for duplicates"),
                            ("backup", "Daily backup"),
                            ("encoder", "Prepare the image-text model"),
                        ],
                        max_length=20,
                    ),
                ),
                ("arguments", models.JSONField(default=dict)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("open", "Open"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        db_index=True,
                        default="open",
                        max_length=20,
                    ),
                ),
                ("progress", models.FloatField(default=0)),
                ("message", models.TextField(blank=True)),
                ("result", models.JSONField(default=dict)),
                ("attempts", models.SmallIntegerField(default=0)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("ended", models.DateTimeField(null=True)),
                (
                    "library",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="jobs",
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
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="File",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", annotator.models.paths.PathField()),
                ("stored_as", models.TextField(blank=True)),
                ("sidecars", annotator.models.paths.PathField(blank=True, default="")),
                ("signature", models.CharField(blank=True, max_length=32)),
                ("modified", models.FloatField(default=0)),
                ("missing", models.BooleanField(default=False)),
                (
                    "state",
                    models.SmallIntegerField(
                        choices=[(0, "Ready"), (1, "Pending"), (2, "Failed"), (3, "Skipped")],
                        default=1,
                    ),
                ),
                (
                    "priority",
                    models.SmallIntegerField(
                        choices=[(0, "Uploaded"), (1, "Tagged"), (2, "Rest"), (3, "Last")],
                        default=2,
                    ),
                ),
                ("problem", models.TextField(blank=True)),
                ("waiting_keywords", models.JSONField(blank=True, default=list)),
                ("size", models.BigIntegerField(default=0)),
                ("sha256", models.CharField(blank=True, max_length=64)),
                ("fingerprint", models.CharField(blank=True, max_length=64)),
                ("format", models.CharField(blank=True, max_length=20)),
                ("is_raw", models.BooleanField(default=False)),
                ("stem", models.CharField(blank=True, max_length=32)),
                ("says", models.JSONField(blank=True, default=dict)),
                (
                    "folder",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="files",
                        to="annotator.folder",
                    ),
                ),
                (
                    "library",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="files",
                        to="annotator.library",
                    ),
                ),
                (
                    "photo",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="files",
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
        ),
        migrations.CreateModel(
            name="IndexSnapshot",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.CharField(max_length=30)),
                ("version", models.SmallIntegerField()),
                ("revision", models.BigIntegerField()),
                ("size", models.IntegerField()),
                ("stored_as", models.TextField()),
                (
                    "library",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="snapshots",
                        to="annotator.library",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("library", "kind"), name="one_snapshot")
                ],
            },
        ),
        migrations.CreateModel(
            name="Membership",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.SmallIntegerField(
                        choices=[(1, "Viewer"), (2, "Editor"), (3, "Administrator")]
                    ),
                ),
                (
                    "library",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to="annotator.library",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("library", "user"), name="one_role")
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="modelversion",
            constraint=models.UniqueConstraint(fields=("library", "number"), name="one_number"),
        ),
        migrations.AddIndex(
            model_name="features",
            index=models.Index(
                fields=["library", "kind", "revision"], name="annotator_f_library_a653ce_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="features",
            index=models.Index(fields=["photo"], name="annotator_f_photo_i_dd8c35_idx"),
        ),
        migrations.AddConstraint(
            model_name="features",
            constraint=models.UniqueConstraint(
                fields=("library", "kind", "slot"), name="one_of_a_kind"
            ),
        ),
        migrations.AddConstraint(
            model_name="albumentry",
            constraint=models.UniqueConstraint(fields=("album", "photo"), name="once_in_album"),
        ),
        migrations.AddIndex(
            model_name="prediction",
            index=models.Index(
                fields=["library", "revision"], name="annotator_p_library_6e6ac5_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="prediction",
            index=models.Index(fields=["library", "block"], name="annotator_p_library_23c62d_idx"),
        ),
        migrations.AddConstraint(
            model_name="prediction",
            constraint=models.UniqueConstraint(fields=("keyword", "block"), name="one_per_block"),
        ),
        migrations.AddConstraint(
            model_name="statement",
            constraint=models.UniqueConstraint(fields=("photo", "keyword"), name="one_verdict"),
        ),
        migrations.AddIndex(
            model_name="photo",
            index=models.Index(
                fields=["library", "revision"], name="annotator_p_library_6ecc7e_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="photo",
            index=models.Index(
                condition=models.Q(("stage__gt", 0)),
                fields=["library", "stage", "priority", "id"],
                name="photo_queue",
            ),
        ),
        migrations.AddIndex(
            model_name="photo",
            index=models.Index(
                fields=["library", "fingerprint"], name="annotator_p_library_80cf23_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="photo",
            index=models.Index(
                fields=["library", "analysed"], name="annotator_p_library_fa0230_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="photo",
            index=models.Index(
                condition=models.Q(("copy_group__isnull", False)),
                fields=["library", "copy_group"],
                name="photo_copies",
            ),
        ),
        migrations.AddConstraint(
            model_name="photo",
            constraint=models.UniqueConstraint(fields=("library", "slot"), name="one_per_slot"),
        ),
        migrations.AddIndex(
            model_name="file",
            index=models.Index(fields=["library", "sha256"], name="annotator_f_library_483482_idx"),
        ),
        migrations.AddIndex(
            model_name="file",
            index=models.Index(
                fields=["library", "fingerprint"], name="annotator_f_library_67f42f_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="file",
            index=models.Index(fields=["library", "stem"], name="annotator_f_library_1305fb_idx"),
        ),
        migrations.AddIndex(
            model_name="file",
            index=models.Index(
                condition=models.Q(("state__gt", 0)),
                fields=["library", "state", "priority", "id"],
                name="file_queue",
            ),
        ),
    ]
