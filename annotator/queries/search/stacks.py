"""Bursts in a list that is sorted by date. The grid folds each into one tile."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotator.metadata.moments import Precision
from annotator.queries.catalogue.catalogue import Catalogue
from annotator.queries.catalogue.chronology import FINE_FROM, FINE_UNTIL
from annotator.queries.search.results import DAY, SLOT_BITS

# In hundredths. A camera that records only whole seconds has gaps of a second within a burst.
LONGEST_GAP = 100
# A time-lapse is cut into several stacks, so that each is quick to send and to open.
MOST_FRAMES = 250


@dataclass(frozen=True)
class Stacks:
    """A position counts a list's photos, and a tile what is left of it once stacks are folded."""

    # The position of each stack's first frame, ascending, and its number of frames.
    starts: NDArray[np.int32] = field(default_factory=lambda: np.empty(0, np.int32))
    sizes: NDArray[np.int32] = field(default_factory=lambda: np.empty(0, np.int32))

    @cached_property
    def _folded(self) -> NDArray[np.int32]:
        """How many frames the first 0, 1, 2... stacks fold away."""
        return np.pad(np.cumsum(self.sizes - 1, dtype=np.int32), (1, 0))

    def tiles_of(self, positions: Any) -> NDArray[Any]:
        """The tile of each position; for the list's length, the number of tiles."""
        positions = np.asarray(positions, np.int32)
        if not len(self.starts):
            return np.asarray(positions)
        begun = self.starts.searchsorted(positions, "right")
        last = np.maximum(begun - 1, 0)
        to_come = np.maximum(self.starts[last] + self.sizes[last] - 1 - positions, 0)
        return np.asarray(positions - self._folded[begun] + np.where(begun, to_come, 0))

    def positions_of(self, tiles: NDArray[Any]) -> NDArray[Any]:
        """Of the first photo of each tile."""
        before = (self.starts - self._folded[:-1]).searchsorted(tiles.astype(np.int32))
        return np.asarray(tiles + self._folded[before])


def find_stacks(catalogue: Catalogue, keys: NDArray[np.int64]) -> Stacks:
    """`keys` are the sort keys of a list by date."""
    ordered = np.sort(keys)
    np.abs(ordered, out=ordered)
    gaps = np.diff(ordered >> SLOT_BITS)
    near = np.flatnonzero(np.abs(gaps, out=gaps) <= LONGEST_GAP)
    slots = ordered.astype(np.int32) & (1 << SLOT_BITS) - 1
    # The positions of the photos that are in a burst with the next.
    linked = near[_in_one_burst(catalogue, slots[near], slots[near + 1])]
    if not len(linked):
        return Stacks()
    firsts = np.flatnonzero(np.diff(linked, prepend=-2) > 1)
    starts, sizes = linked[firsts], np.diff(firsts, append=len(linked)) + 1
    real = ~_given_one_time(catalogue, slots[starts], slots[starts + sizes - 1])
    return _cut(starts[real], sizes[real])


def _in_one_burst(catalogue: Catalogue, one: NDArray[Any], other: NDArray[Any]) -> NDArray[Any]:
    """For pairs of slots that are moments apart."""
    columns = catalogue.columns
    seconds, cameras = columns["taken_seconds"], columns["camera"]
    # Scans and videos are no frames, whatever their times say.
    can_be_frame = (
        (columns["taken_precision"] == Precision.TIME.value)
        & ~columns["taken_is_guess"]
        & ~columns["is_video"]
        & (seconds >= FINE_FROM)
        & (seconds < FINE_UNTIL)
    )
    camera = cameras[one]
    linked = can_be_frame[one] & can_be_frame[other] & (camera == cameras[other])
    # A stack stands under one date.
    linked &= seconds[one] // DAY == seconds[other] // DAY
    # Without a camera's name, only fractions of a second show that a camera wrote the times.
    # Pictures that were saved from a chat together have neither.
    is_nameless = np.array([not name for name in catalogue.categories["camera"].texts()], bool)
    nameless = np.flatnonzero(is_nameless[camera])
    linked[nameless] &= _has_fraction(catalogue, one[nameless]) | _has_fraction(
        catalogue, other[nameless]
    )
    return np.asarray(linked)


def _has_fraction(catalogue: Catalogue, slots: NDArray[Any]) -> NDArray[Any]:
    # The first second that is counted in hundredths is at a multiple of 100.
    return np.asarray(catalogue.columns["chronology"][slots] % 100 > 0)


def _given_one_time(catalogue: Catalogue, first: NDArray[Any], last: NDArray[Any]) -> NDArray[Any]:
    """Runs that are all at the same whole minute: a typed time, or a clock that stood still."""
    columns = catalogue.columns
    same = columns["chronology"][first] == columns["chronology"][last]
    return np.asarray(same & (columns["taken_seconds"][first] % 60 == 0))


def _cut(starts: NDArray[Any], sizes: NDArray[Any]) -> Stacks:
    """Runs of more than MOST_FRAMES become stacks of about equal size."""
    pieces = -(-sizes // MOST_FRAMES)
    run = np.repeat(np.arange(len(starts)), pieces)
    piece = np.arange(len(run)) - (np.cumsum(pieces) - pieces)[run]
    begin, end = (sizes[run] * (piece + step) // pieces[run] for step in (0, 1))
    return Stacks((starts[run] + begin).astype(np.int32), (end - begin).astype(np.int32))


def top_of(catalogue: Catalogue, frames: NDArray[Any]) -> int:
    """Which of a burst's slots to show: a pick, then the best rated, then the first taken."""
    columns = catalogue.columns
    order = np.lexsort(
        (
            frames,
            columns["chronology"][frames],
            -columns["stars"][frames],
            ~columns["picked"][frames],
        )
    )
    return int(order[0])
