"""Which photo a file belongs to, and what a photo takes from its files."""

import os
from collections import defaultdict
from collections.abc import Collection
from typing import Any

from django.db import transaction

from annotator.metadata.record import Inspection
from annotator.models import AlbumEntry, Features, File, PendingWork, Photo, Statement
from annotator.models.photo_fields import FIELDS, FROM_PICTURE, GROUPS, group_of
from annotator.models.work import Priority
from annotator.queries.bulk import chunks
from annotator.services.editing import Edit
from annotator.services.photos.pictures import discard_renditions
from annotator.services.work import pending

DATED = group_of("taken_seconds")
# Of 64 bits of the perceptual hash; unrelated pictures differ in about half.
EDIT_DISTANCE = 14


def photo_for(edit: Edit, file: File, found: Inspection, metadata: dict[str, Any]) -> int | None:
    """The id of the photo of a file just read; None if that can be told only after the others."""
    if file.photo_id and file.fingerprint == found.fingerprint:
        return file.photo_id
    copy = edit.library.files.filter(sha256=found.sha256).exclude(photo=None).first()
    if photo := (copy.photo if copy else _vanished(edit, found)):
        # Uploading a photo again, or adding one whose upload was deleted, asks to have it back.
        if photo.state != Photo.State.LIVE and not (file.folder_id and photo.files.exists()):
            edit.touch([photo.pk], state=Photo.State.LIVE)
        return photo.pk
    if file.photo:
        return _after_change(edit, file, file.photo, found, metadata)
    return _partner(edit, file, found, metadata) or _new_photo(edit, file, found, metadata).pk


def _vanished(edit: Edit, found: Inspection) -> Photo | None:
    """The photo with these pixels whose file has gone: it was renamed, and saved anew.

    While both files exist they are two photos, as each may have its own date and keywords.
    """
    library = edit.library
    files = library.files.filter(fingerprint=found.fingerprint).exclude(photo=None)
    photos = library.photos.filter(fingerprint=found.fingerprint)
    gone = {*photos.values_list("id", flat=True), *files.values_list("photo", flat=True)}
    for file in files.filter(missing=False).select_related("folder").defer("metadata"):
        # The scan may not have come to its folder yet.
        if file.folder is None or os.path.lexists(file.path):
            gone.discard(file.photo_id)
    return Photo.objects.filter(pk__in=gone).order_by("id").first()


def _after_change(
    edit: Edit, file: File, photo: Photo, found: Inspection, metadata: dict[str, Any]
) -> int | None:
    """The file has other pixels now: it was edited, or another picture has taken its name."""
    old = file.metadata
    dated = not (old["taken_is_guess"] or metadata["taken_is_guess"])
    alike = (
        (old["perceptual_hash"] ^ found.perceptual_hash) & (1 << 64) - 1
    ).bit_count() <= EDIT_DISTANCE
    related = alike or (dated and old["taken_seconds"] == metadata["taken_seconds"])
    if file.priority != Priority.LAST:
        # In a renumbering, the old picture is about to turn up under another name.
        return None
    copies = photo.files.filter(fingerprint=file.fingerprint, missing=False).exclude(pk=file.pk)
    if not copies.exists() and (related or not dated or old["damaged"]):
        return photo.pk
    new = _new_photo(edit, file, found, metadata)
    if related:
        _inherit(photo, new)
    return new.pk


def _inherit(photo: Photo, edited: Photo) -> None:
    """An edited copy parts from the untouched ones, and keeps what people said of it."""
    for table in (Statement, AlbumEntry):
        rows = table.objects.filter(photo=photo).values()
        for row in rows:
            table.objects.create(**{**row, "id": None, "photo_id": edited.pk})
    kept = {name: getattr(photo, name) for name in ("state", "edited", *photo.edited)}
    Photo.objects.filter(pk=edited.pk).update(**kept)


def _partner(edit: Edit, file: File, found: Inspection, metadata: dict[str, Any]) -> int | None:
    """The photo of this RAW's JPEG, or this JPEG's RAW."""
    namesakes = edit.library.files.filter(stem=file.stem, is_raw=not found.is_raw)
    for other in namesakes.exclude(photo=None).order_by("id"):
        dated = not (other.metadata["taken_is_guess"] or metadata["taken_is_guess"])
        same_time = abs(other.metadata["taken_seconds"] - metadata["taken_seconds"]) <= 2
        same_folder = file.folder_id is not None and other.folder_id == file.folder_id
        # A counter that wrapped gives the same name to a shot from another day.
        if same_time if dated else same_folder:
            return other.photo_id
    return None


