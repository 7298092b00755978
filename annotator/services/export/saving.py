"""Puts an exported file in its place, without harm to what is there."""

import errno
import hashlib
import os
import shutil
import stat
from contextlib import suppress
from pathlib import Path
from typing import IO

from annotator.bundles import bundle_of
from annotator.errors import Refused
from annotator.models import File
from annotator.models.paths import printable
from annotator.services.export.destination import Destination, inside_bundle
from annotator.storage import replacing

READ_ONLY = (errno.EROFS, errno.EACCES, errno.EPERM)


def place_copy(
    destination: Destination, source: Path, path: Path, like: Path, owner: str = ""
) -> bool:
    """Whether it had to be written. `owner` says whose copy it is, where the path does not."""
    sha256 = sha256_of(source)
    if is_there(path):
        if (found := sha256_of(path)) == sha256:
            return False
        is_original = File.objects.filter(folder__path=str(path.parent), name=path.name)
        if not destination.is_own_copy(owner + found) or is_original.exists():
            raise Refused("Another file, or a copy that was edited, has this name.")
    destination.note_copy(owner + sha256)
    with source.open("rb") as content:
        save(path, content, like)
    return True


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def is_there(path: Path) -> bool:
    if path.is_symlink() or (path.exists() and not path.is_file()):
        raise Refused("A link or folder has this name, and is left alone.")
    return path.exists()


def save(path: Path, content: IO[bytes], like: Path) -> None:
    """A file keeps its permissions and owner; a new one is as open as `like`."""
    exists = path.exists()
    # A link in the destination may lead into one.
    if bundle := bundle_of(os.path.realpath(path)):
        raise Refused(f"{inside_bundle(bundle)}.")
    if exists and not path.stat().st_mode & stat.S_IWUSR:
        raise Refused("The file is write-protected.")
    with replacing(path, durable=exists) as draft:
        shutil.copyfileobj(content, draft)
        # Some file systems have neither, and only root can give a file away.
        with suppress(OSError):
            status = (path if exists else like).stat()
            os.fchmod(draft.fileno(), status.st_mode & 0o666 | stat.S_IWUSR)
            os.fchown(draft.fileno(), status.st_uid if os.geteuid() == 0 else -1, status.st_gid)


def problem_with(path: str, error: Exception) -> str:
    if not isinstance(error, OSError):
        return f"{printable(path)}: {error}"
    advice = " Export into another folder." if error.errno in READ_ONLY else ""
    return f"{printable(path)}: {error.strerror}.{advice}"
