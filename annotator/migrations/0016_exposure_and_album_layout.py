import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotator", "0015_videos"),
    ]

    operations = [
        migrations.AddField(
            model_name="album",
            name="arrangement",
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.AddField(
            model_name="album",
            name="cover",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="annotator.photo",
            ),
        ),
        migrations.AddField(
            model_name="album",
            name="order",
            field=models.CharField(
                choices=[
                    ("oldest", "Oldest first"),
                    ("newest", "Newest first"),
                    ("manual", "By hand"),
                ],
                default="oldest",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="photo",
            name="aperture",
            field=models.FloatField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="photo",
            name="focal_length",
            field=models.FloatField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="photo",
            name="iso",
            field=models.IntegerField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="photo",
            name="shutter",
            field=models.FloatField(blank=True, null=True),
        ),
    ]
