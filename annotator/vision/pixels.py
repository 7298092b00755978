"""A photo at the working size, in the colour spaces that the features read."""

from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray
from PIL import Image

# (channels, height, width)
Planes = NDArray[np.float32]

WORKING_PIXELS = 192 * 128
# Sides are multiples of this, so that a 16 x 16 grid divides the half-size picture too.
SIDE_STEP = 32

LEVELS = np.arange(256) / 255
LINEAR = np.where(LEVELS > 0.04045, ((LEVELS + 0.055) / 1.055) ** 2.4, LEVELS / 12.92)
SRGB_TO_XYZ = np.array(
    [[0.412453, 0.357580, 0.180423], [0.212671, 0.715160, 0.072169], [0.019334, 0.119193, 0.950227]]
)
RELATIVE_XYZ = (SRGB_TO_XYZ / SRGB_TO_XYZ.sum(axis=1, keepdims=True)).astype(np.float32)


def working_size(width: int, height: int) -> tuple[int, int]:
    """About the same number of pixels for every photo, so that textures compare."""
    scale = (WORKING_PIXELS / (width * height)) ** 0.5
    across, down = (min(max(round(side * scale / SIDE_STEP), 2), 12) for side in (width, height))
    return across * SIDE_STEP, down * SIDE_STEP


def levels_of(image: Image.Image) -> NDArray[np.uint8]:
    return np.ascontiguousarray(np.asarray(image).transpose(2, 0, 1))


def lab_of(levels: NDArray[np.uint8]) -> Planes:
    """CIE L*a*b* (D65) of sRGB planes in 0..255."""
    xyz = RELATIVE_XYZ @ LINEAR.astype(np.float32).take(levels.reshape(3, -1))
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116)
    return np.stack([116 * y - 16, 500 * (x - y), 200 * (y - z)]).reshape(levels.shape)


@cache
def averaging(length: int, cells: int) -> NDArray[np.float32]:
    return np.repeat(np.eye(cells, dtype=np.float32), length // cells, axis=0) * (cells / length)


def pooled(planes: Planes, down: int, across: int) -> Planes:
    """The mean of each cell of a grid that divides the planes evenly."""
    height, width = planes.shape[1:]
    return averaging(height, down).T @ planes @ averaging(width, across)


class Pixels:
    """Each conversion is made once, when a feature first asks for it."""

    def __init__(self, image: Image.Image) -> None:
        self.image = image.resize(working_size(*image.size), Image.Resampling.HAMMING)

    @cached_property
    def half(self) -> Image.Image:
        return self.image.reduce(2)

    @cached_property
    def rgb(self) -> Planes:
        return levels_of(self.image) * np.float32(1 / 255)

    @cached_property
    def grey(self) -> NDArray[np.uint8]:
        return np.asarray(self.image.convert("L"))

    @cached_property
    def hsv(self) -> Planes:
        """At half size, in 0..1."""
        return levels_of(self.half.convert("HSV")) * np.float32(1 / 255)

    @cached_property
    def lab(self) -> Planes:
        """At half size."""
        return lab_of(levels_of(self.half))
