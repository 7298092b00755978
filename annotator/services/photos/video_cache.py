"""Converted segments of videos, on this machine's disk. Those played longest ago make room."""

import os
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from django.conf import settings

from annotator import storage
from annotator.imaging import versions
from annotator.models import File, Photo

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
        os.utime(_folder() / name)
        return (_folder() / name).read_bytes()
    return None


def write(name: str, data: bytes) -> None:
    # A full disk is no reason not to play it.
    with suppress(OSError):
        if _make_room(len(data)):
            with storage.replacing(_folder() / name) as file:
                file.write(data)


def _make_room(needed: int) -> bool:
    kept = []
    for path in _folder().glob("[!.]*"):
        with suppress(FileNotFoundError):
            status = path.stat()
            kept.append((status.st_mtime_ns, status.st_size, path))
    room: int = settings.TAGKIN_VIDEO_CACHE_MB * 10**6 - needed
    for _, size, path in sorted(kept, reverse=True):
        if (room := room - size) < 0:
            path.unlink(missing_ok=True)
    return bool(needed <= settings.TAGKIN_VIDEO_CACHE_MB * 10**6)


def discard(library_id: int, photo_ids: Collection[int] | None = None) -> None:
    """Of these photos, or of the whole library."""
    for path in _folder().parent.glob("playing-*/[!.]*"):
        path.unlink(missing_ok=True)
    for path in _folder().glob(f"{library_id}-*"):
        if photo_ids is None or int(path.name.split("-")[1]) in photo_ids:
            path.unlink(missing_ok=True)
