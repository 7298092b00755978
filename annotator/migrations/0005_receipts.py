from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotator", "0004_searchable_spelling"),
    ]

    operations = [
        migrations.CreateModel(
            name="Receipt",
            fields=[
                ("digest", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("answer", models.BinaryField(null=True)),
                ("created", models.DateTimeField(auto_now_add=True, db_index=True)),
            ],
        ),
        migrations.AddField(
            model_name="change",
            name="sample",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="change",
            name="size",
            field=models.IntegerField(null=True),
        ),
    ]
