"""Lists a tree of folders, without what is not the user's photos."""

import os
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fnmatch import fnmatchcase

from django.conf import settings
from django.core.files.storage import FileSystemStorage, default_storage

from annotator.models.paths import printable
from annotator.wording import fold

# Besides every name that starts with a dot.
SYSTEM_NAMES = frozenset(
    {
        *("@eadir", "@recycle", "#recycle", "#snapshot", "$recycle.bin", "__macosx"),
        *("lost+found", "system volume information", "thumbs.db", "ehthumbs.db", "desktop.ini"),
    }
)
# Lightroom's previews, and copies that Tagkin exported.
CACHE_SUFFIX, EXPORT_MARKER = ".lrdata", ".tagkin-export"
# Size in bytes and time of last change in nanoseconds, by file name.
Stats = dict[str, tuple[int, int]]


@dataclass(frozen=True)
class Listing:
    path: str
    files: Stats
    # Why it could not be listed, if so.
    problem: str = ""


def is_ignored(name: str) -> bool:
    return name[0] == "." or name.lower() in SYSTEM_NAMES


def is_excluded(relative: str, excludes: Sequence[str]) -> bool:
    """A pattern with a slash is a path from the top; one without is a name at any depth."""
    parts = fold(printable(relative)).split("/")
    paths = ["/".join(parts[: depth + 1]) for depth in range(len(parts))]
    for pattern in map(fold, excludes):
        wanted = pattern.strip("/")
        names = paths if "/" in pattern.rstrip("/") else parts
        if any(name == wanted or fnmatchcase(name, wanted) for name in names):
            return True
    return False


def list_folder(path: str) -> tuple[Listing, list[os.DirEntry[str]]]:
    """Its files, and its subfolders."""
    files: Stats = {}
    folders = []
    try:
        with os.scandir(path) as entries:
            for entry in entries:
                name = entry.name
                if is_ignored(name):
                    if name == EXPORT_MARKER:
                        return Listing(path, {}), []
                    continue
                try:
                    if entry.is_dir():
                        folders.append(entry)
                    else:
                        status = entry.stat()
                        files[name] = (status.st_size, status.st_mtime_ns)
                except OSError:
                    # A dangling or looping link, or a file that has just gone.
                    continue
    except OSError as error:
        return Listing(path, {}, error.strerror or "It cannot be read"), []
    return Listing(path, files), sorted(folders, key=lambda entry: entry.name)


def walk(root: str, excludes: Sequence[str] = ()) -> Iterator[Listing]:
    """Each folder once. Links are followed last, so that a folder goes by its real name."""
    seen = set()
    for own in own_folders():
        with suppress(OSError):
            seen.add(_identity(own))
    waiting = deque([root])
    while waiting:
        path = waiting.popleft()
        with suppress(OSError):
            if (identity := _identity(path)) in seen:
                continue
            seen.add(identity)
        listing, folders = list_folder(path)
        yield listing
        for entry in reversed(folders):
            relative = entry.path[len(root) :].lstrip("/")
            if entry.name.endswith(CACHE_SUFFIX) or (excludes and is_excluded(relative, excludes)):
                continue
            if not entry.is_symlink():
                waiting.appendleft(entry.path)
            elif not is_inside(root, os.path.realpath(entry.path)):
                waiting.append(entry.path)


def own_folders() -> list[str]:
    """Where Tagkin keeps its data, thumbnails included. These may lie inside a photo folder."""
    in_folder = isinstance(default_storage, FileSystemStorage)
    return [str(settings.TAGKIN_HOME), *([default_storage.path("")] if in_folder else [])]


def is_inside(path: str, folder: str) -> bool:
    return (path + "/").startswith(folder.rstrip("/") + "/")


def _identity(path: str) -> tuple[int, int]:
    status = os.stat(path)  # noqa: PTH116
    return status.st_dev, status.st_ino
