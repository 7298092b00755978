"""Tells from a photo's embedding whether it is worth looking for text in it."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotator.arrays import Floats

WITH_TEXT = (
    "a photo with text",
    "a photo with words written on it",
    "a sign with writing",
    "a label with printed words",
    "a shop sign",
    "letters and numbers",
)
WITHOUT_TEXT = ("a photo", "a photo without text", "a picture")
# The mean embedding of the first less that of the second, so that workers need no text tower.
# `python -m tests.vision.text.direction` makes it.
DIRECTION = Path(__file__).with_name("direction.npy")
# Of Corel5k's photos, one in five scores above the first, one in fifty above the second and one in
# three hundred above the third, as screenshots and pages do.
POSSIBLE, LIKELY, EXPECTED = -0.045, -0.025, 0.0


@cache
def direction() -> Floats:
    return np.asarray(np.load(DIRECTION), np.float32)


def text_score(embeddings: NDArray[Any]) -> Floats:
    return np.asarray(embeddings.astype(np.float32) @ direction())
