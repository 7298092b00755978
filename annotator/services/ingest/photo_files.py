"""What a photo takes from its files."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

from django.db import transaction

from annotator.imaging.geometry import turned
from annotator.metadata.moments import DatedBy
from annotator.models import Features, File, PendingWork, Photo, PhotoText
from annotator.models.photo_fields import (
    EDITABLE,
    FROM_FILES,
    FROM_PICTURE,
    GROUPS,
    REJECTED,
    group_of,
)
from annotator.models.photos import moment_of
from annotator.queries.bulk import chunks
from annotator.queries.work.pending import FOLLOW_UPS
from annotator.services.editing import Edit
from annotator.services.photos import turned_photos
from annotator.services.photos.pictures import discard_renditions
from annotator.services.work import pending

DATED, PLACED = group_of("taken_seconds"), group_of("latitude")
UNSAID = {
    field.name: field.get_default() for field in Photo._meta.fields if field.name in FROM_FILES
}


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
            if "turn" in changed:
                turned_photos.follow(edit, photo, changed["turn"])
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
    present = [file for file in present if file.is_video == photo.is_video]
    edits = [
        file.pk for file in present if file.fingerprint != photo.fingerprint and not file.asset
    ]
    if 0 < len(edits) < len(present) and not any(file.is_raw for file in files):
        File.objects.filter(pk__in=edits).update(state=File.State.PENDING)


def _without_moved(files: list[File]) -> list[File]:
    """Forget the old name of a file that has since appeared under another."""

    def content(file: File, old: File) -> dict[str, Any]:
        said = said_by(file)
        is_dated_inside = not (said["taken_is_guess"] or said["dated_by"] == DatedBy.NAME)
        ignored = ("name",) if is_dated_inside else ("name", *DATED)
        # An earlier release read fewer fields.
        names = old.metadata.keys() & {*FROM_FILES, "keywords"}
        kept = {name: said[name] for name in names if name not in ignored}
        return {**kept, "fingerprint": file.fingerprint}

    present = [file for file in files if not file.missing]
    moved = [
        file.pk
        for file in files
        if file.missing
        and any(new.pk > file.pk and content(new, file) == content(file, file) for new in present)
    ]
    if moved:
        File.objects.filter(pk__in=moved).delete()
    return [file for file in files if file.pk not in moved]


def said_by(file: File) -> dict[str, Any]:
    """A file that an earlier release read says nothing of later fields."""
    return UNSAID | dict(file.metadata)


def _from_files(photo: Photo, files: list[File]) -> dict[str, Any]:
    ranked = sorted(files, key=lambda file: (file.missing, not file.has_sidecars, file.preference))
    said = [said_by(file) for file in ranked]
    values = _picture(photo, min(files, key=lambda file: file.preference)) | _date(photo, said)
    values |= _place(photo, said)
    clips = (file.metadata.get("clip") for file in files if not file.missing)
    values["has_motion"] = values["kind"] == Photo.Kind.PHOTO and any(clips)
    for group in (group for group in GROUPS if group[0] not in (DATED[0], PLACED[0], "turn")):
        source = next((metadata for metadata in said if _has(metadata[group[0]])), None)
        if group[0] not in photo.edited or (source and group[0] not in EDITABLE):
            values |= {name: (source or said[0])[name] for name in group}
    if values.get("picked", photo.picked) and values.get("rating", photo.rating) == REJECTED:
        # A person's pick stands against a file's reject. Otherwise the reject does.
        values |= {"picked": False} if "picked" in values else {"rating": 0}
    return values


def _picture(photo: Photo, shown: File) -> dict[str, Any]:
    said: dict[str, Any] = said_by(shown) | {"fingerprint": shown.fingerprint}
    values = {name: said[name] for name in (*FROM_PICTURE, "fingerprint", "turn")}
    width, height = values["width"], values["height"]
    was_wide, was_high = turned((photo.width, photo.height), photo.turn)
    # A picture that now lies the other way has been turned in another program too.
    if "turn" in photo.edited and (width - height) * (was_wide - was_high) >= 0:
        values["turn"] = photo.turn
    values["width"], values["height"] = turned((width, height), values["turn"])
    return values


def _date(photo: Photo, said: list[dict[str, Any]]) -> dict[str, Any]:
    is_inherited = photo.dated_by == DatedBy.COPY
    if DATED[0] in photo.edited and not is_inherited:
        return {}
    best = min(said, key=lambda one: (one["taken_is_guess"], one["dated_by"] == DatedBy.NAME))
    # Saving or renaming a file does not change when the photo was taken.
    is_kept = is_inherited or photo.dated_by == DatedBy.NAME
    if best["taken_is_guess"] and (is_kept or photo.taken_is_guess):
        # The first release did not note where a guess came from.
        is_same = photo.taken_is_guess and photo.taken_seconds == best["taken_seconds"]
        return {"dated_by": best["dated_by"]} if is_same else {}
    # That is only the export of an inherited date, which may be deleted again.
    if is_inherited and moment_of(best) == photo.moment:
        return {}
    edited = [name for name in photo.edited if name not in DATED]
    return {"edited": edited, **{name: best[name] for name in DATED}}


def _place(photo: Photo, said: list[dict[str, Any]]) -> dict[str, Any]:
    best = min(said, key=lambda one: (one["latitude"] is None, not one["place"]))
    if PLACED[0] in photo.edited and (photo.is_placed_by_person or best["latitude"] is None):
        return {}
    return {name: best[name] for name in PLACED}


def _has(value: object) -> bool:
    return value is not None and value is not False and value != ""


def _forget_pixels(edit: Edit, photo: Photo) -> dict[str, Any]:
    Features.objects.filter(photo=photo).delete()
    photo.scenes.all().delete()
    PhotoText.objects.filter(photo=photo).delete()
    library, outdated = edit.library, photo.fingerprint
    transaction.on_commit(lambda: discard_renditions(library, outdated))
    # Whatever is under way for the old pixels is dropped with its row.
    photo.pending.all().delete()
    pending.queue_picture(edit, photo.pk)
    # A group of its own, until the search for near-copies comes to it.
    return {"copy_group": -1 - photo.slot, "kept_apart": False}
