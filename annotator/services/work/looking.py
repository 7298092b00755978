"""Runs slow work on claimed photos outside the library's lock, and stores it inside."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from PIL import Image

from annotator.imaging.renditions import open_thumbnail
from annotator.models import Library, PendingWork, Photo
from annotator.services.editing import Edit, editing
from annotator.services.photos.pictures import Offline, preview_bytes

BATCH_SECONDS = 2
Result = TypeVar("Result")
_previews = ContextVar[dict[tuple[str, int], bytes]]("previews")


@contextmanager
def sharing_pictures() -> Iterator[None]:
    """Inside it, a photo's original is decoded only once."""
    token = _previews.set({})
    try:
        yield
    finally:
        _previews.reset(token)


def picture_of(photo: Photo) -> Image.Image:
    """At a preview's size. Raises Offline."""
    previews, key = _previews.get({}), _picture_key(photo)
    if key not in previews:
        previews[key] = preview_bytes(photo, keep=False)
    return open_thumbnail(previews[key])


def is_decoded(photo: Photo) -> bool:
    return _picture_key(photo) in _previews.get({})


def _picture_key(photo: Photo) -> tuple[str, int]:
    return photo.fingerprint, photo.turn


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
