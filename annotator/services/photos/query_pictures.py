"""Pictures that someone searches by. They are kept for an hour or two, in no library."""

import hashlib
import time
from contextlib import suppress
from typing import Any

from django.contrib.auth.models import User
from django.core.cache.backends.locmem import LocMemCache
from django.core.files import File as Upload
from django.core.files.storage import default_storage
from numpy.typing import NDArray

from annotator import storage
from annotator.errors import Refused
from annotator.imaging.errors import Unreadable
from annotator.imaging.formats import check_bytes
from annotator.imaging.rectangles import Box
from annotator.imaging.renditions import preview
from annotator.imaging.sandbox import isolated
from annotator.models import Photo
from annotator.queries.search.similar import By, describe_picture
from annotator.services.photos import pictures

LONG_EDGE = 1600
FOLDER = "queries"
_features = LocMemCache("query features", {"TIMEOUT": 3600})


def hold(user: User, upload: "Upload[Any]") -> str:
    """The token by which this user, and nobody else, gets a screen-sized copy back."""
    try:
        check_bytes(upload.size)
        with storage.spooled(upload) as path:
            copy: bytes = isolated(preview, path, LONG_EDGE)
    except Unreadable as error:
        raise Refused(f"{upload.name}: {error}") from error
    token = _digest(copy)
    # In storage, since the next request may reach another web server.
    storage.write(_name(user, token, _hour()), copy)
    return token


def held(user: User, token: str) -> bytes:
    for hour in (_hour(), _hour() - 1):
        with suppress(FileNotFoundError):
            return storage.read(_name(user, token, hour))
    raise Refused("The picture you searched by is no longer kept. Choose it again.")


def discard_old() -> None:
    with suppress(OSError):
        for name in default_storage.listdir(FOLDER)[1]:
            if not name.startswith((".", f"{_hour()}-", f"{_hour() - 1}-")):
                default_storage.delete(f"{FOLDER}/{name}")


def _hour() -> int:
    return int(time.time() // 3600)


def _name(user: User, token: str, hour: int) -> str:
    return f"{FOLDER}/{hour}-{_digest(user.pk, token)}.jpg"


def of_photo(photo: Photo) -> bytes:
    with suppress(pictures.Offline):
        return pictures.preview_bytes(photo)
    return pictures.thumbnail_bytes(photo)


def features_of(picture: bytes, by: By, box: Box | None) -> NDArray[Any]:
    """Remembered, since every step through the results asks again."""
    key = _digest(picture, by, box)
    found: NDArray[Any] | None = _features.get(key)
    if found is None:
        found = describe_picture(picture, [by.kind], box)[by.kind]
        _features.set(key, found)
    return found


def _digest(*parts: object) -> str:
    data = b"\0".join(part if isinstance(part, bytes) else repr(part).encode() for part in parts)
    return hashlib.sha256(data).hexdigest()[:32]
