"""The arrays that indexes take and give, and the ranking they share."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from annotator.arrays import Floats, Mask, Rows, Slots

# Slots and their scores.
Matches = tuple[Slots, Floats]


def as_slots(slots: ArrayLike) -> Slots:
    numbers = np.asarray(slots, np.int64)
    if numbers.ndim != 1 or (numbers < 0).any():
        raise ValueError("Slots must be a flat list of numbers from 0 up.")
    return numbers


def as_stored(vectors: ArrayLike, dimensions: int, approximate: bool) -> NDArray[Any]:
    """Vectors at the precision an index keeps: float16 for embeddings, else float32."""
    stored = np.ascontiguousarray(vectors, np.float16 if approximate else np.float32)
    if stored.size and stored.shape[1:] != (dimensions,):
        raise ValueError(f"Expected vectors of shape (n, {dimensions}), not {stored.shape}.")
    return stored.reshape(-1, dimensions)


def locate(ascending: Slots, slots: Slots) -> tuple[Rows, Mask]:
    """Where each slot stands among the ascending ones, and whether it is there at all."""
    rows = np.searchsorted(ascending, slots)
    found = rows < len(ascending)
    found[found] = ascending[rows[found]] == slots[found]
    return rows, found


def best(slots: Slots, scores: Floats, k: int) -> Matches:
    """The k highest scores, best first; ties go to the lower slot. NaN never matches."""
    keep = ~np.isnan(scores)
    if np.count_nonzero(keep) > k:
        keep = scores >= np.partition(scores[keep], -k)[-k]
    slots, scores = slots[keep], scores[keep]
    order = np.lexsort((slots, -scores))[:k]
    return slots[order], scores[order]
