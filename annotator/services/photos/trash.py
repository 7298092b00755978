"""Moving photos to the trash and back, and emptying it."""

from collections.abc import Iterable

from django.contrib.auth.models import User
from django.core.files.storage import default_storage
from django.db import transaction

from annotator.models import Change, File, Library, Photo
from annotator.services.editing import editing, photos_phrase
from annotator.services.photos.photo_edits import assign
from annotator.services.photos.pictures import discard_renditions


def discard(library: Library, user: User, photo_ids: Iterable[int]) -> Change:
    return _move(library, user, photo_ids, Photo.State.TRASHED, "Moved {} to the trash")


def restore(library: Library, user: User, photo_ids: Iterable[int]) -> Change:
    return _move(library, user, photo_ids, Photo.State.LIVE, "Restored {}")


def _move(library: Library, user: User, ids: Iterable[int], state: int, summary: str) -> Change:
    with editing(library, user) as edit:
        photos = edit.own(ids)
        assign(edit, {pk: {"state": state} for pk in photos})
        return edit.record(summary.format(photos_phrase(len(photos))))


def empty(library: Library) -> int:
    """For good. Uploads are deleted; files in the user's folders stay, and are not shown again."""
    with editing(library) as edit:
        trashed = library.photos.filter(state=Photo.State.TRASHED)
        uploads = File.objects.filter(photo__in=trashed, folder=None)
        names = list(uploads.values_list("stored_as", flat=True))
        fingerprints = list(trashed.values_list("fingerprint", flat=True))
        uploads.delete()
        count = trashed.update(state=Photo.State.REMOVED, revision=edit.revision, copy_group=None)

        def delete_files() -> None:
            for name in names:
                default_storage.delete(name)
            for fingerprint in fingerprints:
                discard_renditions(library, fingerprint)

        transaction.on_commit(delete_files)
    return count
