"""What a WebDAV client does to its tree. Files enter the library from it, and never leave by it."""

import re
import time
from typing import IO, Any

from django.core.files import File as Upload
from django.db import transaction
from django.db.models import QuerySet, TextField, Value
from django.db.models.functions import Concat, Left, Substr
from django.db.models.lookups import Exact

from annotator.errors import Refused
from annotator.metadata import takeout
from annotator.metadata.sidecars import is_sidecar
from annotator.models import EmptiedPicture, File, Photo, SentFile, Sidecar, UploadName
from annotator.queries.sent_files import SentTree, split
from annotator.services import stored_files
from annotator.services.editing import editing
from annotator.services.ingest import uploaded_sidecars, uploads
from annotator.services.ingest.sidecar_files import SET_ASIDE
from annotator.services.ingest.walking import is_ignored

# What clients call a file until all of it has arrived.
TEMPORARY = re.compile(r"(\.(tmp|temp|part|partial|filepart|tacitpart|upload|uploading)|~)$", re.I)
UNFINISHED = "It was sent under a temporary name, and has not been given its own."
OF_ALBUM = "It is no picture, but may give the name of an album."
HIDDEN = "Hidden and system files are not imported."


def make_folder(tree: SentTree, path: str) -> None:
    with editing(tree.library, wake=False):
        _list(tree, path, is_folder=True, modified=time.time())


def put(tree: SentTree, path: str, content: IO[bytes], sha256: str, modified: float) -> SentFile:
    """Whatever cannot be imported is kept all the same, as the sender may delete its own copy."""
    folder, name = split(path)
    name = uploads.file_name(name)
    upload = Upload(content, name)
    upload.size = content.seek(0, 2)
    facts = {"size": upload.size, "sha256": sha256, "modified": modified}
    emptied = _was_emptied(tree, sha256)
    if emptied or not upload.size:
        with editing(tree.library, wake=False):
            return _list(tree, path, **facts, emptied=emptied)

    cause = _cause_in_name(path)
    uploads.check_size(upload)
    if not (cause or uploads.is_media(upload)):
        cause = uploads.NOT_MEDIA
        if is_sidecar(name):
            try:
                return _put_sidecar(tree, path, content, facts)
            except Refused as error:
                cause = str(error)
    with uploads.stored(tree.library, tree.user, upload, sha256, modified, cause) as (edit, kept):
        if not cause:
            uploaded_sidecars.add_picture(edit, folder, name, kept.file)
        return _list(tree, path, **facts)


def _was_emptied(tree: SentTree, sha256: str) -> bool:
    """Sending a picture by hand asks to have it back, but a sync is nobody's request."""
    same = {"library": tree.library, "sha256": sha256}
    files = File.objects.filter(**same).exclude(photo=None, folder__isnull=False)
    states = set(files.values_list("photo__state", flat=True))
    if states:
        return states == {Photo.State.REMOVED}
    return (
        SentFile.objects.filter(**same, emptied=True).exists()
        or EmptiedPicture.objects.filter(**same).exists()
    )


def _cause_in_name(path: str) -> str:
    """Why a file at this path is not imported, if so."""
    if TEMPORARY.search(path):
        return UNFINISHED
    return HIDDEN if any(map(is_ignored, path.strip("/").split("/"))) else ""


def _put_sidecar(tree: SentTree, path: str, content: IO[bytes], facts: dict[str, Any]) -> SentFile:
    folder, name = split(path)
    data = uploaded_sidecars.checked_content(name, content)
    if takeout.album_title(data) is not None:
        with editing(tree.library, tree.user) as edit:
            uploaded_sidecars.add_sidecar(edit, folder, name, data, facts["modified"])
        # No sidecar's row holds its bytes, so it is kept like any other file.
        raise Refused(OF_ALBUM)
    with editing(tree.library, tree.user) as edit:
        name = uploads.file_name(name)
        uploaded_sidecars.add_sidecar(edit, folder, name, data, facts["modified"])
        # The copy that was kept while it had a temporary name.
        draft = tree.uploads.filter(sha256=facts["sha256"], signature=SET_ASIDE)
        stored_files.discard(draft.values_list("stored_as", flat=True))
        if draft.delete()[0]:
            transaction.on_commit(stored_files.delete_some_leftovers)
        return _list(tree, path, **facts)


