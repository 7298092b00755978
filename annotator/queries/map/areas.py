"""Rectangles on the map, and its projection."""

import math
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from annotator.arrays import Mask
from annotator.queries.search.syntax import BadQuery

Degrees = NDArray[np.floating[Any]]
# The world is this many pixels wide at zoom 0, and twice as many at each next.
WORLD_PIXELS, MAX_ZOOM = 256, 18
# Web Mercator's square ends here.
LAST_LATITUDE = 85.05
# Of an area that is drawn at once. It bounds the work and the answer.
MOST_PIXELS = 4096
# About a metre.
DECIMALS = 5


class Area(NamedTuple):
    """With its edges. If west is greater than east, it lies across the date line."""

    south: float
    west: float
    north: float
    east: float

    @classmethod
    def parse(cls, text: str) -> Self:
        try:
            south, west, north, east = map(float, text.replace("−", "-").split(","))
        except ValueError:
            raise BadQuery(
                "An area is south,west,north,east in degrees, as in area:48.8,2.2,48.9,2.5."
            ) from None
        if not (-90 <= south <= north <= 90 and abs(west) <= 180 and abs(east) <= 180):
            raise BadQuery(
                "An area's latitudes run from -90 to 90, south first, "
                "and its longitudes from -180 to 180."
            )
        return cls(south, west, north, east)

    @classmethod
    def enclosing(cls, south: float, west: float, north: float, east: float) -> Self:
        """Rounded outwards."""
        unit = 10**DECIMALS
        low = (math.floor(float(edge) * unit) / unit for edge in (south, west))
        return cls(*low, *(math.ceil(float(edge) * unit) / unit for edge in (north, east)))

    def holds(self, latitude: Degrees, longitude: Degrees) -> Mask:
        """NaN is nowhere."""
        after, before = longitude >= self.west, longitude <= self.east
        between = after & before if self.west <= self.east else after | before
        return between & (latitude >= self.south) & (latitude <= self.north)

    def drawable_zoom(self, zoom: int) -> int:
        """The nearest at which the area is no larger than MOST_PIXELS."""
        _, (top, bottom) = projected(np.array([self.north, self.south]), np.zeros(2))
        across = self.east - self.west + 360 * (self.west > self.east)
        pixels = max(across / 360, bottom - top) * WORLD_PIXELS
        return next(n for n in range(zoom, -1, -1) if pixels * 2**n <= MOST_PIXELS)


WORLD = Area(-90, -180, 90, 180)


def projected(latitude: Degrees, longitude: Degrees) -> tuple[Degrees, Degrees]:
    """Web Mercator: x and y from 0 to 1, from the top left."""
    north = np.clip(latitude, -LAST_LATITUDE, LAST_LATITUDE) * (math.pi / 360)
    return longitude / 360 + 0.5, 0.5 - np.log(np.tan(north + math.pi / 4)) / (2 * math.pi)


def cells_of(latitude: Degrees, longitude: Degrees, zoom: int, side: int) -> NDArray[np.intp]:
    """Small numbers for the squares of `side` pixels that points in a drawable area lie in."""
    across = WORLD_PIXELS * 2**zoom // side
    x, y = ((part * across).astype(np.int32) for part in projected(latitude, longitude))
    x -= x.min()
    # Across the date line, the far half of the world comes first.
    if x.max() > 2 * MOST_PIXELS // side:
        x[x > across // 2] -= across + 1
        x -= x.min()
    return np.asarray((y - y.min()) * (x.max() + 1) + x, np.intp)
