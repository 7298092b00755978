"""Stored files: uploads, thumbnails, models and indexes, in a folder or a bucket."""

import os
import shutil
import tempfile
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, NamedTuple

from django.conf import settings
from django.core.files.base import ContentFile, File
from django.core.files.storage import FileSystemStorage, default_storage

# These are made again when lost, so writing them need not wait for the disk.
DISPOSABLE = ("thumbnails/", "previews/", "queries/")
SCRATCH, ABANDONED_SECONDS = "scratch", 6 * 3600


@contextmanager
def replacing(path: Path, durable: bool = True) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` only once it is whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    handle, draft = tempfile.mkstemp(dir=path.parent, prefix=".tagkin-")
    try:
        with os.fdopen(handle, "wb") as file:
            yield file
            file.flush()
            if durable:
                os.fsync(handle)
        Path(draft).replace(path)
        if durable:
            _sync_folder(path.parent)
    finally:
        Path(draft).unlink(missing_ok=True)


def _sync_folder(folder: Path) -> None:
    """A power cut could otherwise forget the new name. Not every file system can do this."""
    with suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


class Stored(NamedTuple):
    # When it was last written or used, in seconds from 1970.
    used: float
    size: int
    name: str


class AtomicFolderStorage(FileSystemStorage):
    """Overwrites as a bucket does: a reader, or a crash, never meets half a file."""

    def get_available_name(self, name: str, max_length: int | None = None) -> str:
        return name

    def _save(self, name: str, content: "File[Any]") -> str:
        with replacing(Path(self.path(name)), durable=not name.startswith(DISPOSABLE)) as file:
            file.writelines(content.chunks())
        return name

    def use(self, name: str) -> bytes:
        """Read a file of a cache, and note that it was used."""
        # Storage that cannot be written to can still be read.
        with suppress(OSError):
            os.utime(self.path(name))
        return Path(self.path(name)).read_bytes()

    def inventory(self, folder: str) -> Iterator[Stored]:
        """Every file below it, without those that are still being written."""
        for parent, _, names in os.walk(self.path(folder)):
            relative = Path(parent).relative_to(self.location)
            for name in (name for name in names if not name.startswith(".")):
                with suppress(FileNotFoundError):
                    status = Path(parent, name).stat()
                    yield Stored(status.st_mtime, status.st_size, str(relative / name))


def write(name: str, data: bytes) -> None:
    default_storage.save(name, ContentFile(data))


def read(name: str) -> bytes:
    with default_storage.open(name) as file:
        return bytes(file.read())


def local_path(name: str, cache_key: str) -> Path:
    """An immutable stored file on this machine. A newer one evicts others of its `cache_key`."""
    if isinstance(default_storage, FileSystemStorage):
        return Path(default_storage.path(name))
    path: Path = settings.TAGKIN_HOME / "cache" / cache_key / Path(name).name
    if not path.exists():
        for outdated in path.parent.glob("[!.]*"):
            outdated.unlink(missing_ok=True)
        with default_storage.open(name) as source, replacing(path) as copy:
            shutil.copyfileobj(source, copy)
    return path


@contextmanager
def scratch_path() -> Iterator[Path]:
    """Where to keep a large file for a while. The system's own folder may be in memory."""
    folder: Path = settings.TAGKIN_HOME / SCRATCH
    folder.mkdir(exist_ok=True)
    path = folder / uuid.uuid4().hex
    try:
        yield path
    finally:
        path.unlink(missing_ok=True)


def discard_old_scratch() -> None:
    """What processes that were killed left behind."""
    for path in (settings.TAGKIN_HOME / SCRATCH).glob("*"):
        with suppress(FileNotFoundError):
            if time.time() - path.stat().st_mtime > ABANDONED_SECONDS:
                path.unlink()


@contextmanager
def spooled(stream: "IO[bytes] | File[Any]") -> Iterator[Path]:
    """A stream as a file, for a decoder in another process."""
    with scratch_path() as path:
        with path.open("wb") as copy:
            shutil.copyfileobj(stream, copy)
        yield path


@contextmanager
def on_disk(name: str) -> Iterator[Path]:
    """A stored file, or a passing copy of one in a bucket."""
    if isinstance(default_storage, FileSystemStorage):
        yield Path(default_storage.path(name))
    else:
        with default_storage.open(name) as stored, spooled(stored) as path:
            yield path


def address(name: str) -> str:
    if isinstance(default_storage, FileSystemStorage):
        return default_storage.path(name)
    bucket = settings.STORAGES["default"]["OPTIONS"]
    return "s3://" + "/".join(filter(None, (bucket["bucket_name"], bucket["location"], name)))