def _new_photo(edit: Edit, file: File, found: Inspection, metadata: dict[str, Any]) -> Photo:
    photo = Photo(
        library=edit.library,
        slot=edit.library.slots_used,
        revision=edit.revision,
        fingerprint=found.fingerprint,
        **{name: metadata[name] for name in FIELDS},
    )
    photo.searchable = photo.searchable_text()
    photo.save()
    pending.queue(edit, PendingWork.Kind.FEATURES, [photo.pk], min(file.priority, Priority.REST))
    edit.library.slots_used += 1
    return photo


def refresh_photos(edit: Edit, photo_ids: Collection[int]) -> None:
    """Bring photos in line with their files."""
    for chunk in chunks(photo_ids):
        files = defaultdict(list)
        for file in File.objects.filter(photo__in=chunk):
            files[file.photo_id].append(file)
        only_offline: dict[bool, list[int]] = {True: [], False: []}
        for photo in Photo.objects.filter(pk__in=chunk):
            own = _without_moved(files[photo.pk])
            values = _from_files(photo, own) if own else {}
            changed = {name: new for name, new in values.items() if getattr(photo, name) != new}
            if "fingerprint" in changed:
                changed |= _forget_pixels(edit, photo)
            if changed:
                vars(photo).update(changed)
                edit.touch([photo.pk], **changed, searchable=photo.searchable_text())
            only_offline[all(file.missing for file in own)].append(photo.pk)
        for offline, ids in only_offline.items():
            edit.touch(ids, offline=offline)


def _without_moved(files: list[File]) -> list[File]:
    """Forget the old name of a file that has since appeared under another."""

    def content(file: File) -> dict[str, Any]:
        ignored = ("name", "taken_seconds") if file.metadata["taken_is_guess"] else ("name",)
        return {**file.metadata, **dict.fromkeys(ignored), "fingerprint": file.fingerprint}

    present = [file for file in files if not file.missing]
    moved = [
        file.pk
        for file in files
        if file.missing
        and any(new.pk > file.pk and content(new) == content(file) for new in present)
    ]
    if moved:
        File.objects.filter(pk__in=moved).delete()
    return [file for file in files if file.pk not in moved]


def _from_files(photo: Photo, files: list[File]) -> dict[str, Any]:
    shown = min(files, key=lambda file: file.preference)
    values = {
        "fingerprint": shown.fingerprint,
        **{name: shown.metadata[name] for name in FROM_PICTURE},
    }
    ranked = sorted(files, key=lambda file: (file.missing, not file.sidecars, file.preference))
    said = [file.metadata for file in ranked]
    dated = next((metadata for metadata in said if not metadata["taken_is_guess"]), None)
    # Saving a file changes its time, but not when the photo was taken.
    if dated or not photo.taken_is_guess:
        values |= {name: (dated or said[0])[name] for name in DATED}
    for group in (group for group in GROUPS if group != DATED):
        source = next((metadata for metadata in said if _has(metadata[group[0]])), said[0])
        values |= {name: source[name] for name in group}
    # Once a file agrees with an edit, as after an export, later changes to the file count again.
    edited = [name for name in photo.edited if values[name] != getattr(photo, name)]
    return {name: value for name, value in values.items() if name not in edited} | {
        "edited": edited
    }


def _has(value: object) -> bool:
    return value is not None and value is not False and value != ""


def _forget_pixels(edit: Edit, photo: Photo) -> dict[str, Any]:
    Features.objects.filter(photo=photo).delete()
    library, outdated = edit.library, photo.fingerprint
    transaction.on_commit(lambda: discard_renditions(library, outdated))
    library.slots_compared = min(library.slots_compared, photo.slot)
    # Whatever is under way for the old pixels is dropped with its row.
    photo.pending.all().delete()
    pending.queue(edit, PendingWork.Kind.FEATURES, [photo.pk])
    return {"copy_group": None, "kept_apart": False}
