"""Whether two thumbnails show the same picture, and not only the same kind of scene."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from annotator.arrays import Floats
from annotator.imaging.renditions import open_thumbnail

SIDE, COARSE_SIDE, CELL = 64, 16, 8
# The share of each edge that a copy may have lost.
TRIMS = (0, 0.01, 0.02, 0.03)
# In grey levels. With less detail than this, any two skies or blank pages would agree.
LEAST_DETAIL = 1.0
LEAST_CORRELATION = 0.85
# A shared frame, form or backdrop can carry the whole, so each cell with clear detail must agree.
# Anything fainter may be grain, which recompression changes.
CLEAR_DETAIL, LEAST_CELL_AGREEMENT = 5.0, 0.5
MOST_COLOUR_SHIFT = 12
MOST_STRETCH = 1.1


@dataclass(frozen=True)
class Sketch:
    shape: float
    # The fine structure of its brightness, as (TRIMS, SIDE, SIDE).
    details: Floats
    colours: Floats


def sketch_of(thumbnail: bytes) -> Sketch | None:
    """None for a picture that is too plain to be told from others."""
    image = open_thumbnail(thumbnail)
    grey = image.convert("F")
    details = np.array([_detail(grey, trim) for trim in TRIMS])
    if details.std(axis=(1, 2)).min() < LEAST_DETAIL:
        return None
    colours = np.asarray(image.resize((4, 4), Image.Resampling.BOX).convert("YCbCr"), np.float32)
    return Sketch(image.width / image.height, details, colours[..., 1:])


def _detail(grey: Image.Image, trim: float) -> Floats:
    x, y = grey.width * trim, grey.height * trim
    small = grey.resize((SIDE, SIDE), box=(x, y, grey.width - x, grey.height - y))
    blurred = small.resize((COARSE_SIDE, COARSE_SIDE)).resize(small.size)
    return np.asarray(small, np.float32) - np.asarray(blurred, np.float32)


def same_picture(one: Sketch, other: Sketch) -> bool:
    """True after resizing, recompression, trimming the edges or a mild edit."""
    return bool(
        1 / MOST_STRETCH < one.shape / other.shape < MOST_STRETCH
        and np.abs(one.colours - other.colours).mean() <= MOST_COLOUR_SHIFT
        and (
            any(_agree(trimmed, other.details[0]) for trimmed in one.details)
            or any(_agree(trimmed, one.details[0]) for trimmed in other.details[1:])
        )
    )


def _agree(one: Floats, other: Floats) -> bool:
    if np.vdot(one, other) < LEAST_CORRELATION * np.linalg.norm(one) * np.linalg.norm(other):
        return False
    shared, energy = _by_cell(one * other), _by_cell((one**2 + other**2) / 2)
    return not np.any((energy > CLEAR_DETAIL**2) & (shared < LEAST_CELL_AGREEMENT * energy))


def _by_cell(values: Floats) -> Floats:
    means: Floats = values.reshape(SIDE // CELL, CELL, SIDE // CELL, CELL).mean(axis=(1, 3))
    return means
