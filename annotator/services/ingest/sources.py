"""Adding and removing the folders that a library keeps in sync."""

import os
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from django.conf import settings

from annotator import bundles
from annotator.errors import Refused
from annotator.imaging.formats import MEDIA_SUFFIXES
from annotator.models import Library, Source
from annotator.models.paths import printable
from annotator.queries.work.backlog import backlog_of, live_workers
from annotator.services.editing import editing, photos_phrase
from annotator.services.ingest import exclusions, scan_requests
from annotator.services.ingest.excluded_photos import left_out
from annotator.services.ingest.walking import is_inside, own_folders, walk, why_passed_over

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
        if bundles.is_photos_library(real):
            raise Refused(f"{printable(path)}: {bundles.NO_ACCESS}.")
        raise Refused(f"{printable(path)}: Tagkin has no permission to read this folder.")
    if any(is_inside(real, own) for own in own_folders()):
        raise Refused(f"{printable(path)}: This is inside the folder of Tagkin's own data.")
    return real


def add(library: Library, path: str, excludes: Sequence[str] = ()) -> Source:
    """The source that covers the folder. One that lies inside it is taken into the new one."""
    path = resolve(path)
    given = exclusions.checked(excludes, path)
    catch_up(library)
    with editing(library, wake=False):
        outer = _covering(library, path)
        source = outer or Source(library=library, path=path)
        patterns = [*source.excludes, *exclusions.rebased(given, path, source.path)]
        for inner in library.sources.all():
            if inner != source and is_inside(inner.path, path):
                patterns += exclusions.rebased(inner.excludes, inner.path, path)
                inner.delete()
        source.excludes = list(dict.fromkeys(patterns))
        source.save()
    return source


def _covering(library: Library, path: str) -> Source | None:
    """Refuses a folder that its source leaves out."""
    outer = next((other for other in library.sources.all() if is_inside(path, other.path)), None)
    if outer and (reason := why_passed_over(path, outer.path, outer.excludes)):
        raise Refused(f"{printable(path)} cannot be added: it lies in {outer}, which {reason}.")
    return outer


def add_several(
    library: Library, paths: Sequence[str], excludes: Sequence[str]
) -> tuple[list[Source], list[str]]:
    """Their sources, and notices. A full path is excluded only from the folder that it lies in."""
    folders = list(map(resolve, paths))
    outside = {folder: exclusions.outside(excludes, folder) for folder in folders}
    patterns = {}
    for folder in folders:
        _covering(library, folder)
        for_others = outside[folder] - set.intersection(*outside.values())
        patterns[folder] = exclusions.checked(
            [one for one in excludes if one not in for_others], folder
        )
    added = list(library.sources.filter(pk__in=[add(library, *it).pk for it in patterns.items()]))
    notices = [exclusions.idle_notice(own, folder) for folder, own in patterns.items()]
    notices += [
        f"{photos_phrase(count)} from excluded folders of {source}: still shown, on shared links "
        "too. Server folders in the settings can move them to the trash."
        for source in added
        if (count := len(left_out(source)))
    ]
    return added, list(filter(None, notices))


def set_excludes(source: Source, excludes: Sequence[str]) -> None:
    source.excludes = exclusions.checked(excludes, source.path)
    source.save(update_fields=["excludes"])
    scan_requests.request(source)


def catch_up(library: Library) -> None:
    """The first release stored exclusions as they were typed, and some did nothing."""
    for source in library.sources.filter(online=True):
        patterns = exclusions.understood(source.excludes, source.path)
        if patterns != source.excludes:
            library.sources.filter(pk=source.pk, excludes=source.excludes).update(excludes=patterns)


def remove(source: Source) -> None:
    """Stop syncing it. Its photos stay in the library."""
    source.delete()


def estimate(
    library: Library, path: str, excludes: Sequence[str] = (), patience: float = 5
) -> Estimate:
    """What importing a folder would take, after counting for at most `patience` seconds."""
    deadline = time.monotonic() + patience
    pictures = files = 0
    path = resolve(path)
    _covering(library, path)
    for listing in walk(path, exclusions.checked(excludes, path)):
        files += len(listing.files)
        pictures += sum(Path(name).suffix.lower() in MEDIA_SUFFIXES for name in listing.files)
        if time.monotonic() > deadline:
            return estimate_for(library, pictures, files - pictures, complete=False)
    return estimate_for(library, pictures, files - pictures)


def estimate_for(
    library: Library, pictures: int, others: int = 0, complete: bool = True
) -> Estimate:
    workers = live_workers().count() or settings.TAGKIN_WORKERS or 1
    rate = max(backlog_of(library).photos_per_second, workers / SECONDS_PER_PHOTO)
    return Estimate(pictures, others, pictures / rate, pictures * BYTES_PER_PHOTO, complete)
