"""Moving photos to the trash and back, and emptying it."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Count, Q

from annotator.models import Change, File, Library, Photo
from annotator.queries.bulk import chunks
from annotator.queries.catalogue.catalogue import catalogue_of
from annotator.services import purging, stored_files
from annotator.services.editing import editing, photos_phrase
from annotator.services.history_pruning import forget_photos
from annotator.services.photos import forgetting
from annotator.services.photos.photo_edits import assign


def discard(library: Library, user: User, photo_ids: Iterable[int]) -> Change:
    return _move(library, user, photo_ids, Photo.State.TRASHED, "Moved {} to the trash")


def restore(library: Library, user: User, photo_ids: Iterable[int]) -> Change:
    return _move(library, user, photo_ids, Photo.State.LIVE, "Restored {}")


def _move(library: Library, user: User, ids: Iterable[int], state: int, summary: str) -> Change:
    with editing(library, user) as edit:
        moved = assign(edit, {pk: {"state": state} for pk in edit.own(ids)})
        idle = "In the trash already" if state == Photo.State.TRASHED else "Not in the trash"
        return edit.record(summary.format(photos_phrase(len(moved))), idle)


@dataclass(frozen=True)
class Contents:
    count: int
    # Originals that emptying would delete.
    uploads: int
    # Given to `empty`, it spares what is trashed from now on.
    revision: int


def contents(library: Library) -> Contents:
    catalogue = catalogue_of(library)
    trashed = catalogue.columns["id"][catalogue.in_state(Photo.State.TRASHED)].tolist()
    uploads = sum(
        File.objects.filter(photo__in=chunk).aggregate(n=Count("id", filter=Q(folder=None)))["n"]
        for chunk in chunks(trashed)
    )
    return Contents(len(trashed), uploads, catalogue.revision)


def empty(library: Library, revision: int | None = None) -> int:
    """For good. Uploads are deleted; files in the user's folders stay, and are not shown again.

    With the revision at which a person saw the trash, photos that have changed since stay in it.
    """
    with editing(library) as edit:
        trashed = library.photos.filter(state=Photo.State.TRASHED)
        seen = trashed if revision is None else trashed.filter(revision__lte=revision)
        photo_ids = list(seen.values_list("id", flat=True))
        edit.touch(photo_ids, state=Photo.State.REMOVED, copy_group=None)
        forget_photos(edit, set(photo_ids))
        forgetting.forget(edit, photo_ids[: forgetting.AT_ONCE])
        if photo_ids:
            purging.request()
            transaction.on_commit(stored_files.delete_some_leftovers)
    return len(photo_ids)
