"""Files that arrive through the browser, the API or WebDAV."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from django.contrib.auth.models import User
from django.core.files import File as Upload
from django.core.files.storage import default_storage
from django.db import transaction

from annotator.errors import Refused
from annotator.imaging.digests import sha256_of
from annotator.imaging.formats import HEAD_BYTES, MAX_BYTES, MAX_VIDEO_BYTES, sniff, sniff_video
from annotator.metadata import sidecars
from annotator.models import File, Library, Photo, Statement
from annotator.models.work import Priority
from annotator.services import stored_files
from annotator.services.editing import Edit, editing
from annotator.services.ingest import file_keywords, photo_files, uploaded_sidecars
from annotator.services.ingest.sidecar_files import SET_ASIDE
from annotator.services.keywords import keyword_paths
from annotator.services.keywords.tagging import MAX_KEYWORDS
from annotator.wording import tidy

NOT_MEDIA = "The file is not a picture or video in a format that Tagkin reads."
MAX_FOLDER = 1000


@dataclass(frozen=True)
class Received:
    # Its `state`, `problem` and `photo` tell how the workers got on with it.
    file: File
    was_known: bool


def receive(
    library: Library,
    user: User,
    upload: "Upload[Any]",
    keywords: list[str] | None = None,
    modified: float = 0,
    folder: str = "",
) -> Received:
    """Store one file safely and queue it. A refusal names the file and the cause.

    `modified` is the file's time on the sender's disk, a guess at the date of a photo without one.
    `folder` is where it lay there, by which its sidecars find it.
    """
    name = file_name(upload.name)
    keywords = keywords or []
    if len(keywords) > MAX_KEYWORDS:
        raise Refused(f"Give at most {MAX_KEYWORDS} keywords at a time.")
    for keyword in keywords:
        keyword_paths.levels_of(keyword)
    if not upload.size:
        raise Refused(f"{name}: The file is empty.")
    check_size(upload)
    if not is_media(upload):
        raise Refused(f"{name}: {NOT_MEDIA}")
    with stored(library, user, upload, sha256_of(upload), modified) as (edit, received):
        file = received.file
        uploaded_sidecars.add_picture(edit, _folder_name(folder), name, file)
        given = [keyword_paths.typed_keyword(edit, keyword) for keyword in keywords]
        file_keywords.give(edit, {file: given}, Statement.Origin.PERSON)
        if file.photo and file.photo.state != Photo.State.LIVE:
            edit.touch([file.photo.pk], state=Photo.State.LIVE)
    return received


def receive_sidecar(
    library: Library, user: User, upload: "Upload[Any]", modified: float = 0, folder: str = ""
) -> list[File]:
    """Returns the uploads that it describes. Without any, it waits for its picture."""
    name = file_name(upload.name)
    try:
        content = uploaded_sidecars.checked_content(name, upload)
    except Refused as error:
        raise Refused(f"{name}: {error}") from error
    with editing(library, user) as edit:
        saved = plausible_time(modified)
        return uploaded_sidecars.add_sidecar(edit, _folder_name(folder), name, content, saved)


def file_name(given: str | None) -> str:
    return tidy(re.split(r"[/\\]", given or "")[-1])[-255:] or "photo"


def _folder_name(given: str) -> str:
    return tidy(given).strip("/")[-MAX_FOLDER:]


def plausible_time(modified: float) -> float:
    return modified if 0 < modified < time.time() else time.time()


def _head(upload: "Upload[Any]") -> bytes:
    upload.seek(0)
    return bytes(upload.read(HEAD_BYTES))


def is_media(upload: "Upload[Any]") -> bool:
    head = _head(upload)
    return bool(sniff(head) or sniff_video(head))


def is_sidecar(upload: "Upload[Any]") -> bool:
    return sidecars.is_sidecar(file_name(upload.name)) and not is_media(upload)


def check_size(upload: "Upload[Any]") -> None:
    if upload.size > (limit := MAX_VIDEO_BYTES if sniff_video(_head(upload)) else MAX_BYTES):
        raise TooLarge(f"{file_name(upload.name)}: The file is larger than {limit // 10**6:,} MB.")


@contextmanager
def stored(
    library: Library,
    user: User,
    upload: "Upload[Any]",
    sha256: str,
    modified: float,
    set_aside: str = "",
) -> Iterator[tuple[Edit, Received]]:
    """Keep one copy of these bytes, and stay in the edit that gives them their row.

    With a cause in `set_aside`, new bytes are kept but not read.
    """
    name = file_name(upload.name)
    same = library.files.filter(sha256=sha256).exclude(photo__state=Photo.State.REMOVED)
    earlier = same.filter(folder=None).first()
    if earlier and default_storage.exists(earlier.stored_as):
        stored_as = earlier.stored_as
    else:
        stored_as = stored_files.new_upload_name(library.pk, sha256, name)
        upload.seek(0)
        try:
            default_storage.save(stored_as, upload)
        except OSError as error:
            raise NotStored(f"{name}: The server could not store it: {error.strerror}.") from error

    with editing(library, user) as edit:
        imported = same.exclude(photo=None, state=File.State.READY).exclude(signature=SET_ASIDE)
        was_known = imported.exists()
        # A copy in one of the user's folders may go away, so an upload is kept beside it.
        file = same.filter(folder=None).first()
        if file is None:
            if earlier and earlier.stored_as == stored_as:
                raise NotStored(f"{name}: It was emptied from the trash just now. Send it again.")
            file = File(library=library, stored_as=stored_as, sha256=sha256, size=upload.size)
        elif file.stored_as != stored_as or file.missing:
            _keep_one_copy(edit, file, stored_as)
        if file.pk is None or file.signature == SET_ASIDE:
            file.name, file.modified = name, plausible_time(modified)
            file.state = File.State.SKIPPED if set_aside else File.State.PENDING
            file.problem, file.signature = set_aside, SET_ASIDE if set_aside else ""
            file.priority = Priority.UPLOADED
            file.save()
        yield edit, Received(file, was_known)


def _keep_one_copy(edit: Edit, file: File, stored_as: str) -> None:
    """The same bytes arrived twice at once, or the file's own copy was lost."""
    if default_storage.exists(file.stored_as):
        stored_files.discard({stored_as} - {file.stored_as})
        transaction.on_commit(stored_files.delete_some_leftovers)
    else:
        file.stored_as = stored_as
    file.missing = False
    file.save(update_fields=["stored_as", "missing"])
    photo_files.refresh_photos(edit, [file.photo_id] if file.photo_id else [])


class NotStored(Refused):
    """The fault is the server's, and the upload can be tried again."""


class TooLarge(Refused):
    pass
