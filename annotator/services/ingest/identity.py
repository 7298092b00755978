"""Which photo a file belongs to. Its name alone never decides."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from annotator.models import AlbumEntry, File, Photo, Statement
from annotator.models.photo_fields import FROM_FILES, group_of
from annotator.models.work import Priority
from annotator.queries import known_files
from annotator.queries.work.backlog import unread
from annotator.services.editing import Edit
from annotator.services.ingest import live_photos, photo_files, vanished
from annotator.services.ingest.likeness import Look, shows_same
from annotator.services.ingest.walking import list_folder
from annotator.services.work import pending
from annotator.wording import fold


@dataclass(frozen=True)
class Match:
    """Without a photo, the file starts a new one."""

    photo_id: int | None = None
    # The photo that the new one parts from.
    parts_from: Photo | None = None
    # The row that it had under its former name.
    replaces: File | None = None


class Matcher:
    """For one batch of files."""

    def __init__(self, edit: Edit) -> None:
        self.edit, self.library = edit, edit.library
        self._offline = vanished.OfflinePhotos(self.library)

    @cached_property
    def _is_unsettled(self) -> bool:
        """Whether a changed file waits to be read, whose picture may prove to have moved."""
        changed = self.library.files.filter(unread(), priority=Priority.TAGGED)
        return changed.exclude(photo=None).exists()

    def match(self, former: File, file: File) -> Match | None:
        """A row as it was, and as just read. None if that can be told only after the others."""
        photo, is_last = former.photo, former.priority == Priority.LAST
        if photo and former.fingerprint == file.fingerprint:
            return Match(parts_from=photo) if self._is_misplaced(file, photo) else Match(photo.pk)
        if known := self._known(file):
            return Match(known.pk)
        if photo and former.sha256 == file.sha256:
            # This release decodes the same bytes better.
            return Match(photo.pk)
        if photo and self._is_edit(Look.of_file(former), Look.of_file(file), photo):
            # In a renumbering, the old picture is about to turn up under another name.
            return self._after_edit(former, file, photo) if is_last else None
        if photo:
            File.objects.filter(pk=former.pk).update(photo=None)
            self.note_departure(former)
        if partner := self.of_same_shot(file):
            return Match(partner)
        if not is_last and live_photos.queue_possible_stills(file):
            return None
        if file.folder_id is None:
            return Match()
        if not is_last and (photo or self._is_unsettled):
            return None
        if original := self._offline.original_of(file):
            # An untouched copy, if there is one, has the better claim.
            return Match(original.pk, replaces=_renamed(original, file)) if is_last else None
        return Match()

    def note_departure(self, former: File) -> None:
        """The row has left its photo, which may be offline now."""
        assert former.photo_id is not None
        photo_files.refresh_photos(self.edit, [former.photo_id])
        self._offline = vanished.OfflinePhotos(self.library)

    def _known(self, file: File) -> Photo | None:
        if not known_files.shares_content(file):
            return None
        copy = self.library.files.filter(sha256=file.sha256).exclude(photo=None).first()
        photo = copy.photo if copy else vanished.with_same_pixels(self.edit, file.fingerprint)
        if photo is None:
            return None
        vanished.mark_gone(self.edit, photo.pk)
        # Uploading a photo again, or adding one whose upload was deleted, asks to have it back.
        if photo.state != Photo.State.LIVE and not (_came_unasked(file) and photo.files.exists()):
            self.edit.touch([photo.pk], state=Photo.State.LIVE)
        return photo

    def _is_edit(self, old: Look, new: Look, photo: Photo) -> bool:
        if shows_same(self.library.pk, old, new):
            return True
        # A capture time outlives any edit. But scans may all have been given the same one.
        others = self.library.photos.filter(taken_seconds=new.seconds or 0).exclude(pk=photo.pk)
        return new.seconds is not None and old.seconds == new.seconds and not others.exists()

    def _after_edit(self, former: File, file: File, photo: Photo) -> Match:
        copies = photo.files.filter(fingerprint=former.fingerprint, missing=False)
        if not copies.exclude(pk=file.pk).exists():
            return Match(photo.pk)
        is_another_frame = Look.of_file(former).is_same_shot(Look.of_file(file)) is False
        return Match() if is_another_frame else Match(parts_from=photo)

    def of_same_shot(self, file: File) -> int | None:
        """The photo of another file that the camera wrote with this one."""
        return _of_same_asset(file) or live_photos.other_half(file) or self._partner(file)

    def _partner(self, file: File) -> int | None:
        """The photo of this RAW's JPEG, or this JPEG's RAW."""
        if not known_files.has_raw_or_jpeg_namesake(file):
            return None
        namesakes = self.library.files.filter(stem=file.stem, is_raw=not file.is_raw)
        look = Look.of_file(file)
        for other in namesakes.exclude(photo=None).exclude(pk=file.pk).order_by("id"):
            if file.is_video or other.is_video:
                continue
            # A counter that wrapped gives the same name to a shot from another day.
            same_shot = look.is_same_shot(Look.of_file(other))
            is_beside = file.folder_id is not None and other.folder_id == file.folder_id
            if same_shot is None and is_beside:
                same_shot = shows_same(self.library.pk, look, Look.of_file(other))
            if same_shot:
                return other.photo_id
        return None

    def _is_misplaced(self, file: File, photo: Photo) -> bool:
        """Whether it is not its RAW's shot after all, or its photo's own file is back."""
        if file.is_raw or file.is_video != photo.is_video or file.asset:
            return False
        look = Look.of_file(file)
        others = list(photo.files.exclude(pk=file.pk))
        if raws := [Look.of_file(other) for other in others if other.is_raw]:
            return all(
                look.is_same_shot(raw) is False and not shows_same(self.library.pk, look, raw)
                for raw in raws
            )
        return file.fingerprint != photo.fingerprint and any(
            other.fingerprint == photo.fingerprint and not other.missing for other in others
        )


def stem_key(shot: str) -> str:
    """As `File.stem` holds the name of a shot."""
    return hashlib.md5(ascii(fold(shot)).encode(), usedforsecurity=False).hexdigest()


def _of_same_asset(file: File) -> int | None:
    if not file.asset:
        return None
    files = File.objects.filter(library=file.library_id, stem=file.stem, folder=file.folder_id)
    files = files.exclude(photo=None).exclude(pk=file.pk).exclude(photo=file.photo_id or 0)
    return files.values_list("photo", flat=True).first()


def _came_unasked(file: File) -> bool:
    """By a scan, or by a phone's sync."""
    if file.folder_id:
        return True
    folders = file.upload_names.values_list("folder", flat=True)
    return bool(folders) and all(folder.startswith("/") for folder in folders)


