"""Keeps the files of photos that were emptied from the trash out of the library.

Their rows stay without a photo. Of their `metadata`, only hashes are kept: of the capture time,
and of the sidecars' versions, so that another picture under the name does not inherit those.
"""

import hashlib
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet

from annotator.metadata.record import Inspection
from annotator.models import EmptiedPicture, File, Library, Photo
from annotator.models.photos import wall_clock_seconds
from annotator.services.ingest.likeness import Look
from annotator.services.photos.pictures import discard_renditions


def remember(library: Library, files: QuerySet[File]) -> None:
    """Note the files' hashes, and take all else out of their metadata."""
    rows = {file: Look.of_file(file) for file in files}
    EmptiedPicture.objects.bulk_create(
        EmptiedPicture(
            library=library,
            sha256=file.sha256,
            fingerprint=file.fingerprint,
            perceptual_hash=look.perceptual_hash,
        )
        for file, look in rows.items()
    )
    for file, look in rows.items():
        File.objects.filter(pk=file.pk).update(metadata=_kept(file, look))


def _kept(file: File, look: Look) -> dict[str, Any]:
    return {"sidecars": file.metadata.get("sidecars", {}), "shot_hash": _shot_hash(look)}


def _shot_hash(look: Look) -> str:
    return "" if look.seconds is None else hashlib.sha256(b"%d" % look.seconds).hexdigest()[:16]


def _look(found: Inspection) -> Look:
    moment = found.layers.picture.fields.moment
    seconds = wall_clock_seconds(moment.clock) if moment else None
    return Look(found.fingerprint, found.perceptual_hash, seconds)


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
        photo=None,
        state=File.State.READY,
        problem="",
        metadata=_kept(file, _look(found)),
        waiting_keywords=[],
        **hashes,
    )
    transaction.on_commit(partial(discard_renditions, file.library, found.fingerprint))
    return True


def _is_emptied(file: File, found: Inspection) -> bool:
    emptied = EmptiedPicture.objects.filter(library=file.library_id)
    if not emptied.exists():
        return False
    look = _look(found)
    if file.photo and (
        file.fingerprint == look.fingerprint or Look.of_file(file).has_near_hash(look)
    ):
        return False
    in_library = File.objects.filter(library=file.library_id).exclude(photo=None)
    in_library = in_library.filter(~Q(photo__state=Photo.State.REMOVED))
    if in_library.filter(sha256=found.sha256).exists():
        return False
    if emptied.filter(sha256=found.sha256).exists():
        return True
    if file.photo is None and _is_edit(file, look, emptied):
        return True
    # Renamed and saved anew, unless it may be the duplicate that was kept.
    same_pixels = Q(fingerprint=found.fingerprint)
    return emptied.filter(same_pixels).exists() and not in_library.filter(same_pixels).exists()


def _is_edit(file: File, look: Look, emptied: QuerySet[EmptiedPicture]) -> bool:
    """Whether an emptied file was saved anew, or retouched, where it lay."""
    former = emptied.filter(fingerprint=file.fingerprint).first()
    if former is None or former.fingerprint == look.fingerprint:
        return former is not None
    if (shot_hash := file.metadata.get("shot_hash")) and look.seconds is not None:
        return bool(shot_hash == _shot_hash(look))
    return look.has_near_hash(Look(former.fingerprint, former.perceptual_hash, None))
