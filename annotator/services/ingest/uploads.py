"""Photos that arrive through the browser or the API."""

import re
import time
from dataclasses import dataclass
from typing import Any

from django.contrib.auth.models import User
from django.core.files import File as Upload
from django.core.files.storage import default_storage
from django.db import transaction

from annotator.errors import Refused
from annotator.imaging.digests import sha256_of
from annotator.imaging.formats import HEAD_BYTES, MAX_BYTES, MAX_VIDEO_BYTES, sniff, sniff_video
from annotator.models import File, Library, Photo, Statement
from annotator.models.work import Priority
from annotator.services import stored_files
from annotator.services.editing import Edit, editing
from annotator.services.ingest import file_keywords, photo_files
from annotator.services.keywords import keyword_paths
from annotator.services.keywords.tagging import MAX_KEYWORDS
from annotator.wording import tidy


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
) -> Received:
    """Store one file safely and queue it. A refusal names the file and the cause.

    `modified` is the file's time on the sender's disk, a guess at the date of a photo without one.
    """
    name = tidy(re.split(r"[/\\]", upload.name or "")[-1])[-255:] or "photo"
    keywords = keywords or []
    if len(keywords) > MAX_KEYWORDS:
        raise Refused(f"Give at most {MAX_KEYWORDS} keywords at a time.")
    for keyword in keywords:
        keyword_paths.levels_of(keyword)
    if not upload.size:
        raise Refused(f"{name}: The file is empty.")
    upload.seek(0)
    head = upload.read(HEAD_BYTES)
    if upload.size > (limit := MAX_VIDEO_BYTES if sniff_video(head) else MAX_BYTES):
        raise Refused(f"{name}: The file is larger than {limit // 10**6:,} MB.")
    if not (sniff(head) or sniff_video(head)):
        raise Refused(f"{name}: The file is not a picture or video in a format that Tagkin reads.")
    sha256 = sha256_of(upload)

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
        was_known = same.exclude(photo=None, state=File.State.READY).exists()
        # A copy in one of the user's folders may go away, so an upload is kept beside it.
        file = same.filter(folder=None).first()
        if file is None:
            if earlier and earlier.stored_as == stored_as:
                raise NotStored(f"{name}: It was emptied from the trash just now. Send it again.")
            file = library.files.create(
                name=name,
                stored_as=stored_as,
                sha256=sha256,
                size=upload.size,
                modified=modified if 0 < modified < time.time() else time.time(),
                priority=Priority.UPLOADED,
            )
        elif file.stored_as != stored_as or file.missing:
            _keep_one_copy(edit, file, stored_as)
        given = [keyword_paths.typed_keyword(edit, keyword) for keyword in keywords]
        file_keywords.give(edit, {file: given}, Statement.Origin.PERSON)
        if file.photo and file.photo.state != Photo.State.LIVE:
            edit.touch([file.photo.pk], state=Photo.State.LIVE)
    return Received(file, was_known)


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
