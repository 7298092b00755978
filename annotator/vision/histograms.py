"""Colour and texture histograms, which multiPATSI can weigh beside the slides' feature sets."""

import numpy as np
from numpy.typing import NDArray

from annotator.vision.pixels import Pixels

# Grey levels by which a neighbour must be brighter, so that noise in a sky makes no pattern.
PATTERN_MARGIN = 3


def root_histogram(bins: NDArray[np.integer], size: int) -> NDArray[np.float32]:
    """Square roots of the shares: their Euclidean distance is the Hellinger distance."""
    return np.sqrt(np.bincount(bins.ravel(), minlength=size) / bins.size, dtype=np.float32)


def colour_histogram(pixels: Pixels) -> NDArray[np.float32]:
    """16 hues by 4 saturations by 8 values."""
    steps = np.array([15.99, 3.99, 7.99], np.float32)
    hue, saturation, value = (pixels.hsv * steps[:, None, None]).astype(int)
    return root_histogram(hue * 32 + saturation * 8 + value, 512)


def local_patterns(grey: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Local binary patterns: a bit for each of a pixel's eight neighbours that is brighter."""
    bar = np.minimum(grey[1:-1, 1:-1], 255 - PATTERN_MARGIN) + PATTERN_MARGIN
    height, width = bar.shape
    patterns = np.zeros(bar.shape, np.uint8)
    for row, column in np.ndindex(3, 3):
        if (row, column) != (1, 1):
            patterns += patterns + (grey[row : row + height, column : column + width] > bar)
    return patterns


def pattern_histogram(pixels: Pixels) -> NDArray[np.float32]:
    """Local binary patterns at the working size and at half of it."""
    scales = (pixels.grey, np.asarray(pixels.half.convert("L")))
    return np.concatenate([root_histogram(local_patterns(grey), 256) for grey in scales]) / 2**0.5
