"""Adding and removing the folders that a library keeps in sync."""

import os
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from django.conf import settings

from annotator.errors import Refused
from annotator.imaging.formats import PICTURE_SUFFIXES
from annotator.models import Job, Library, Source
from annotator.models.paths import printable
from annotator.queries.work.backlog import backlog_of, live_workers
from annotator.services.editing import editing
from annotator.services.ingest.walking import is_inside, own_folders, walk
from annotator.services.work import jobs
from annotator.wording import tidy

# For a camera JPEG on one core, and for its thumbnail, features and index entries.
SECONDS_PER_PHOTO, BYTES_PER_PHOTO = 0.13, 55_000


@dataclass(frozen=True)
class Estimate:
    pictures: int
    other_files: int
    seconds: float
    disk_bytes: int
    # False if counting was cut short, so that the figures are lower bounds.
    complete: bool


def resolve(path: str) -> str:
    """The absolute, real path of a folder that can be added."""
    if not path.strip() or "\0" in path:
        raise Refused("Give the path of a folder.")
    real = os.path.realpath(os.path.expanduser(path))  # noqa: PTH111
    if not os.path.isdir(real):  # noqa: PTH112
        raise Refused(f"{printable(path)}: There is no such folder.")
    if not os.access(real, os.R_OK | os.X_OK):
        raise Refused(f"{printable(path)}: Tagkin has no permission to read this folder.")
    if any(is_inside(real, own) for own in own_folders()):
        raise Refused(f"{printable(path)}: This is inside the folder of Tagkin's own data.")
    return real


def add(library: Library, path: str, excludes: Sequence[str] = ()) -> Source:
    """The source that covers the folder. One that lies inside it is taken into the new one."""
    path = resolve(path)
    with editing(library, wake=False):
        others = list(library.sources.all())
        outer = next((other for other in others if is_inside(path, other.path)), None)
        source = outer or Source(library=library, path=path)
        patterns = [*source.excludes, *_rebased(excludes, path, source.path)]
        for inner in others:
            if inner != source and is_inside(inner.path, path):
                patterns += _rebased(inner.excludes, inner.path, path)
                inner.delete()
        source.excludes = _clean(patterns)
        source.save()
    return source


def _rebased(excludes: Sequence[str], given_for: str, root: str) -> list[str]:
    prefix = printable(given_for[len(root) :]).strip("/")
    return [f"{prefix}/{pattern.strip('/')}" if prefix else pattern for pattern in excludes]


def _clean(patterns: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, map(tidy, patterns))))


def set_excludes(source: Source, excludes: Sequence[str]) -> None:
    source.excludes = _clean(excludes)
    source.save(update_fields=["excludes"])
    request_scan(source)


def request_scan(source: Source) -> Job:
    return jobs.request(source.library, Job.Kind.SCAN, source=source.pk)


def remove(source: Source) -> None:
    """Stop syncing it. Its photos stay in the library."""
    source.delete()


def estimate(
    library: Library, path: str, excludes: Sequence[str] = (), patience: float = 5
) -> Estimate:
    """What importing a folder would take, after counting for at most `patience` seconds."""
    deadline = time.monotonic() + patience
    pictures = files = 0
    for listing in walk(resolve(path), _clean(excludes)):
        files += len(listing.files)
        pictures += sum(Path(name).suffix.lower() in PICTURE_SUFFIXES for name in listing.files)
        if time.monotonic() > deadline:
            return estimate_for(library, pictures, files - pictures, complete=False)
    return estimate_for(library, pictures, files - pictures)


def estimate_for(
    library: Library, pictures: int, others: int = 0, complete: bool = True
) -> Estimate:
    workers = live_workers().count() or settings.TAGKIN_WORKERS or 1
    rate = max(backlog_of(library).photos_per_second, workers / SECONDS_PER_PHOTO)
    return Estimate(pictures, others, pictures / rate, pictures * BYTES_PER_PHOTO, complete)
