from django.db import migrations, models

TEXTS = ("creator", "copyright", "identifier")
COLUMNS = {
    "picked": "boolean NOT NULL DEFAULT false",
    **dict.fromkeys(TEXTS, "text NOT NULL DEFAULT ''"),
}


class Migration(migrations.Migration):
    dependencies = [("annotator", "0018_sent_files")]

    operations = [
        # On SQLite, AddField would copy the whole table once for each column.
        migrations.RunSQL(
            [f"ALTER TABLE annotator_photo ADD COLUMN {name} {it}" for name, it in COLUMNS.items()],
            [f"ALTER TABLE annotator_photo DROP COLUMN {name}" for name in COLUMNS],
            state_operations=[
                migrations.AddField(
                    "photo", "picked", models.BooleanField(db_default=False, default=False)
                ),
                *(
                    migrations.AddField(
                        "photo", name, models.TextField(blank=True, db_default="", default="")
                    )
                    for name in TEXTS
                ),
            ],
        ),
    ]
