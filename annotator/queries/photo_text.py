"""The text in photos, and this process's reader of it."""

from functools import cache
from typing import TYPE_CHECKING

from django.conf import settings

from annotator.models import PhotoText

if TYPE_CHECKING:
    from annotator.vision.text.reader import Reader


def is_wanted() -> bool:
    return bool(settings.TAGKIN_TEXT != "off")


@cache
def reader() -> "Reader":
    """Only workers load it, and only once a photo may have text."""
    from annotator.vision.text.reader import Reader

    return Reader()


def texts_of(photo_ids: list[int]) -> dict[int, str]:
    return dict(PhotoText.objects.filter(photo__in=photo_ids).values_list("photo", "text"))
