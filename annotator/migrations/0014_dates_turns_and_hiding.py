from django.db import migrations, models

INHERITED = "UPDATE annotator_photo SET dated_by = 'copy' WHERE CAST(edited AS text) LIKE %s"


class Migration(migrations.Migration):
    dependencies = [
        ("annotator", "0013_faces"),
    ]

    operations = [
        migrations.AddField(
            model_name="photo",
            name="dated_by",
            field=models.CharField(blank=True, db_default="", default="", max_length=10),
        ),
        migrations.AddField(
            model_name="photo",
            name="hidden",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="photo",
            name="taken_millisecond",
            field=models.SmallIntegerField(db_default=0, default=0),
        ),
        migrations.AddField(
            model_name="photo",
            name="taken_precision",
            field=models.SmallIntegerField(db_default=0, default=0),
        ),
        migrations.AddField(
            model_name="photo",
            name="turn",
            field=models.SmallIntegerField(db_default=1, default=1),
        ),
        # Until now, a date was among the edited fields only if a duplicate had handed it on.
        migrations.RunSQL([(INHERITED, ["%taken_seconds%"])], migrations.RunSQL.noop),
    ]