def _renamed(photo: Photo, file: File) -> File | None:
    """Unless its whole folder is away: that may be a disk which comes back."""
    gone = photo.files.filter(missing=True, is_raw=file.is_raw).select_related("folder")
    return next((old for old in gone if old.folder and list_folder(old.folder.path)[0].files), None)


def new_photo(edit: Edit, file: File, parts_from: Photo | None) -> Photo:
    """An edited copy that parts from the untouched ones keeps what people said of them."""
    values: dict[str, Any] = {name: file.metadata[name] for name in FROM_FILES}
    if parts_from:
        kept = (member for name in parts_from.edited for member in group_of(name))
        values |= {name: getattr(parts_from, name) for name in ("state", "hidden", "edited", *kept)}
    photo = Photo(
        library=edit.library,
        slot=edit.library.slots_used,
        revision=edit.revision,
        fingerprint=file.fingerprint,
        **values,
    )
    photo.searchable = photo.searchable_text()
    photo.save()
    pending.queue_picture(edit, photo.pk, min(file.priority, Priority.REST))
    edit.library.slots_used += 1
    if parts_from:
        said = Statement.objects.exclude(origin=Statement.Origin.FILE)
        for rows in (said, AlbumEntry.objects.all()):
            for row in rows.filter(photo=parts_from).values():
                rows.create(**{**row, "id": None, "photo_id": photo.pk})
        for face in parts_from.faces.filter(person__isnull=False, from_file=False):
            face.pk, face.photo, face.slot, face.revision = None, photo, photo.slot, edit.revision
            face.save()
    return photo
