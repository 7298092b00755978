"""Existing libraries gain what import now does: local guesses, one keyword limit, sidecars anew."""

from collections import defaultdict
from datetime import datetime
from typing import Any

from django.db import migrations
from django.db.models import F
from django.db.models.functions import Floor, Length

from annotator.keyword_limits import MAX_NAME, shortened

EPOCH = datetime(1970, 1, 1)
BATCH = 5000


def localise_guesses(apps: Any, editor: Any) -> None:
    """Dates that were guessed from a file's time were in UTC."""
    photos = apps.get_model("annotator", "Photo").objects.using(editor.connection.alias)
    guessed = photos.filter(
        taken_is_guess=True,
        taken_seconds=Floor("files__modified"),
        taken_seconds__range=(0, 1 << 33),
    )
    by_offset = defaultdict(set)
    for pk, seconds in guessed.values_list("id", "taken_seconds").iterator():
        if offset := int((datetime.fromtimestamp(seconds) - EPOCH).total_seconds()) - seconds:
            by_offset[offset].add(pk)
    for offset, found in by_offset.items():
        ids = sorted(found)
        for start in range(0, len(ids), BATCH):
            some = photos.filter(pk__in=ids[start : start + BATCH])
            some.update(taken_seconds=F("taken_seconds") + offset)


def shorten_keywords(apps: Any, editor: Any) -> None:
    """Names from files had no limit, so the library's own CSV could be refused."""
    keywords = apps.get_model("annotator", "Keyword").objects.using(editor.connection.alias)
    for keyword in keywords.annotate(length=Length("name")).filter(length__gt=MAX_NAME):
        keywords.filter(pk=keyword.pk).update(name=shortened(keyword.name))


def read_sidecars_again(apps: Any, editor: Any) -> None:
    """Without a signature, the next scan takes a file for changed. It is not decoded again."""
    files, folders = (
        apps.get_model("annotator", name).objects.using(editor.connection.alias)
        for name in ("File", "Folder")
    )
    with_sidecars = files.exclude(sidecars="")
    folders.filter(pk__in=with_sidecars.values("folder")).update(signature="unsettled")
    with_sidecars.update(signature="")


class Migration(migrations.Migration):
    dependencies = [("annotator", "0009_starter_signature")]

    operations = [
        migrations.RunPython(step, migrations.RunPython.noop)
        for step in (localise_guesses, shorten_keywords, read_sidecars_again)
    ]
