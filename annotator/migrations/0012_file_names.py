from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotator", "0011_keyword_names"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="file",
            index=models.Index(fields=["folder", "name"], name="file_names"),
        ),
    ]
