from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotator", "0002_pending_work"),
    ]

    operations = [
        migrations.AlterField(
            model_name="job",
            name="kind",
            field=models.CharField(
                choices=[
                    ("scan", "Scan folder"),
                    ("train", "Retrain"),
                    ("retag", "Re-tag"),
                    ("export", "Export"),
                    ("index", "Build search index"),
                    ("duplicates", "Look for duplicates"),
                    ("backup", "Daily backup"),
                    ("purge", "Clear away what was deleted"),
                    ("faces", "Prepare the face models"),
                    ("encoder", "Prepare the image-text model"),
                ],
                max_length=20,
            ),
        ),
        migrations.AlterField(
            model_name="pendingwork",
            name="kind",
            field=models.CharField(
                choices=[("features", "Features"), ("embedding", "Embedding"), ("faces", "Faces")],
                max_length=20,
            ),
        ),
    ]
