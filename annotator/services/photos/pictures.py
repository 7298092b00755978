"""A photo's bytes: the original, and the thumbnail and preview that are made from it."""

from collections.abc import Callable
from contextlib import suppress
from typing import IO

from django.core.files.storage import default_storage

from annotator import storage
from annotator.errors import Refused
from annotator.imaging.errors import Unreadable
from annotator.imaging.formats import MAX_BYTES
from annotator.imaging.renditions import THUMBNAIL_VERSION, preview, thumbnail_of
from annotator.imaging.sandbox import isolated
from annotator.models import File, Library, Photo
from annotator.queries.access import photos_of
from annotator.queries.photos import files_of

RECIPES: dict[str, Callable[[bytes], bytes]] = {"thumbnails": thumbnail_of, "previews": preview}


class Offline(Refused):
    """No original of the photo can be read just now."""


def rendition_name(recipe: str, library_id: int, fingerprint: str) -> str:
    return f"{recipe}/{THUMBNAIL_VERSION}/{library_id}/{fingerprint[:2]}/{fingerprint}.jpg"


def open_original(file: File) -> IO[bytes]:
    """Raises OSError when it is not there."""
    if file.folder_id is None:
        return default_storage.open(file.stored_as)
    return open(file.path, "rb")  # noqa: PTH123


def original_bytes(photo: Photo) -> bytes:
    """Of the first of its files that can be read."""
    for file in files_of([photo.pk])[photo.pk]:
        with suppress(OSError), open_original(file) as original:
            return original.read(MAX_BYTES + 1)
    raise Offline(f"The original of {photo.name} is offline.")


def thumbnail_bytes(photo: Photo) -> bytes:
    """A JPEG without metadata. Raises Offline if it was lost and cannot be made again."""
    return _rendition("thumbnails", photo)


def preview_bytes(photo: Photo) -> bytes:
    """A screen-sized JPEG without metadata, made on first use. Raises Offline."""
    return _rendition("previews", photo)


def _rendition(recipe: str, photo: Photo) -> bytes:
    name = rendition_name(recipe, photo.library_id, photo.fingerprint)
    # A power cut can leave an empty one.
    with suppress(FileNotFoundError):
        if kept := storage.read(name):
            return kept
    try:
        made: bytes = isolated(RECIPES[recipe], original_bytes(photo))
    except Unreadable as error:
        raise Offline(f"{photo.name}: {error}") from error
    # A full disk is no reason not to show it.
    with suppress(OSError):
        storage.write(name, made)
    return made


def discard_renditions(library: Library, fingerprint: str) -> None:
    """Unless another photo has the same pixels."""
    if photos_of(library).filter(fingerprint=fingerprint).exists():
        return
    for recipe in RECIPES:
        default_storage.delete(rendition_name(recipe, library.pk, fingerprint))
