"""What a photo takes from its files."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

from django.db import transaction

from annotator.models import Features, File, PendingWork, Photo
from annotator.models.photo_fields import EDITABLE, FIELDS, FROM_PICTURE, GROUPS, group_of
from annotator.queries.bulk import chunks
from annotator.queries.work.pending import FOLLOW_UPS
from annotator.services.editing import Edit
from annotator.services.photos.pictures import discard_renditions
from annotator.services.work import pending

DATED = group_of("taken_seconds")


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
            _queue_misplaced(photo, own)
            only_offline[all(file.missing for file in own)].append(photo.pk)
        for offline, ids in only_offline.items():
            edit.touch(ids, offline=offline)
        # Work that failed because the original was away.
        away = PendingWork.objects.filter(photo__in=only_offline[False], failed=True)
        away.filter(kind__in=FOLLOW_UPS).update(failed=False, problem="")


def _queue_misplaced(photo: Photo, files: list[File]) -> None:
    """An edit took the place of a file that is back. When it is read again, it parts."""
    present = [file for file in files if not file.missing and file.state == File.State.READY]
    edits = [file.pk for file in present if file.fingerprint != photo.fingerprint]
    if 0 < len(edits) < len(present) and not any(file.is_raw for file in files):
        File.objects.filter(pk__in=edits).update(state=File.State.PENDING)


def _without_moved(files: list[File]) -> list[File]:
    """Forget the old name of a file that has since appeared under another."""

    def content(file: File) -> dict[str, Any]:
        ignored = ("name", "taken_seconds") if file.metadata["taken_is_guess"] else ("name",)
        said = {name: file.metadata[name] for name in (*FIELDS, "keywords") if name not in ignored}
        return {**said, "fingerprint": file.fingerprint}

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
    if dated or not (photo.taken_is_guess or DATED[0] in photo.edited):
        values |= {name: (dated or said[0])[name] for name in DATED}
    for group in (group for group in GROUPS if group != DATED):
        source = next((metadata for metadata in said if _has(metadata[group[0]])), None)
        if group[0] not in photo.edited or (source and group[0] not in EDITABLE):
            values |= {name: (source or said[0])[name] for name in group}
    return values


def _has(value: object) -> bool:
    return value is not None and value is not False and value != ""


def _forget_pixels(edit: Edit, photo: Photo) -> dict[str, Any]:
    Features.objects.filter(photo=photo).delete()
    library, outdated = edit.library, photo.fingerprint
    transaction.on_commit(lambda: discard_renditions(library, outdated))
    library.slots_compared = min(library.slots_compared, photo.slot)
    # Whatever is under way for the old pixels is dropped with its row.
    photo.pending.all().delete()
    pending.queue_picture(edit, photo.pk)
    return {"copy_group": None, "kept_apart": False}
