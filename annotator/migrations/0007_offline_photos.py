from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotator", "0006_deleting"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="photo",
            index=models.Index(
                condition=models.Q(("offline", True)),
                fields=["library", "revision"],
                name="offline_photos",
            ),
        ),
    ]
