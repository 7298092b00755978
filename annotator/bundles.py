"""Other programs' libraries, which macOS shows as one file. Only their originals are photos."""

from fnmatch import fnmatchcase

PHOTOS = ".photoslibrary"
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


def bundle_of(path: str) -> str:
    """The bundle that the path is or lies in; empty if there is none."""
    parts = path.split("/")
    ends = (depth for depth, name in enumerate(parts, 1) if name.lower().endswith(ENDINGS))
    return "/".join(parts[: next(ends, 0)])


def is_photos_library(path: str) -> bool:
    return path.lower().endswith(PHOTOS)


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
