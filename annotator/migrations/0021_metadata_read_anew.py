"""Photos that are there already wait to be read for their credits, picks and further captions."""

from django.db import migrations

# State 2 is removed, and priority 2 is that of photos that nobody is waiting for.
QUEUE = """
    INSERT INTO annotator_pendingwork (library_id, photo_id, kind, priority, failed, problem)
    SELECT library_id, id, 'metadata', 2, false, '' FROM annotator_photo WHERE state != 2
    ON CONFLICT DO NOTHING
"""


class Migration(migrations.Migration):
    dependencies = [("annotator", "0020_keyword_lists")]

    operations = [migrations.RunSQL(QUEUE, migrations.RunSQL.noop)]
