"""Deletes the previews that were viewed longest ago, unless they cannot be made again."""

import re
from collections import defaultdict
from collections.abc import Iterator

from annotator.models import Job, Photo
from annotator.progress import Progress
from annotator.queries.bulk import chunks
from annotator.queries.photos import files_of
from annotator.services.photos import preview_cache
from annotator.services.photos.eviction import least_recently_used
from annotator.services.photos.pictures import can_be_rendered
from annotator.services.photos.preview_cache import FOLDER, TRIMMED_SHARE, stored
from annotator.storage import Stored

NAME = re.compile(rf"{FOLDER}/\d+/(?P<library>\d+)/\w*/(?P<fingerprint>\w+)\.jpg")


def run_job(job: Job, progress: Progress) -> str:
    if (room := preview_cache.room()) is None:
        return "All previews are kept."

    def inventory() -> Iterator[Stored]:
        for file in stored.inventory(FOLDER):
            progress(0, "Looking through the previews")
            if NAME.fullmatch(file.name):
                yield file

    deleted = 0
    for names in chunks(least_recently_used(inventory(), TRIMMED_SHARE * room), 200):
        for name in _replaceable(names):
            stored.delete(name)
            deleted += 1
    return f"Deleted {deleted:,} of the previews, those viewed longest ago."


def _replaceable(names: list[str]) -> Iterator[str]:
    """The disk is asked too, as one that has just been unplugged is not marked offline yet."""
    by_library: dict[int, dict[str, str]] = defaultdict(dict)
    for match in filter(None, map(NAME.fullmatch, names)):
        by_library[int(match["library"])][match[0]] = match["fingerprint"]
    for library_id, fingerprints in by_library.items():
        shown = Photo.objects.filter(library=library_id, fingerprint__in=fingerprints.values())
        photos = list(shown.exclude(state=Photo.State.REMOVED))
        files = files_of([photo.pk for photo in photos if not photo.offline])
        needed = {
            photo.fingerprint
            for photo in photos
            if photo.offline or not any(can_be_rendered(photo, file) for file in files[photo.pk])
        }
        yield from (name for name, pixels in fingerprints.items() if pixels not in needed)
