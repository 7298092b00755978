"""Whether two thumbnails show the same picture, and not only the same kind of scene."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from annotator.imaging.renditions import open_thumbnail

SIDE, COARSE_SIDE = 64, 16
# The share of each edge that a copy may have lost.
TRIMS = (0, 0.01, 0.02, 0.03)
# In grey levels. With less detail than this, any two skies or blank pages would agree.
LEAST_DETAIL = 1.0
LEAST_CORRELATION = 0.85
MOST_COLOUR_SHIFT = 12
MOST_STRETCH = 1.1


@dataclass(frozen=True)
class Sketch:
    shape: float
    # The fine structure of its brightness, a row of unit length for each of TRIMS.
    details: NDArray[np.float32]
    colours: NDArray[np.float32]


def sketch_of(thumbnail: bytes) -> Sketch | None:
    """None for a picture that is too plain to be told from others."""
    image = open_thumbnail(thumbnail)
    grey = image.convert("F")
    details = np.array([_detail(grey, trim) for trim in TRIMS])
    if details.std(axis=1).min() < LEAST_DETAIL:
        return None
    details /= np.linalg.norm(details, axis=1, keepdims=True)
    colours = np.asarray(image.resize((4, 4), Image.Resampling.BOX).convert("YCbCr"), np.float32)
    return Sketch(image.width / image.height, details, colours[..., 1:])


def _detail(grey: Image.Image, trim: float) -> NDArray[np.float32]:
    x, y = grey.width * trim, grey.height * trim
    small = grey.resize((SIDE, SIDE), box=(x, y, grey.width - x, grey.height - y))
    blurred = small.resize((COARSE_SIDE, COARSE_SIDE)).resize(small.size)
    return np.subtract(small, blurred, dtype=np.float32).ravel()


def same_picture(one: Sketch, other: Sketch) -> bool:
    """True after resizing, recompression, trimming the edges or a mild edit."""
    correlations = np.append(one.details @ other.details[0], other.details @ one.details[0])
    return bool(
        1 / MOST_STRETCH < one.shape / other.shape < MOST_STRETCH
        and correlations.max() >= LEAST_CORRELATION
        and np.abs(one.colours - other.colours).mean() <= MOST_COLOUR_SHIFT
    )
