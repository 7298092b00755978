"""A photo's bytes: the original, and the thumbnail and preview that are made from it."""

import threading
from collections.abc import Callable, Collection
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path
from typing import IO, TypeVar
from weakref import WeakValueDictionary

from django.core.files.storage import default_storage

from annotator import storage
from annotator.errors import Refused
from annotator.imaging import versions
from annotator.imaging.errors import Unreadable
from annotator.imaging.renditions import preview, thumbnail_of, turned_jpeg
from annotator.imaging.sandbox import isolated
from annotator.models import File, Library, Photo
from annotator.queries.access import photos_of
from annotator.queries.photos import files_of
from annotator.services.photos import preview_cache

Made = TypeVar("Made")
RECIPES: dict[str, Callable[[Path], bytes]] = {"thumbnails": thumbnail_of, "previews": preview}


class Offline(Refused):
    """No original of the photo can be read just now."""


def rendition_name(recipe: str, library_id: int, fingerprint: str) -> str:
    return rendition_names(recipe, library_id, fingerprint)[0]


def rendition_names(recipe: str, library_id: int, fingerprint: str) -> list[str]:
    """Today's, and then those that earlier releases gave it."""
    return [
        f"{recipe}/{version}/{library_id}/{fingerprint[:2]}/{fingerprint}.jpg"
        for version in range(versions.THUMBNAIL_VERSION, 0, -1)
    ]


def open_original(file: File) -> IO[bytes]:
    """Raises OSError when it is not there."""
    if file.folder_id is None:
        return default_storage.open(file.stored_as)
    return open(file.path, "rb")  # noqa: PTH123


def original_path(file: File) -> AbstractContextManager[Path]:
    return (
        storage.on_disk(file.stored_as) if file.folder_id is None else nullcontext(Path(file.path))
    )


def original_of(photo: Photo) -> File:
    """The first of its files that is there, and has not been replaced since. Raises Offline."""
    for file in files_of([photo.pk])[photo.pk]:
        if not file.missing and file.is_as_read():
            return file
    raise Offline(f"The original of {photo.name} is offline.")


def is_at_hand(photo: Photo) -> bool:
    with suppress(Offline):
        return bool(original_of(photo))
    return False


def can_be_rendered(photo: Photo, file: File) -> bool:
    # A Live Photo's video does not start with its still, and a changed file may be another picture.
    return (photo.is_video or not file.is_video) and file.is_as_read()


def rendered(photo: Photo, recipe: Callable[[Path], Made]) -> Made:
    """What the recipe makes of the first of its files that is there. Raises Offline."""
    for file in files_of([photo.pk])[photo.pk]:
        if not can_be_rendered(photo, file):
            continue
        try:
            with suppress(OSError), original_path(file) as path:
                return isolated(recipe, path)
        except Unreadable as error:
            raise Offline(f"{photo.name}: {error}") from error
    raise Offline(f"The original of {photo.name} is offline.")


def thumbnail_bytes(photo: Photo) -> bytes:
    """A JPEG without metadata. Raises Offline if it was lost and cannot be made again."""
    return turned_jpeg(_rendition("thumbnails", photo), photo.turn)


def preview_bytes(photo: Photo, keep: bool = True) -> bytes:
    """A screen-sized JPEG without metadata, made on first use. Raises Offline."""
    return turned_jpeg(_rendition("previews", photo, keep), photo.turn)


_making: WeakValueDictionary[tuple[str, str], threading.Semaphore] = WeakValueDictionary()


def _rendition(recipe: str, photo: Photo, keep: bool = True) -> bytes:
    """Of several requests for one that is not there yet, the first makes it and the others wait."""
    with _making.setdefault((recipe, photo.fingerprint), threading.Semaphore()):
        return _read_or_make(recipe, photo, keep)


def _read_or_make(recipe: str, photo: Photo, keep: bool) -> bytes:
    name, *outdated = rendition_names(recipe, photo.library_id, photo.fingerprint)
    cache = preview_cache if recipe == preview_cache.FOLDER and keep else storage
    # A power cut can leave an empty one.
    with suppress(FileNotFoundError):
        if kept := cache.read(name):
            return bytes(kept)
    try:
        made = rendered(photo, RECIPES[recipe])
    except Offline:
        for older in outdated:
            with suppress(FileNotFoundError):
                return storage.read(older)
        raise
    if not keep:
        return made
    # A full disk is no reason not to show it.
    with suppress(OSError):
        cache.write(name, made)
        for older in outdated:
            default_storage.delete(older)
    return made


def unused_renditions(library: Library, fingerprints: Collection[str]) -> list[str]:
    """The names of these pixels' thumbnails and previews, unless a photo still shows them."""
    shown = photos_of(library).filter(fingerprint__in=fingerprints)
    return [
        name
        for fingerprint in set(fingerprints) - set(shown.values_list("fingerprint", flat=True))
        for recipe in RECIPES
        for name in rendition_names(recipe, library.pk, fingerprint)
    ]


def discard_renditions(library: Library, fingerprint: str) -> None:
    for name in unused_renditions(library, [fingerprint]):
        default_storage.delete(name)


def rendition_folders(library_id: int) -> list[str]:
    versions_so_far = range(1, versions.THUMBNAIL_VERSION + 1)
    return [f"{recipe}/{version}/{library_id}" for recipe in RECIPES for version in versions_so_far]
