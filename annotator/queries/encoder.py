"""This process's image-text model, once this machine has it."""

import hashlib
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from django.conf import settings

from annotator.learning.base import Floats
from annotator.learning.starter import Starter
from annotator.vision.encoder import files

if TYPE_CHECKING:
    from annotator.vision.encoder.running import Encoder


def is_wanted() -> bool:
    return bool(settings.TAGKIN_ENCODER.lower() != "off")


def is_ready() -> bool:
    return is_wanted() and starter_path().exists() and files.is_ready()


@cache
def starter_path() -> Path:
    """Where the embeddings of the starter vocabulary's prompts are kept. They are made last."""
    digest = hashlib.sha256("\n".join(Starter.prompts()).encode()).hexdigest()
    return files.prepared_folder() / f"starter-{digest[:16]}.npy"


@cache
def encoder() -> "Encoder":
    from annotator.vision.encoder.running import Encoder

    return Encoder()


@cache
def starter() -> Starter:
    return Starter(np.load(starter_path()))


@lru_cache(maxsize=512)
def text_vector(text: str) -> Floats:
    vector: Floats = encoder().embed_texts([text])[0]
    return vector
