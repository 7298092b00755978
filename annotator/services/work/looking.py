"""Runs slow work on claimed photos outside the library's lock, and stores it inside."""

import time
from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar

from PIL import Image

from annotator.imaging.renditions import open_thumbnail
from annotator.models import Library, PendingWork, Photo
from annotator.services.editing import Edit, editing
from annotator.services.photos.pictures import Offline, preview_bytes

BATCH_SECONDS, PHOTOS_AT_ONCE = 2, 24
Result = TypeVar("Result")


def picture_of(photo: Photo) -> Image.Image:
    """At a preview's size. Raises Offline."""
    return open_thumbnail(_preview(photo, photo.fingerprint, photo.turn))


# A batch's text is read straight after its faces, and so shares their decoding.
@lru_cache(maxsize=PHOTOS_AT_ONCE)
def _preview(photo: Photo, fingerprint: str, turn: int) -> bytes:
    return preview_bytes(photo, keep=False)


def look_at(
    library: Library,
    work: list[PendingWork],
    look: Callable[[Photo], Result],
    store: Callable[[Edit, Photo, Result], None],
    failure: str,
) -> None:
    """Look at as many of these photos as fit in a moment, and free the others.

    The problem of a photo that is offline starts with `failure`.
    """
    deadline = time.monotonic() + BATCH_SECONDS
    outcomes: dict[int, Result | Offline] = {}
    for one in work:
        try:
            outcomes[one.pk] = look(one.photo)
        except Offline as error:
            outcomes[one.pk] = error
        if time.monotonic() > deadline:
            break
    with editing(library, wake=False) as edit:
        mine = PendingWork.objects.filter(pk__in=[one.pk for one in work], worker=work[0].worker_id)
        for one in mine.filter(pk__in=outcomes).select_related("photo"):
            if isinstance(outcome := outcomes[one.pk], Offline):
                problem = f"{failure} {outcome}"
                mine.filter(pk=one.pk).update(worker=None, failed=True, problem=problem)
            else:
                store(edit, one.photo, outcome)
                one.delete()
        mine.update(worker=None)
