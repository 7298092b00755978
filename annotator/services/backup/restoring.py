"""Puts a backup back, on either database. If anything fails, the database is as it was."""

import tempfile
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from django.conf import settings
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.core.files import File as Stored
from django.core.files.storage import default_storage
from django.db import DataError, IntegrityError, connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotator import storage
from annotator.errors import Refused
from annotator.models import File, IndexSnapshot, Library, ModelVersion, Worker
from annotator.models.paths import printable
from annotator.progress import Progress, no_progress
from annotator.services import purging, stored_files
from annotator.services.backup import repairing, saving, staging, tables
from annotator.services.backup.archive import Manifest, Part, Reader
from annotator.services.backup.reclaiming import Reclaimed, Reclaiming, unused_library_id
from annotator.services.backup.renumbering import Renumbering, is_in_folder_of, moved
from annotator.services.backup.revocations import Revocations
from annotator.services.photos.pictures import rendition_folders
from annotator.services.work.claims import free_dead_workers
from annotator.wording import tidy

STORED_KINDS = ("uploads/", "models/", "thumbnails/")


@contextmanager
def located(source: str) -> Iterator[Path]:
    """A backup, the newest in a folder, or a daily one by its name in storage."""
    path = Path(source).expanduser()
    if path.is_dir():
        found = sorted(
            path.glob(f"*{saving.PATTERN}"), key=lambda one: one.name.split("tagkin-")[-1]
        )
        if not found:
            raise Refused(f"There is no backup in {printable(source)}.")
        yield found[-1]
    elif not path.exists() and source in saving.daily():
        with tempfile.NamedTemporaryFile(dir=settings.TAGKIN_HOME, prefix=".restore-") as copy:
            with default_storage.open(source) as stored:
                copy.writelines(stored.chunks())
            copy.flush()
            yield Path(copy.name)
    elif path.exists():
        yield path
    else:
        daily = ", ".join(saving.daily()) or "none"
        raise Refused(f"There is no {printable(source)}. The daily backups are: {daily}.")


def restore(
    path: Path, name: str | None = None, overwrite: bool = False, progress: Progress = no_progress
) -> tuple[Manifest, dict[Library, Reclaimed]]:
    """A backup of a server replaces the server; one library leaves the others alone."""
    progress(0, "Checking the backup")
    backup = Reader(path)
    manifest = backup.manifest
    if name is None and not manifest.whole_server:
        (name,) = manifest.libraries
    name = name if name is None else tidy(name)
    if name is not None and name not in manifest.libraries:
        raise Refused(f'The backup has no library "{name}", only: {", ".join(manifest.libraries)}.')
    _check_allowed(name, overwrite)
    old_id = None if name is None else manifest.libraries[name]

    try:
        # Or uploads that wait to be deleted would be taken in.
        purging.purge()
        uploads = Reclaiming()
        with ExitStack() as on_failure:
            on_failure.callback(uploads.give_up)
            with staging.current_parts(backup, old_id) as parts, transaction.atomic():
                restored = _load(backup, parts, name, uploads, progress)
            on_failure.pop_all()
    except (IntegrityError, DataError) as error:
        raise Refused(
            f"The backup does not fit this database, which is as it was: {error}"
        ) from error
    except OSError as error:
        raise Refused(f"Restoring failed, and the database is as it was: {error}.") from error
    # A worker deletes whatever storage refuses just now.
    with suppress(OSError):
        stored_files.delete_leftovers()
    return manifest, restored


def _load(
    backup: Reader, parts: Iterator[Part], name: str | None, uploads: Reclaiming, progress: Progress
) -> dict[Library, Reclaimed]:
    revocations = Revocations()
    replaced = list(_replaced(name).values_list("id", flat=True))
    _make_room(name, replaced)
    old_id = new_id = None
    if name is not None:
        old_id = backup.manifest.libraries[name]
        new_id = replaced[0] if replaced and replaced[0] in uploads.holdings else _free_id(old_id)
        parts = Renumbering(new_id).applied(parts)
    progress(0.1, "Restoring the database")
    tables.insert(parts)
    connection.check_constraints()
    tables.advance_sequences()
    revocations.apply()
    # Their names depend on their contents, so they replace nothing that is different.
    _restore_files(backup, old_id, new_id, progress)
    progress(0.9, "Looking for newer uploads")
    libraries = Library.objects.all() if new_id is None else Library.objects.filter(pk=new_id)
    libraries.update(incarnation=uuid.uuid4())
    erased = set(uploads.holdings if name is None else replaced)
    restored = uploads.settle({library: old_id or library.pk for library in libraries}, erased)
    tables.advance_sequences()
    for library in restored:
        library.sources.update(next_scan=timezone.now())
        repairing.queue_missing(library)
    for pk in set(replaced) - {library.pk for library in restored}:
        for folder in rendition_folders(pk):
            stored_files.discard(stored_files.names_under(folder))
    return restored


def _replaced(name: str | None) -> QuerySet[Library]:
    return Library.objects.all() if name is None else Library.objects.filter(name=name)


def _check_allowed(name: str | None, overwrite: bool) -> None:
    free_dead_workers()
    if Worker.objects.exists():
        raise Refused("Tagkin is running. Stop `serve` and every `worker`, then restore.")
    held = [
        f'the library "{library}"'
        for library in _replaced(name)
        if library.slots_used
        or any(rows.exists() for rows in (library.files, library.keywords, library.albums))
    ]
    if name is None and User.objects.exists():
        held.append("the accounts")
    if held and not overwrite:
        raise Refused(f"Restoring would replace {' and '.join(held)}. Add --overwrite to do so.")


def _make_room(name: str | None, replaced: list[int]) -> None:
    for table in (IndexSnapshot, ModelVersion):
        rows = table.objects.filter(library__in=replaced)
        stored_files.discard(rows.values_list("stored_as", flat=True))
    if name is None:
        tables.erase(None)
        # An id in a session may be someone else's now.
        Session.objects.all().delete()
    elif replaced:
        tables.erase(replaced[0])


def _free_id(wanted: int) -> int:
    return unused_library_id() if Library.objects.filter(pk=wanted).exists() else wanted


def _restore_files(
    backup: Reader, old_id: int | None, new_id: int | None, progress: Progress
) -> None:
    # By their rows: the first release's restore could leave them in another library's folder.
    rows = File.objects.filter(library=new_id, folder=None)
    uploads = set(rows.values_list("stored_as", flat=True))
    for done, (name, content) in enumerate(backup.files()):
        progress(0.5, f"Restoring uploads and thumbnails: {done:,} files")
        if not name.startswith(STORED_KINDS) or ".." in name.split("/"):
            raise Refused(f"The backup holds a file that does not belong in it: {printable(name)}.")
        if old_id is not None and new_id is not None:
            is_derived = not name.startswith(stored_files.UPLOADS) and is_in_folder_of(name, old_id)
            name = moved(name, new_id)
            if not (is_derived or name in uploads):
                continue
        if name.startswith(storage.DISPOSABLE):
            if (thumbnail := content.read()) != saving.kept_thumbnail(name):
                storage.write(name, thumbnail)
        else:
            default_storage.save(name, Stored(content, name))
