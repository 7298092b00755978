"""Rectangles in a picture, as left, top, right and bottom."""

import numpy as np
from numpy.typing import ArrayLike

from annotator.arrays import Floats
from annotator.imaging.turns import MOVES, inverse

Box = tuple[float, float, float, float]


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
    return as_displayed(box, inverse(orientation))
