"""This process's image-text model, once this machine has it."""

from functools import cache, lru_cache
from typing import TYPE_CHECKING

from django.conf import settings

from annotator.arrays import Floats
from annotator.learning.zero_shot.starter import Starter
from annotator.vision.encoder import files

if TYPE_CHECKING:
    from annotator.vision.encoder.running import Encoder


def is_wanted() -> bool:
    return bool(settings.TAGKIN_ENCODER.lower() != "off")


def is_ready() -> bool:
    return is_wanted() and files.is_ready()


@cache
def encoder() -> "Encoder":
    from annotator.vision.encoder.running import Encoder

    return Encoder()


def forget() -> bool:
    """Returns whether it was held. Its memory is freed once no thread is using it."""
    was_held = encoder.cache_info().currsize > 0
    encoder.cache_clear()
    return was_held


@cache
def starter() -> Starter:
    return Starter()


@lru_cache(maxsize=512)
def text_vector(text: str) -> Floats:
    vector: Floats = encoder().embed_texts([text])[0]
    return vector
