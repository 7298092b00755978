from typing import Any

from django.db import migrations, models

from annotator.learning.zero_shot.starter import starter_words

STARTER, DELETED, UNUSED = 1, 4, 5


def free_removed_synonyms(apps: Any, editor: Any) -> None:
    """They were stored as deleted keywords. Only the history of changes tells the two apart."""
    database = editor.connection.alias
    changes = apps.get_model("annotator", "Change").objects.using(database)
    keywords = apps.get_model("annotator", "Keyword").objects.using(database)
    last: dict[int, str] = {}
    rearranging = changes.filter(undone=False, before__has_key="rearranged").order_by("id")
    for summary, rows in rearranging.values_list("summary", "before__keywords"):
        last |= {keyword_id: summary for keyword_id, _ in rows or ()}
    removed = [pk for pk, summary in last.items() if summary.startswith("Removed the synonym ")]
    for keyword in keywords.filter(pk__in=removed, state=DELETED):
        keyword.state = UNUSED
        if keyword.name.lower() in starter_words():
            keyword.name, keyword.state = keyword.name.lower(), STARTER
        keyword.save(update_fields=["name", "state"])


class Migration(migrations.Migration):
    dependencies = [("annotator", "0010_files_read_anew")]

    operations = [
        migrations.AddField("keyword", "starter_word", models.TextField(editable=False, null=True)),
        migrations.AlterField(
            "keyword",
            "state",
            models.SmallIntegerField(
                choices=list(
                    enumerate(["Own", "Starter", "Synonym", "Former", "Deleted", "Unused"])
                ),
                default=0,
            ),
        ),
        migrations.AddIndex(
            "keyword",
            models.Index(
                fields=["library", "state"],
                condition=models.Q(starter_word__isnull=True),
                name="uncompared_keywords",
            ),
        ),
        migrations.RunPython(free_removed_synonyms, migrations.RunPython.noop),
    ]
