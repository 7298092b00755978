import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotator", "0017_photo_text"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="apitoken",
            name="dav_library",
            field=models.DateTimeField(null=True),
        ),
        migrations.CreateModel(
            name="UploadName",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("folder", models.TextField(blank=True)),
                ("name", models.TextField()),
                ("prefix", models.TextField()),
                ("arrived", models.FloatField()),
                (
                    "file",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="upload_names",
                        to="annotator.file",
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
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Sidecar",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("folder", models.TextField(blank=True)),
                ("name", models.TextField()),
                ("prefix", models.TextField()),
                ("arrived", models.FloatField()),
                ("compressed", models.BinaryField()),
                ("sha256", models.CharField(max_length=64)),
                ("modified", models.FloatField()),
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
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "picture",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sidecars",
                        to="annotator.uploadname",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="SentFile",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("folder", models.TextField()),
                ("name", models.TextField()),
                ("is_folder", models.BooleanField(default=False)),
                ("size", models.BigIntegerField(default=0)),
                ("modified", models.FloatField()),
                ("sha256", models.CharField(blank=True, max_length=64)),
                ("emptied", models.BooleanField(default=False)),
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
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        fields=["library", "sha256"], name="annotator_s_library_930d7e_idx"
                    )
                ],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("library", "user", "folder", "name"), name="sent_once"
                    )
                ],
            },
        ),
        migrations.AddIndex(
            model_name="uploadname",
            index=models.Index(fields=["library", "prefix"], name="annotator_u_library_105cb2_idx"),
        ),
        migrations.AddIndex(
            model_name="sidecar",
            index=models.Index(fields=["library", "prefix"], name="annotator_s_library_7a5ef3_idx"),
        ),
        migrations.AddIndex(
            model_name="sidecar",
            index=models.Index(fields=["library", "sha256"], name="annotator_s_library_1beefc_idx"),
        ),
    ]
