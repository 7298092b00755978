from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("annotator", "0008_keyword_context")]

    operations = [
        # Libraries that exist get the first release's, and so are tagged again.
        migrations.AddField(
            "library",
            "starter_signature",
            models.CharField(max_length=20, default="1", editable=False),
        ),
        migrations.AlterField(
            "library",
            "starter_signature",
            models.CharField(max_length=20, default="", editable=False),
        ),
    ]
