"""Keeps the files of photos that were emptied from the trash out of the library."""

from functools import partial

from django.db import transaction
from django.db.models import Q, QuerySet

from annotator.metadata.record import Inspection
from annotator.models import EmptiedPicture, File, Library, Photo
from annotator.services.photos.pictures import discard_renditions

# Of 64 bits of the perceptual hash. Stricter than for a photo's edits, as a mistake here hides one.
RETOUCH_DISTANCE = 8


def remember(library: Library, files: QuerySet[File]) -> None:
    rows = files.values_list("sha256", "fingerprint", "photo__perceptual_hash")
    EmptiedPicture.objects.bulk_create(
        EmptiedPicture(library=library, sha256=sha256, fingerprint=pixels, perceptual_hash=looks)
        for sha256, pixels, looks in set(rows)
    )


def keep_out(file: File, found: Inspection) -> bool:
    """If a file just read holds an emptied picture, save it as one without a photo.

    An upload never does: sending a picture again asks to have it back.
    """
    if file.folder_id is None or not _is_emptied(file, found):
        return False
    hashes = {"sha256": found.sha256, "fingerprint": found.fingerprint}
    known = EmptiedPicture.objects.filter(library=file.library_id, **hashes)
    if not known.exists():
        known.create(library_id=file.library_id, perceptual_hash=found.perceptual_hash, **hashes)
    File.objects.filter(pk=file.pk).update(
        photo=None, state=File.State.READY, problem="", metadata={}, waiting_keywords=[], **hashes
    )
    transaction.on_commit(partial(discard_renditions, file.library, found.fingerprint))
    return True


def _is_emptied(file: File, found: Inspection) -> bool:
    emptied = EmptiedPicture.objects.filter(library=file.library_id)
    if not emptied.exists():
        return False
    photo = file.photo
    if photo and (file.fingerprint == found.fingerprint or _is_like(photo.perceptual_hash, found)):
        return False
    in_library = File.objects.filter(library=file.library_id).exclude(photo=None)
    in_library = in_library.filter(~Q(photo__state=Photo.State.REMOVED))
    if in_library.filter(sha256=found.sha256).exists():
        return False
    if emptied.filter(sha256=found.sha256).exists():
        return True
    # Saved anew, or retouched, where it lay.
    former = emptied.filter(fingerprint=file.fingerprint if photo is None else "")
    if file.fingerprint == found.fingerprint and former.exists():
        return True
    if any(_is_like(looks, found) for looks in former.values_list("perceptual_hash", flat=True)):
        return True
    # Renamed and saved anew, unless it may be the duplicate that was kept.
    same_pixels = Q(fingerprint=found.fingerprint)
    return emptied.filter(same_pixels).exists() and not in_library.filter(same_pixels).exists()


def _is_like(perceptual_hash: int, found: Inspection) -> bool:
    differing = (perceptual_hash ^ found.perceptual_hash) & (1 << 64) - 1
    return differing.bit_count() <= RETOUCH_DISTANCE
