"""Photo.searchable keeps accents, so that an exact spelling can rank first."""

from typing import Any

from django.db import migrations

from annotator.wording import tokens

BATCH = 20_000
# Only text with more than ASCII changes, and the database finds that quickly.
TEXT = "name || title || caption"
BYTES = {"sqlite": f"length(CAST({TEXT} AS BLOB))", "postgresql": f"octet_length({TEXT})"}


def respell(apps: Any, schema_editor: Any) -> None:
    connection = schema_editor.connection
    select = f"""SELECT id, searchable, name, title, caption FROM annotator_photo
        WHERE id > %s AND {BYTES[connection.vendor]} > length({TEXT}) ORDER BY id LIMIT {BATCH}"""
    last = 0
    with connection.cursor() as cursor:
        while True:
            cursor.execute(select, [last])
            if not (rows := cursor.fetchall()):
                return
            last = rows[-1][0]
            changed = [
                (new, pk)
                for pk, old, *texts in rows
                if (new := "|".join(map(tokens, filter(None, texts)))) != old
            ]
            cursor.executemany("UPDATE annotator_photo SET searchable = %s WHERE id = %s", changed)


class Migration(migrations.Migration):
    dependencies = [("annotator", "0003_more_kinds_of_work")]

    operations = [migrations.RunPython(respell, migrations.RunPython.noop)]
