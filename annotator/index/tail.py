"""The vectors added since the snapshot, kept in memory and scanned exactly."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from annotator.arrays import Floats, Mask, Rows, Slots
from annotator.index.arrays import Matches, best
from annotator.index.scoring import inner_products

# Below this share of the tail, gathering the allowed vectors is quicker than scanning all.
NARROW_SHARE = 1 / 8


@dataclass(frozen=True)
class Tail:
    """One state of the tail, which stays valid for its readers while the next is made.

    Successive states share a buffer, and only ever write past the rows in use.
    """

    slots: Slots  # ascending
    rows: Rows  # each slot's row of the buffer
    buffer: NDArray[Any]
    used: int

    @classmethod
    def empty(cls, dimensions: int, dtype: DTypeLike) -> "Tail":
        buffer = np.empty((0, dimensions), dtype)
        return cls(np.empty(0, np.int64), np.empty(0, np.intp), buffer, 0)

    def extended(self, slots: Slots, vectors: NDArray[Any]) -> "Tail":
        """The next state. Of two vectors for one slot, the later stands."""
        tail = self if self.used + len(slots) <= len(self.buffer) else self._with_room(len(slots))
        used = tail.used + len(slots)
        tail.buffer[tail.used : used] = vectors
        all_slots = np.concatenate([tail.slots, slots])
        all_rows = np.concatenate([tail.rows, np.arange(tail.used, used)])
        order = np.argsort(all_slots, kind="stable")
        latest = order[np.diff(all_slots[order], append=-1) != 0]
        return Tail(all_slots[latest], all_rows[latest], tail.buffer, used)

    def _with_room(self, extra: int) -> "Tail":
        """A copy without replaced vectors. Its spare rows take no memory until written."""
        count = len(self.slots)
        buffer = np.empty((2 * (count + extra), self.buffer.shape[1]), self.buffer.dtype)
        buffer[:count] = self.buffer[self.rows]
        return Tail(self.slots, np.arange(count), buffer, count)

    def search(self, query: Floats, k: int, allowed: Mask) -> Matches:
        covered = self.slots[: np.searchsorted(self.slots, len(allowed))]
        chosen = np.flatnonzero(allowed[covered])
        rows = self.rows[chosen]
        if len(rows) < NARROW_SHARE * self.used:
            scores = inner_products(self.buffer, query, rows)
        else:
            scores = inner_products(self.buffer[: self.used], query)[rows]
        return best(self.slots[chosen], scores, k)
