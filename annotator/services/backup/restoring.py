"""Puts a backup back, on either database. If anything fails, the database is as it was."""

import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.core.files import File as Stored
from django.core.files.storage import default_storage
from django.db import DataError, IntegrityError, connection, transaction
from django.db.models import Max
from django.utils import timezone

from annotator import storage
from annotator.errors import Refused
from annotator.models import IndexSnapshot, Library, Worker
from annotator.models.paths import printable
from annotator.progress import Progress, no_progress
from annotator.services.backup import repairing, saving, staging, tables
from annotator.services.backup.archive import Manifest, Reader
from annotator.services.backup.renumbering import Renumbering, moved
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
) -> tuple[Manifest, list[Library]]:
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
        with staging.current_parts(backup, old_id) as parts, transaction.atomic():
            indexes = _make_room(name)
            new_id = None if old_id is None else _free_id(old_id)
            if old_id is not None and new_id is not None:
                parts = Renumbering(old_id, new_id, manifest.complete).applied(parts)
            progress(0.1, "Restoring the database")
            tables.insert(parts)
            connection.check_constraints()
            tables.advance_sequences()
            # Their names depend on their contents, so they replace nothing that is different.
            _restore_files(backup, old_id, new_id, progress)
            restored = tables.rows_of("Library", new_id).order_by("id")
            for library in restored:
                library.incarnation = uuid.uuid4()
                library.save(update_fields=["incarnation"])
                library.sources.update(next_scan=timezone.now())
                repairing.queue_missing(library)
    except (IntegrityError, DataError) as error:
        raise Refused(
            f"The backup does not fit this database, which is as it was: {error}"
        ) from error
    except OSError as error:
        raise Refused(f"Restoring failed, and the database is as it was: {error}.") from error
    for index in indexes:
        default_storage.delete(index)
    return manifest, list(restored)


def _check_allowed(name: str | None, overwrite: bool) -> None:
    free_dead_workers()
    if Worker.objects.exists():
        raise Refused("Tagkin is running. Stop `serve` and every `worker`, then restore.")
    replaced = Library.objects.all() if name is None else Library.objects.filter(name=name)
    held = [
        f'the library "{library}"'
        for library in replaced
        if library.slots_used
        or any(rows.exists() for rows in (library.files, library.keywords, library.albums))
    ]
    if name is None and User.objects.exists():
        held.append("the accounts")
    if held and not overwrite:
        raise Refused(f"Restoring would replace {' and '.join(held)}. Add --overwrite to do so.")


def _make_room(name: str | None) -> list[str]:
    """Returns the stored indexes that are no longer of use."""
    library = None if name is None else Library.objects.filter(name=name).first()
    if name is not None and library is None:
        return []
    snapshots = library.snapshots.all() if library else IndexSnapshot.objects.all()
    indexes = list(snapshots.values_list("stored_as", flat=True))
    tables.erase(library.pk if library else None)
    if library is None:
        # An id in a session may be someone else's now.
        Session.objects.all().delete()
    return indexes


def _free_id(wanted: int) -> int:
    if not Library.objects.filter(pk=wanted).exists():
        return wanted
    return int(Library.objects.aggregate(last=Max("id"))["last"]) + 1


def _restore_files(
    backup: Reader, old_id: int | None, new_id: int | None, progress: Progress
) -> None:
    for done, (name, content) in enumerate(backup.files()):
        progress(0.5, f"Restoring uploads and thumbnails: {done:,} files")
        if not name.startswith(STORED_KINDS) or ".." in name.split("/"):
            raise Refused(f"The backup holds a file that does not belong in it: {printable(name)}.")
        if old_id is not None and new_id is not None:
            if moved(name, old_id, 0) == name:
                continue
            name = moved(name, old_id, new_id)
        if name.startswith(storage.DISPOSABLE):
            if (thumbnail := content.read()) != saving.kept_thumbnail(name):
                storage.write(name, thumbnail)
        else:
            default_storage.save(name, Stored(content, name))
