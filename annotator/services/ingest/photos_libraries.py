"""Keeps up with the Apple Photos libraries that lie in a folder."""

import os
from collections.abc import Collection
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

from django.utils import timezone

from annotator import bundles
from annotator.models import Source
from annotator.models.paths import printable

# Photos saves all the time while it analyses pictures, and each import reads its whole database.
# So a large one waits between imports: a second for each megabyte, within these limits.
SHORTEST_PAUSE, LONGEST_PAUSE = 30, 900


def follow(source: Source, folders: Collection[str], is_whole_scan: bool) -> list[str]:
    """After a scan of these folders. Returns what keeps any library from being read."""
    # A link by another name may lead to one.
    real = (os.path.realpath(path) if path.endswith("/database") else path for path in folders)
    problems = []
    for bundle in sorted(filter(bundles.is_apples, set(map(bundles.bundle_of, real)))):
        if not (problem := bundles.why_unreadable(bundle)):
            _import_if_saved(source, bundle, is_whole_scan)
        else:
            problems.append(f"{printable(bundle)}: {problem}.")
    return problems


def _import_if_saved(source: Source, bundle: str, is_whole_scan: bool) -> None:
    # An import adds files by scanning, which calls this module.
    from annotator.services.imports import runs

    earlier = source.library.imports.filter(path=bundle, is_preview=False)
    if last := earlier.first():
        size, saved = _size_and_time(Path(bundle))
        if saved < last.created.timestamp() and last.status != "failed":
            return
        pause = min(size / 1e6, LONGEST_PAUSE)
        due = last.created + timedelta(seconds=pause)
        if not is_whole_scan and pause > SHORTEST_PAUSE and timezone.now() < due:
            Source.objects.filter(pk=source.pk).exclude(next_scan__lte=due).update(next_scan=due)
            return
    newest = runs.request(source.library, bundle)
    # Or these would soon crowd out the reports of imports that people started.
    for run in earlier.filter(user=None).exclude(pk=newest.pk):
        if run.status != "importing":
            runs.discard(run)


def _size_and_time(bundle: Path) -> tuple[int, float]:
    """Of its database, and of the last change to that or to the list of originals."""
    database = bundle / bundles.PHOTOS_DATABASE
    size, saved = 0, 0.0
    for path in (database, Path(f"{database}-wal"), *(bundle / "originals").glob("*")):
        with suppress(OSError):
            status = path.stat()
            # A copy keeps the time of its last change, but not that of its status.
            size, saved = size + status.st_size, max(saved, status.st_ctime)
    return size, saved
