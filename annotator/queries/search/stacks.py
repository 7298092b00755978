"""Bursts in a list that is sorted by date. The grid folds each into one tile."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotator.arrays import Mask
from annotator.metadata.moments import Precision
from annotator.queries.catalogue.catalogue import Catalogue
from annotator.queries.catalogue.chronology import FINE_FROM, FINE_UNTIL, YEAR_ONE
from annotator.queries.search.results import DAY, SLOT_BITS

# Times are in hundredths.
SECOND = 100
# A camera that records only whole seconds has gaps of a second within a burst.
LONGEST_GAP = SECOND
# In the place of the camera, for a photo that cannot be part of a burst.
NO_FRAME = -1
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
    times = np.sort(keys)
    np.abs(times, out=times)
    slots = times.astype(np.int32) & (1 << SLOT_BITS) - 1
    # From here on, hundredths of a second since the midnight at which the chronology turns fine.
    times >>= SLOT_BITS
    times -= FINE_FROM - YEAR_ONE
    # For each photo, whether it is in a burst with the next.
    linked = _moments_apart(times)
    if linked.any():
        linked &= _by_one_camera(catalogue, slots, times)
    edges = np.flatnonzero(np.diff(linked, prepend=False, append=False))
    firsts, lasts = edges[::2], edges[1::2]
    # All at one whole minute, they have a time that was typed, or a clock that stood still.
    real = (times[firsts] != times[lasts]) | (times[firsts] % (60 * SECOND) > 0)
    return _cut(firsts[real], (lasts - firsts + 1)[real])


def _moments_apart(times: NDArray[np.int64]) -> Mask:
    gaps = np.diff(times)
    days = (times // (DAY * SECOND)).astype(np.int32)
    # Earlier pictures are scans, whatever their times say. And a stack stands under one date.
    is_digital = (days >= 0) & (days < (FINE_UNTIL - FINE_FROM) // DAY)
    is_near = np.abs(gaps, out=gaps) <= LONGEST_GAP
    return np.asarray(is_near & is_digital[1:] & (days[1:] == days[:-1]))


def _by_one_camera(catalogue: Catalogue, slots: NDArray[Any], times: NDArray[np.int64]) -> Mask:
    columns = catalogue.columns
    is_exact = (columns["taken_precision"] == Precision.TIME.value) & ~columns["taken_is_guess"]
    cameras = np.where(is_exact & ~columns["is_video"], columns["camera"], NO_FRAME).take(slots)
    same = (cameras[1:] == cameras[:-1]) & (cameras[1:] != NO_FRAME)
    # Without a camera's name, only fractions of a second show that a camera wrote the times.
    # Pictures that were saved from a chat together have neither.
    names = catalogue.categories["camera"].texts()
    if "" in names:
        nameless = np.flatnonzero(same & (cameras[1:] == names.index("")))
        same[nameless] = (times[nameless] % SECOND > 0) | (times[nameless + 1] % SECOND > 0)
    return np.asarray(same)


def _cut(starts: NDArray[Any], sizes: NDArray[Any]) -> Stacks:
    """Runs of more than MOST_FRAMES become stacks of about equal size."""
    if sizes.max(initial=0) <= MOST_FRAMES:
        return Stacks(starts.astype(np.int32), sizes.astype(np.int32))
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
