"""Whether two thumbnails show the same picture, and not only the same kind of scene."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from annotator.imaging.renditions import open_thumbnail

SIDE, COARSE_SIDE = 64, 16
# In grey levels. With less detail than this, any two skies or blank pages would agree.
LEAST_DETAIL = 1.0
LEAST_CORRELATION = 0.85
MOST_COLOUR_SHIFT = 12
MOST_STRETCH = 1.1


@dataclass(frozen=True)
class Sketch:
    shape: float
    # The fine structure of its brightness, of unit length.
    detail: NDArray[np.float32]
    colours: NDArray[np.float32]


def sketch_of(thumbnail: bytes) -> Sketch | None:
    """None for a picture that is too plain to be told from others."""
    image = open_thumbnail(thumbnail)
    small = image.resize((SIDE, SIDE), Image.Resampling.LANCZOS)
    grey = small.convert("F")
    blurred = grey.resize((COARSE_SIDE, COARSE_SIDE)).resize(grey.size)
    detail = (np.asarray(grey) - np.asarray(blurred)).ravel()
    if detail.std() < LEAST_DETAIL:
        return None
    colours = np.asarray(small.reduce(SIDE // 4).convert("YCbCr"), np.float32)[..., 1:]
    return Sketch(image.width / image.height, detail / np.linalg.norm(detail), colours)


def same_picture(one: Sketch, other: Sketch) -> bool:
    """True after resizing, recompression or a mild edit."""
    return bool(
        1 / MOST_STRETCH < one.shape / other.shape < MOST_STRETCH
        and one.detail @ other.detail >= LEAST_CORRELATION
        and np.abs(one.colours - other.colours).mean() <= MOST_COLOUR_SHIFT
    )