def _list(tree: SentTree, path: str, **facts: Any) -> SentFile:
    folder, name = split(path)
    tree.rows.filter(folder=folder, name=name).delete()
    return tree.rows.create(library=tree.library, user=tree.user, folder=folder, name=name, **facts)


def set_time(tree: SentTree, sent: SentFile, modified: float) -> None:
    with editing(tree.library):
        tree.rows.filter(pk=sent.pk).update(modified=modified)
        # Until it is read, this is the better guess at the date of a photo without one.
        unread = tree.uploads.filter(sha256=sent.sha256, photo=None, state=File.State.PENDING)
        for pk in unread.values_list("id", flat=True):
            uploaded_sidecars.read_again(pk, modified=uploads.plausible_time(modified))


def unlist(tree: SentTree, sent: SentFile) -> None:
    """The client no longer sees it. The library keeps it."""
    with editing(tree.library, wake=False):
        if sent.is_folder:
            _below(tree.rows, sent.path).delete()
        tree.rows.filter(pk=sent.pk).delete()


def copy(tree: SentTree, sent: SentFile, path: str) -> None:
    """A file, or a folder without what is in it. Under its new name a file may be importable."""
    if sent.is_folder:
        return make_folder(tree, path)
    picture = tree.uploads.filter(sha256=sent.sha256).exclude(signature=SET_ASIDE).first()
    if picture is None and (content := tree.open(sent)):
        with content:
            put(tree, path, content, sent.sha256, sent.modified)
        return None
    with editing(tree.library, tree.user) as edit:
        facts = {name: getattr(sent, name) for name in ("size", "sha256", "modified", "emptied")}
        _list(tree, path, **facts)
        if picture and not _cause_in_name(path) and tree.uploads.filter(pk=picture.pk).exists():
            folder, name = split(path)
            uploaded_sidecars.add_picture(edit, folder, uploads.file_name(name), picture)
    return None


def move(tree: SentTree, sent: SentFile, path: str) -> None:
    if sent.is_folder:
        _move_folder(tree, sent, path)
        return
    copy(tree, sent, path)
    old, new = uploads.file_name(sent.name), uploads.file_name(split(path)[1])
    with editing(tree.library):
        tree.rows.filter(pk=sent.pk).delete()
        if old != new and not _cause_in_name(path):
            renamed = tree.uploads.filter(sha256=sent.sha256, name=old)
            for pk in renamed.exclude(signature=SET_ASIDE).values_list("id", flat=True):
                uploaded_sidecars.read_again(pk, name=new)
        if is_sidecar(new) and not _cause_in_name(path):
            left = uploaded_sidecars.waiting(tree.library).filter(user=tree.user)
            left.filter(folder=sent.folder, name=old, sha256=sent.sha256).delete()


def _move_folder(tree: SentTree, sent: SentFile, path: str) -> None:
    moved = Concat(Value(path), Substr("folder", len(sent.path) + 1), output_field=TextField())
    with editing(tree.library, wake=False):
        for table in (SentFile, UploadName, Sidecar):
            rows = table._default_manager.filter(library=tree.library, user=tree.user)
            _below(rows, sent.path).update(folder=moved)
        folder, name = split(path)
        tree.rows.filter(pk=sent.pk).update(folder=folder, name=name)
    held = tree.uploads.filter(signature=SET_ASIDE, problem=HIDDEN).values("sha256")
    for inner in list(_below(tree.rows, path).filter(sha256__in=held)):
        if not _cause_in_name(inner.path):
            copy(tree, inner, inner.path)


def _below(rows: QuerySet[Any], path: str) -> QuerySet[Any]:
    """Not `startswith`, which ignores case on SQLite."""
    return rows.filter(Exact(Left("folder", len(path) + 1), f"{path}/"))
