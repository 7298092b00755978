"""Rectangles in a picture, as left, top, right and bottom."""

import numpy as np
from numpy.typing import ArrayLike

from annotator.arrays import Floats

Box = tuple[float, float, float, float]
# By EXIF orientation: whether showing the picture swaps x and y, and then mirrors each.
MOVES = {
    1: (False, False, False),
    2: (False, True, False),
    3: (False, True, True),
    4: (False, False, True),
    5: (True, False, False),
    6: (True, True, False),
    7: (True, True, True),
    8: (True, False, True),
}
INVERSES = {6: 8, 8: 6}


def overlaps(box: ArrayLike, others: ArrayLike) -> Floats:
    """For each of the others, the share of the smaller of the two that lies in both."""
    one, many = np.asarray(box, np.float32), np.asarray(others, np.float32).reshape(-1, 4)
    shared = (np.minimum(one[2:], many[:, 2:]) - np.maximum(one[:2], many[:, :2])).clip(0).prod(1)
    smaller = np.minimum((one[2:] - one[:2]).prod(), (many[:, 2:] - many[:, :2]).prod(1))
    return np.asarray(shared / np.maximum(smaller, 1e-12), np.float32)


def as_displayed(box: Box, orientation: int) -> Box:
    """Of a rectangle in the stored pixels. Both run from 0 to 1."""
    swaps, mirrors_x, mirrors_y = MOVES[orientation]
    left, top, right, bottom = (box[1], box[0], box[3], box[2]) if swaps else box
    left, right = (1 - right, 1 - left) if mirrors_x else (left, right)
    top, bottom = (1 - bottom, 1 - top) if mirrors_y else (top, bottom)
    return left, top, right, bottom


def as_stored(box: Box, orientation: int) -> Box:
    return as_displayed(box, INVERSES.get(orientation, orientation))
