"""Searching dates that are only a month, a year, about a year or a decade."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from annotator.arrays import Mask
from annotator.metadata.moments import MONTHS_IN, Precision
from annotator.queries.catalogue.catalogue import Catalogue

Seconds = NDArray[np.int64]
# "About 1950" is found by any of the years this far from it.
LEEWAY = 2
LENGTHS = np.array([MONTHS_IN.get(precision, 0) for precision in Precision])


def refine(catalogue: Catalogue, found: Mask, covers: Callable[[Seconds, Seconds], Mask]) -> None:
    """Such a date matches only a period that `covers` all of it: January does not find 1974."""
    precisions = catalogue.columns["taken_precision"]
    slots = np.flatnonzero(precisions > Precision.DAY)
    months = catalogue.columns["taken_seconds"][slots].astype("M8[s]").astype("M8[M]")
    lengths, is_about = LENGTHS[precisions[slots]], precisions[slots] == Precision.ABOUT
    found[slots] = False
    for years in range(-LEEWAY, LEEWAY + 1):
        first = months + 12 * years * is_about
        start, stop = (one.astype("M8[s]").astype(np.int64) for one in (first, first + lengths))
        found[slots] |= covers(start, stop)
