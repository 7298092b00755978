"""Any number of photos as the markers of one view of the map."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotator.queries.map.areas import WORLD_PIXELS, Area, Degrees, cells_of, projected
from annotator.queries.map.positions import positions_of
from annotator.queries.search.results import Results

# In pixels: the least distance between markers, along either axis.
SPACING = 64


@dataclass(frozen=True)
class Cluster:
    latitude: float
    longitude: float
    count: int
    # The smallest that holds its photos.
    area: Area
    cover_id: int


def extent(results: Results) -> tuple[int, Area | None]:
    """How many of the photos are on the map, and where."""
    latitude, longitude = (part.take(results.slots) for part in positions_of(results.catalogue))
    count = int(np.count_nonzero(~np.isnan(latitude)))
    if not count:
        return 0, None
    edges = (end.reduce(part) for end in (np.fmin, np.fmax) for part in (latitude, longitude))
    return count, Area.enclosing(*edges)


def clusters(results: Results, area: Area, zoom: int) -> list[Cluster]:
    """Each photo in the area is in one of them."""
    latitude, longitude = positions_of(results.catalogue)
    slots = results.slots.compress(area.holds(latitude, longitude).take(results.slots))
    if not len(slots):
        return []
    zoom, latitude, longitude = (
        area.drawable_zoom(zoom),
        latitude.take(slots),
        longitude.take(slots),
    )
    cells = cells_of(latitude, longitude, zoom, SPACING)
    counts = np.bincount(cells)
    used = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]

    def by_cell(extreme: np.ufunc, values: NDArray[Any], start: float) -> NDArray[Any]:
        found = np.full(len(counts), start, values.dtype)
        extreme.at(found, cells, values)
        return found[used]

    middles = [np.bincount(cells, part)[used] / counts[used] for part in (latitude, longitude)]
    lows = [by_cell(np.minimum, part, np.inf) for part in (latitude, longitude)]
    highs = [by_cell(np.maximum, part, -np.inf) for part in (latitude, longitude)]
    covers = results.catalogue.columns["id"][by_cell(np.maximum, slots, 0)]
    return [
        Cluster(
            float(middles[0][group[0]]),
            float(middles[1][group[0]]),
            int(counts[used[group]].sum()),
            Area.enclosing(
                *(min(low[group]) for low in lows), *(max(high[group]) for high in highs)
            ),
            int(covers[group[0]]),
        )
        for group in _gathered(middles[0], middles[1], zoom)
    ]


def _gathered(latitude: Degrees, longitude: Degrees, zoom: int) -> list[list[int]]:
    """The points' numbers in groups. One that an earlier point's marker would overlap joins it."""
    scale = WORLD_PIXELS * 2**zoom / SPACING
    xs, ys = ((part * scale).tolist() for part in projected(latitude, longitude))
    groups: list[list[int]] = []
    by_square: dict[tuple[int, int], list[list[int]]] = defaultdict(list)
    for number, (x, y) in enumerate(zip(xs, ys, strict=True)):
        around = product(range(int(x) - 1, int(x) + 2), range(int(y) - 1, int(y) + 2))
        for group in (group for square in around for group in by_square.get(square, ())):
            if abs(xs[group[0]] - x) < 1 and abs(ys[group[0]] - y) < 1:
                group.append(number)
                break
        else:
            groups.append([number])
            by_square[int(x), int(y)].append(groups[-1])
    return groups
