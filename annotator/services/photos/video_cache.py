"""Converted segments of videos, on this machine's disk. Those played longest ago make room."""

from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django.core.files.base import ContentFile

from annotator import storage
from annotator.imaging import versions
from annotator.models import File, Photo
from annotator.services.photos.eviction import least_recently_used

# How many videos from a bucket are kept on this machine while they play.
LOCAL_COPIES = 4


def _folder() -> Path:
    return Path(settings.TAGKIN_HOME, "cache", "videos")


def name_of(photo: Photo, file: File, number: int) -> str:
    parts = (photo.library_id, photo.pk, file.sha256[:24], photo.turn, versions.CONVERSION_VERSION)
    return "-".join(map(str, (*parts, number)))


def upload_on_disk(file: File) -> Path:
    return storage.local_path(file.stored_as, f"playing-{file.pk % LOCAL_COPIES}")


def read(name: str) -> bytes | None:
    with suppress(OSError):
        return storage.AtomicFolderStorage(_folder()).use(name)
    return None


def write(name: str, data: bytes) -> None:
    cache = storage.AtomicFolderStorage(_folder())
    room = settings.TAGKIN_VIDEO_CACHE_MB * 10**6 - len(data)
    # A full disk is no reason not to play it.
    with suppress(OSError):
        for old in least_recently_used(cache.inventory(""), room):
            cache.delete(old)
        if room >= 0:
            cache.save(name, ContentFile(data))


def discard(library_id: int, photo_ids: Collection[int] | None = None) -> None:
    """Of these photos, or of the whole library."""
    for path in _folder().parent.glob("playing-*/[!.]*"):
        path.unlink(missing_ok=True)
    for path in _folder().glob(f"{library_id}-*"):
        if photo_ids is None or int(path.name.split("-")[1]) in photo_ids:
            path.unlink(missing_ok=True)
