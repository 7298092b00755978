"""Lists a tree of folders, without what is not the user's photos."""

import os
import re
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import PurePath

from django.conf import settings
from django.core.files.storage import FileSystemStorage, default_storage

from annotator import bundles
from annotator.models.paths import printable
from annotator.wording import fold

# Besides every name that starts with a dot.
SYSTEM_NAMES = frozenset(
    {
        *("@eadir", "@recycle", "#recycle", "#snapshot", "$recycle.bin", "__macosx"),
        *("lost+found", "system volume information", "thumbs.db", "ehthumbs.db", "desktop.ini"),
    }
)
# The catalogues of Lightroom and digiKam, which change all the time while those are open.
CATALOGUE = re.compile(
    r"(.*\.lrcat|(digikam4|thumbnails-digikam|recognition|similarity)\.db)"
    r"(-wal|-shm|-journal|\.lock|\.zip)?",
    re.I | re.S,
)
# In a folder of copies that Tagkin exported.
EXPORT_MARKER = ".tagkin-export"
# Size in bytes and time of last change in nanoseconds, by file name.
Stats = dict[str, tuple[int, int]]


@dataclass(frozen=True)
class Listing:
    path: str
    files: Stats
    # Why it could not be listed, if so.
    problem: str = ""
    # The real path of the bundle that a walk found it in, if any.
    bundle: str = ""


def is_ignored(name: str) -> bool:
    lower = name.lower()
    is_catalogue = (".db" in lower or ".lrcat" in lower) and CATALOGUE.fullmatch(name)
    return name[0] == "." or lower in SYSTEM_NAMES or bool(is_catalogue)


def is_excluded(relative: str, excludes: Sequence[str]) -> bool:
    """A pattern with a slash is a path from the top; one without is a name at any depth.

    Within a path, `**` stands for any number of folders, or none.
    """
    if not relative:
        return False
    parts = fold(printable(relative)).split("/")
    paths = ["/".join(parts[: depth + 1]) for depth in range(len(parts))]
    for pattern in map(fold, excludes):
        wanted = pattern.strip("/")
        if "/" not in pattern.rstrip("/"):
            found = _starts_with(parts, ["**", wanted])
        else:
            # In a whole path, * spans slashes too.
            found = _starts_with(parts, wanted.split("/")) or any(
                fnmatchcase(path, wanted) for path in paths
            )
        if found:
            return True
    return False


def _starts_with(parts: list[str], wanted: list[str]) -> bool:
    depths = {0}
    for name in wanted:
        if name == "**":
            depths = set(range(min(depths, default=len(parts)), len(parts)))
        else:
            # A name such as "Trip [2019]" is meant as it stands.
            depths = {
                depth + 1
                for depth in depths
                if depth < len(parts) and (parts[depth] == name or fnmatchcase(parts[depth], name))
            }
    return bool(depths)


def list_folder(path: str, with_files: bool = True) -> tuple[Listing, list[os.DirEntry[str]]]:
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
                    elif with_files:
                        status = entry.stat()
                        files[name] = (status.st_size, status.st_mtime_ns)
                except OSError:
                    # A dangling or looping link, or a file that has just gone.
                    continue
    except OSError as error:
        is_barred = isinstance(error, PermissionError) and bundles.is_photos_library(path)
        cause = bundles.NO_ACCESS if is_barred else error.strerror
        return Listing(path, {}, cause or "It cannot be read"), []
    return Listing(path, files), sorted(folders, key=lambda entry: entry.name)


def walk(
    root: str,
    excludes: Sequence[str] = (),
    lister: Callable[[str], tuple[Listing, list[os.DirEntry[str]]]] = list_folder,
) -> Iterator[Listing]:
    """Each folder once. Links are followed last, so that a folder goes by its real name."""
    seen = set()
    for own in own_folders():
        with suppress(OSError):
            seen.add(_identity(own))
    # Each with its real path, since a link may lead into a bundle.
    waiting = deque([(root, root)])
    while waiting:
        path, real = waiting.popleft()
        with suppress(OSError):
            if (identity := _identity(path)) in seen:
                continue
            seen.add(identity)
        listing, folders = lister(path)
        if bundle := bundles.bundle_of(real):
            files = listing.files if bundles.holds_photos(real) else {}
            listing = Listing(path, files, listing.problem, bundle)
        yield listing
        for entry in reversed(folders):
            relative = entry.path[len(root) :].lstrip("/")
            is_link = entry.is_symlink()
            target = os.path.realpath(entry.path) if is_link else f"{real}/{entry.name}"
            if not bundles.is_entered(target) or (excludes and is_excluded(relative, excludes)):
                continue
            if not is_link:
                waiting.appendleft((entry.path, target))
            elif not _leads_astray(target, root, excludes):
                waiting.append((entry.path, target))


def walk_to(folders: Collection[str], root: str, excludes: Sequence[str]) -> Iterator[Listing]:
    """Those of the folders that `walk` comes to. No other file is looked at."""
    on_the_way = folders_above(folders) | set(folders)

    def lister(path: str) -> tuple[Listing, list[os.DirEntry[str]]]:
        listing, inner = list_folder(path, with_files=path in folders)
        return listing, [entry for entry in inner if entry.path in on_the_way]

    return (listing for listing in walk(root, excludes, lister) if listing.path in folders)


def folders_above(paths: Iterable[str]) -> set[str]:
    return {str(above) for path in paths for above in PurePath(path).parents}


def _leads_astray(target: str, root: str, excludes: Sequence[str]) -> bool:
    """Whether a link leads above the root, or into a folder that is excluded."""
    if is_inside(root, target):
        return True
    return is_inside(target, root) and is_excluded(target[len(root) :].lstrip("/"), excludes)


def why_passed_over(path: str, root: str, excludes: Sequence[str]) -> str:
    """Why a walk from the root never comes to this folder below it; empty if it does."""
    relative = path[len(root) :].lstrip("/")
    for pattern in excludes:
        if is_excluded(relative, [pattern]):
            return f'leaves out "{pattern}"'
    if any(is_ignored(name) for name in relative.split("/") if name):
        return "leaves out hidden and system folders"
    return "" if bundles.is_entered(path) else "leaves out other programs' previews"


def own_folders() -> list[str]:
    """Where Tagkin keeps its data, thumbnails included. These may lie inside a photo folder."""
    in_folder = isinstance(default_storage, FileSystemStorage)
    return [str(settings.TAGKIN_HOME), *([default_storage.path("")] if in_folder else [])]


def is_inside(path: str, folder: str) -> bool:
    return (path + "/").startswith(folder.rstrip("/") + "/")


def _identity(path: str) -> tuple[int, int]:
    status = os.stat(path)  # noqa: PTH116
    return status.st_dev, status.st_ino
