"""Hides a photo in the transaction that makes it, so that no viewer ever sees it."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager

from annotator.models import (
    File,
    HiddenFile,
    ImportedCatalogue,
    ImportedPhoto,
    Library,
    Photo,
    Worker,
)
from annotator.models.work import Priority
from annotator.queries.bulk import chunks
from annotator.services.editing import Edit, editing
from annotator.services.upserts import upsert
from annotator.services.work.presence import Presence


@contextmanager
def holding_back(library: Library) -> Iterator[Worker]:
    """For a command that adds files before it can mark them. No worker takes what this claims."""
    presence = Presence()
    holder = presence.worker()
    try:
        yield holder
    finally:
        with editing(library):
            File.objects.filter(worker=holder).update(worker=None)
        presence.leave()


def mark(catalogue: ImportedCatalogue, file_ids: Iterable[int]) -> set[int]:
    """Marks and returns those that have no photo yet. The import hides the others itself."""
    marked: set[int] = set()
    for chunk in chunks(file_ids):
        with editing(catalogue.library):
            unread = File.objects.filter(pk__in=chunk, photo=None).exclude(state=File.State.READY)
            unread.filter(priority=Priority.REST).update(priority=Priority.TAGGED)
            rows = list(unread.values_list("id"))
            upsert(HiddenFile, ("file",), rows, unique=("file",), catalogue=catalogue.pk)
        marked.update(pk for (pk,) in rows)
    return marked


def follow(edit: Edit, file_ids: Collection[int]) -> None:
    """For files that have just been read."""
    marks = HiddenFile.objects.filter(file__in=file_ids).exclude(file__photo=None)
    if not (rows := set(marks.values_list("file__photo", "catalogue"))):
        return
    hide(edit, [photo_id for photo_id, _ in rows])
    # As the catalogue's word, which it can take back.
    said = [
        ImportedPhoto(photo_id=photo_id, catalogue_id=catalogue_id, record={"hidden": True})
        for photo_id, catalogue_id in rows
    ]
    ImportedPhoto.objects.bulk_create(said, ignore_conflicts=True)
    marks.delete()


def hide(edit: Edit, photo_ids: Iterable[int]) -> None:
    """Except those that a person has chosen to show."""
    for chunk in chunks(photo_ids):
        rows = Photo.objects.filter(pk__in=chunk, hidden=False).values_list("id", "edited")
        edit.touch([pk for pk, edited in rows if "hidden" not in edited], hidden=True)
