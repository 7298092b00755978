"""Finds the photo whose file has gone, for a file that has turned up under another name."""

import os
from functools import cache, cached_property
from typing import Any

import numpy as np
from django.db.models import Case, Q, When

from annotator.metadata.moments import DatedBy, Precision
from annotator.models import File, Folder, Library, Photo
from annotator.queries.bulk import integers
from annotator.queries.work.backlog import unread
from annotator.services.editing import Edit
from annotator.services.ingest.likeness import EDIT_DISTANCE, Look, shows_same

# Of the photos that went offline last, how many are looked through, and how many of those have
# their thumbnails compared with one file's.
MOST_CANDIDATES, MOST_COMPARED = 20_000, 4
# While no more files than this wait, there is time to compare each with unlikely candidates too.
FEW_FILES = 50


def mark_gone(edit: Edit, photo_id: int) -> None:
    """Look for a photo's files now: no scan may have come to their folders yet."""
    files = File.objects.filter(photo=photo_id, missing=False).exclude(folder=None)
    for file in files.select_related("folder").defer("metadata"):
        if not os.path.lexists(file.path):
            files.filter(pk=file.pk).update(missing=True)
            edit.library.folders.filter(pk=file.folder_id or 0).update(signature=Folder.UNSETTLED)


def with_same_pixels(edit: Edit, fingerprint: str) -> Photo | None:
    """While both files exist they are two photos, as each may have its own date and keywords."""
    files = edit.library.files.filter(fingerprint=fingerprint).exclude(photo=None)
    photos = edit.library.photos.filter(fingerprint=fingerprint)
    gone = {*photos.values_list("id", flat=True), *files.values_list("photo", flat=True)}
    for file in files.filter(missing=False).select_related("folder").defer("metadata"):
        if file.folder is None or os.path.lexists(file.path):
            gone.discard(file.photo_id)
    return Photo.objects.filter(pk__in=gone).order_by("id").first()


def _gone_from(folder_id: int | None) -> list[int]:
    files = File.objects.filter(folder=folder_id, missing=True).exclude(photo=None)
    return list(files.values_list("photo", flat=True))


class OfflinePhotos:
    """Among which an edited picture is looked for. Make a new one when another goes offline."""

    def __init__(self, library: Library) -> None:
        self.library = library
        self._photos = library.photos.filter(offline=True, state=Photo.State.LIVE)
        self._gone_from = cache(_gone_from)

    @cached_property
    def _columns(self) -> Any:
        rows = self._photos.order_by("-revision")[:MOST_CANDIDATES]
        # Only a clock's time can be compared with another file's.
        by_clock = Q(
            taken_is_guess=False, dated_by=DatedBy.METADATA, taken_precision=Precision.TIME
        )
        rows = rows.annotate(is_guess=Case(When(by_clock, then=0), default=1))
        names = ("id", "perceptual_hash", "taken_seconds", "is_guess")
        return integers(rows.values_list(*names), len(names)).T

    @cached_property
    def _has_time(self) -> bool:
        return not self.library.files.filter(unread())[FEW_FILES:].exists()

    def original_of(self, file: File) -> Photo | None:
        if file.folder_id is None or not self._columns.size:
            return None
        ids, hashes, seconds, is_guess = self._columns
        look = Look.of_file(file)
        taken = None if file.metadata["taken_is_guess"] else file.metadata["taken_seconds"]
        distances = np.bitwise_count((hashes ^ look.perceptual_hash).view(np.uint64))
        times = [time for time in (look.seconds, taken) if time is not None]
        same_time = np.isin(seconds, times) & (is_guess == 0)
        is_beside = np.isin(ids, self._gone_from(file.folder_id))
        likely = (distances <= EDIT_DISTANCE) | same_time | is_beside
        # The next frame of a burst looks the same, but has another time.
        possible = same_time | (is_guess == 1) | (look.seconds is None)
        rows = np.flatnonzero(possible & (likely | self._has_time))
        order = np.lexsort((distances[rows], ~likely[rows], ~same_time[rows]))
        for photo_id in ids[rows[order[:MOST_COMPARED]]].tolist():
            photo = self._photos.exclude(files__missing=False).filter(pk=photo_id).first()
            if photo and shows_same(self.library.pk, Look.of_photo(photo), look):
                return photo
        return None
