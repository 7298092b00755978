"""Makes backups while the site runs: a complete one on request, and a small one each day."""

import io
import json
import tempfile
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from django.conf import settings
from django.core.files import File as Stored
from django.core.files.storage import FileSystemStorage, default_storage
from django.db.backends.base.base import BaseDatabaseWrapper as Database
from django.db.models import Count, QuerySet
from django.utils import timezone

from annotator import storage
from annotator.errors import Refused
from annotator.models import Job, Library, Photo
from annotator.models.paths import printable
from annotator.progress import Progress, no_progress
from annotator.queries.bulk import chunks
from annotator.services.backup import tables
from annotator.services.backup.archive import MANIFEST, Manifest, Writer
from annotator.services.backup.staging import applied_migrations
from annotator.services.editing import photos_phrase
from annotator.services.photos.pictures import rendition_name

DAILY = "backups"
PATTERN = "tagkin-*.tar"


@dataclass
class Saved:
    photos: int = 0
    # Uploads and models that the database names and storage lacks.
    missing: list[str] = field(default_factory=list)


def new_name() -> str:
    """These sort by age."""
    return PATTERN.replace("*", f"{timezone.now():%Y-%m-%d-%H%M%S}")


def back_up(
    destination: Path, library: Library | None, overwrite: bool, progress: Progress = no_progress
) -> Saved:
    """Everything but the originals in people's own folders. The file appears only once whole."""
    name = printable(str(destination))
    try:
        if destination.exists():
            if not destination.is_file() or not _is_backup(destination):
                raise Refused(f"{name} exists, and is not a Tagkin backup.")
            if not overwrite:
                raise Refused(f"{name} exists. Add --overwrite, or name a folder.")
        with storage.replacing(destination) as file:
            return write(file, library, complete=True, progress=progress)
    except OSError as error:
        raise Refused(f"{name} was not written: {error.strerror or error}.") from error


def _is_backup(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(MANIFEST)) in (MANIFEST.encode(), b"")


def write(file: IO[bytes], library: Library | None, complete: bool, progress: Progress) -> Saved:
    saved, library_id = Saved(), library.pk if library else None
    names = tables.ENTERED | (tables.COMPUTED if complete else {})
    with tempfile.TemporaryFile("w+", dir=settings.TAGKIN_HOME) as stored_names:
        with tables.snapshot() as database:
            libraries = (
                tables.rows_of("Library", library_id)
                .filter(deleted=False)
                .values_list("name", "id")
            )
            manifest = Manifest(
                created=timezone.now().isoformat(timespec="seconds"),
                migrations=applied_migrations(database),
                libraries=dict(tables.stream(database, libraries)),
                whole_server=library is None,
                complete=complete,
            )
            writer = Writer(file, manifest)
            for done, name in enumerate(names):
                for part in tables.read(database, name, library_id, complete):
                    progress(done / len(names), "Saving the database")
                    writer.add_part(part)
            states = _photos(library_id).values_list("library").annotate(Count("id"))
            saved.photos = sum(count for _, count in tables.stream(database, states))
            # Copying the files may take hours, for which the snapshot should not be held.
            for name in _stored_names(database, library_id) if complete else ():
                print(json.dumps(name), file=stored_names)
        stored_names.seek(0)
        saved.missing = _add_files(writer, map(json.loads, stored_names), progress)
    writer.finish()
    return saved


def _photos(library_id: int | None) -> QuerySet[Photo]:
    photos = tables.rows_of("Photo", library_id).filter(library__deleted=False)
    return photos.exclude(state=Photo.State.REMOVED)


def _stored_names(database: Database, library_id: int | None) -> Iterator[str]:
    uploads = tables.rows_of("File", library_id).filter(folder=None)
    for rows in (uploads, tables.rows_of("ModelVersion", library_id)):
        yield from (name for (name,) in tables.stream(database, rows.values_list("stored_as")))
    for key in tables.stream(database, _photos(library_id).values_list("library", "fingerprint")):
        yield rendition_name("thumbnails", *key)


def _add_files(writer: Writer, names: Iterable[str], progress: Progress) -> list[str]:
    missing = []
    # A bucket answers each request slowly, but many at once.
    with ThreadPoolExecutor(8) as pool:
        each = map if isinstance(default_storage, FileSystemStorage) else pool.map
        for done, chunk in enumerate(chunks(names, 200)):
            progress(1, f"Saving uploads and thumbnails: {200 * done:,} files")
            for name, thumbnail in zip(chunk, each(kept_thumbnail, chunk), strict=True):
                if thumbnail:
                    writer.add_file(name, io.BytesIO(thumbnail), len(thumbnail))
                elif not name.startswith(storage.DISPOSABLE):
                    try:
                        with default_storage.open(name) as content:
                            writer.add_file(name, content, content.size)
                    except FileNotFoundError:
                        missing.append(name)
    return missing


def kept_thumbnail(name: str) -> bytes:
    """Empty if it is gone, or the name is not a thumbnail's."""
    with suppress(FileNotFoundError):
        if name.startswith(storage.DISPOSABLE):
            return storage.read(name)
    return b""


def daily() -> list[str]:
    """The names in storage of the daily backups, newest first."""
    try:
        _, names = default_storage.listdir(DAILY)
    except FileNotFoundError:
        return []
    return sorted(
        (f"{DAILY}/{name}" for name in names if Path(name).match(f"daily-{PATTERN}")), reverse=True
    )


def run_job(job: Job, progress: Progress) -> str:
    name = f"{DAILY}/daily-{new_name()}"
    with tempfile.TemporaryFile(dir=settings.TAGKIN_HOME) as file:
        saved = write(file, None, complete=False, progress=progress)
        file.seek(0)
        default_storage.save(name, Stored(file, name))
    for old in daily()[max(settings.TAGKIN_DAILY_BACKUPS, 1) :]:
        default_storage.delete(old)
    job.result = {"stored_as": name}
    return f"Saved what people entered about {photos_phrase(saved.photos)} as {name}."
