"""Pictures that someone searches by. They stay in memory for an hour and are never stored."""

import hashlib
from contextlib import suppress
from typing import Any

from django.contrib.auth.models import User
from django.core.cache.backends.locmem import LocMemCache
from django.core.files import File as Upload
from numpy.typing import NDArray

from annotator.errors import Refused
from annotator.imaging.errors import Unreadable
from annotator.imaging.formats import check_bytes
from annotator.imaging.renditions import preview
from annotator.imaging.sandbox import isolated
from annotator.models import Photo
from annotator.queries.similar import Box, By, describe_picture
from annotator.services import pictures

LONG_EDGE = 1600
_pictures = LocMemCache("query pictures", {"TIMEOUT": 3600, "OPTIONS": {"MAX_ENTRIES": 40}})
_features = LocMemCache("query features", {"TIMEOUT": 3600})


def hold(user: User, upload: "Upload[Any]") -> str:
    """The token by which this user, and nobody else, gets a screen-sized copy back."""
    try:
        check_bytes(upload.size)
        copy: bytes = isolated(preview, upload.read(), LONG_EDGE)
    except Unreadable as error:
        raise Refused(f"{upload.name}: {error}") from error
    token = _digest(copy)
    _pictures.set(_digest(user.pk, token), copy)
    return token


def held(user: User, token: str) -> bytes:
    copy: bytes | None = _pictures.get(_digest(user.pk, token))
    if copy is None:
        raise Refused("The picture you searched by is no longer kept. Choose it again.")
    return copy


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
