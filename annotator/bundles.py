"""Other programs' libraries, which macOS shows as one file. Only their originals are photos."""

from fnmatch import fnmatchcase
from pathlib import Path

PHOTOS, PHOTOS_DATABASE = ".photoslibrary", "database/Photos.sqlite"
# By a bundle's ending, the folders in it that hold originals. Older Photos had "Masters".
ORIGINALS = {
    PHOTOS: ("originals", "masters"),
    ".photolibrary": ("masters", "originals"),
    ".migratedphotolibrary": ("masters", "originals"),
    ".aplibrary": ("masters",),
    ".migratedaplibrary": ("masters",),
    ".cocatalog": ("originals",),
    ".lrlibrary": ("*/originals",),
    ".lrdata": (),
    ".lrcat-data": (),
}
ENDINGS = tuple(ORIGINALS)
NO_ACCESS = (
    "Tagkin has no permission to read this Photos library. On a Mac, open System Settings, Privacy "
    "& Security, Full Disk Access, switch on the program that runs Tagkin, such as Terminal, and "
    "start that program again"
)
TOO_OLD = (
    "It is a library of iPhoto, of Aperture, or of Photos before macOS 10.15, whose database "
    "Tagkin does not read. For its keywords and albums, open a copy in a newer Photos first"
)


def bundle_of(path: str) -> str:
    """The bundle that the path is or lies in; empty if there is none."""
    parts = path.split("/")
    ends = (depth for depth, name in enumerate(parts, 1) if name.lower().endswith(ENDINGS))
    return "/".join(parts[: next(ends, 0)])


def is_photos_library(path: str) -> bool:
    return path.lower().endswith(PHOTOS)


def is_apples(path: str) -> bool:
    """Of Photos, iPhoto or Aperture."""
    return path.lower().endswith((PHOTOS, "photolibrary", "aplibrary"))


def why_unreadable(library: str) -> str:
    """Why the database of one of Apple's libraries cannot be read; empty if it can."""
    try:
        names = {entry.name for entry in Path(library).iterdir()}
        if is_photos_library(library) and Path(library, PHOTOS_DATABASE).exists():
            Path(library, PHOTOS_DATABASE).open("rb").close()
            return ""
    except PermissionError:
        return NO_ACCESS
    except OSError as error:
        return f"It cannot be read: {error.strerror}"
    # A newer library has a photos.db too, which only tells older programs to keep out.
    has_old_database = "originals" not in names and Path(library, "database/photos.db").exists()
    is_old = has_old_database or "Masters" in names or not is_photos_library(library)
    return TOO_OLD if is_old else f"It has no {PHOTOS_DATABASE}"


def holds_photos(folder: str) -> bool:
    """False for all of a bundle but its folders of originals."""
    bundle = bundle_of(folder)
    return not bundle or any(left <= 0 for left in _levels_to_originals(bundle, folder))


def is_entered(folder: str) -> bool:
    """Whether a walk goes into it: on the way to originals, or to notice that Photos has saved."""
    bundle = bundle_of(folder)
    is_database = is_photos_library(bundle) and folder == f"{bundle}/database"
    return not bundle or is_database or bool(_levels_to_originals(bundle, folder))


def _levels_to_originals(bundle: str, folder: str) -> list[int]:
    """For each folder of originals that this one leads to or lies in, how much deeper that is."""
    parts = folder[len(bundle) :].lower().split("/")[1:]
    patterns = (one.split("/") for one in ORIGINALS[f".{bundle.rpartition('.')[2].lower()}"])
    return [len(names) - len(parts) for names in patterns if all(map(fnmatchcase, parts, names))]
