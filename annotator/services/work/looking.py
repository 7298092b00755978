"""Runs slow work on claimed photos outside the library's lock, and stores it inside."""

import time
from collections.abc import Callable
from typing import TypeVar

from annotator.models import Library, PendingWork, Photo
from annotator.services.editing import Edit, editing
from annotator.services.photos.pictures import Offline

BATCH_SECONDS = 2
Result = TypeVar("Result")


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
