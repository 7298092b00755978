"""Keeps up with the Apple Photos libraries that lie in a folder."""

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
# New photos appear only with an import, so for them the pause is this many times shorter.
HASTE_FOR_FILES = 10


def is_imported(bundle: str) -> bool:
    """Then no scan adds its files, as only its database tells which are hidden or deleted."""
    return bundles.is_photos_library(bundle) and not bundles.why_unreadable(bundle)


def problem_with(bundle: str) -> str:
    """What keeps the database of one of Apple's libraries from being read."""
    problem = bundles.is_apples(bundle) and bundles.why_unreadable(bundle)
    return f"{printable(bundle)}: {problem}." if problem else ""


def follow(source: Source, bundle: str, has_changed_files: bool, is_whole_scan: bool) -> bool:
    """After a scan, import it if anything has changed. False if no import is on its way."""
    # An import adds files by scanning, which calls this module.
    from annotator.services.imports import runs

    if not bundles.is_photos_library(bundle):
        return False
    earlier = source.library.imports.filter(path=bundle, is_preview=False)
    if last := earlier.first():
        size, saved = _size_and_time(Path(bundle))
        if saved < last.created.timestamp() and last.status != "failed" and not has_changed_files:
            return False
        pause = min(size / 1e6, LONGEST_PAUSE) / (HASTE_FOR_FILES if has_changed_files else 1)
        due = last.created + timedelta(seconds=pause)
        if not is_whole_scan and pause > SHORTEST_PAUSE and timezone.now() < due:
            Source.objects.filter(pk=source.pk).exclude(next_scan__lte=due).update(next_scan=due)
            return False
    newest = runs.request(source.library, bundle)
    # Or these would soon crowd out the reports of imports that people started.
    for run in earlier.filter(user=None).exclude(pk=newest.pk):
        if run.status != "importing":
            runs.discard(run)
    return True


def _size_and_time(bundle: Path) -> tuple[int, float]:
    """Of its database."""
    database = bundle / bundles.PHOTOS_DATABASE
    size, saved = 0, 0.0
    for path in (database, Path(f"{database}-wal")):
        with suppress(OSError):
            status = path.stat()
            # A copy keeps the time of its last change, but not that of its status.
            size, saved = size + status.st_size, max(saved, status.st_ctime)
    return size, saved
