"""Nearest neighbours by inner product, over a shared snapshot and a private tail."""

import threading
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from annotator.arrays import Floats, Mask
from annotator.index.arrays import Matches, as_slots, as_stored, best, locate
from annotator.index.snapshots import Snapshot
from annotator.index.tail import Tail


class VectorIndex:
    """One library's vectors of one kind, numbered by slot. Safe to share among threads.

    Raises UnusableSnapshot if the snapshot has to be written again.
    """

    def __init__(self, dimensions: int, snapshot: Path | None, approximate: bool) -> None:
        self.dimensions = dimensions
        self.approximate = approximate
        self._snapshot = None if snapshot is None else Snapshot(snapshot, dimensions, approximate)
        # By slot: whether the snapshot holds its current vector.
        current = self._snapshot.rows >= 0 if self._snapshot else np.zeros(0, np.bool_)
        # Scoring float16 needs FAISS, which is not worth loading for a library with no snapshot.
        dtype = self._snapshot.vectors.dtype if self._snapshot else np.float32
        # Writers swap the pair as one, so readers need no lock.
        self._state = (current, Tail.empty(dimensions, dtype))
        self._adding = threading.Lock()

    @property
    def tail_size(self) -> int:
        return len(self._state[1].slots)

    def add(self, slots: ArrayLike, vectors: ArrayLike) -> None:
        """Add (n, dimensions) vectors, replacing any that these slots had."""
        slots = as_slots(slots)
        # Rounded as a snapshot would round them, so that writing one changes no ranking.
        stored = as_stored(vectors, self.dimensions, self.approximate)
        if len(stored) != len(slots):
            raise ValueError(f"Got {len(stored)} vectors for {len(slots)} slots.")
        with self._adding:
            current, tail = self._state
            replaced = slots[slots < len(current)]
            if current[replaced].any():
                current = current.copy()
                current[replaced] = False
            self._state = (current, tail.extended(slots, stored))

    def search(self, query: ArrayLike, k: int, allowed: Mask) -> Matches:
        """The slots and exact scores of the k best allowed vectors, best first.

        `allowed` is indexed by slot, and slots past its end are not allowed. Fewer than k come
        back only when fewer are allowed.
        """
        query = np.ascontiguousarray(query, np.float32)
        if query.shape != (self.dimensions,) or not np.isfinite(query).all():
            raise ValueError(f"A query must be {self.dimensions} finite numbers.")
        if k <= 0:
            return as_slots([]), np.empty(0, np.float32)
        allowed = np.asarray(allowed, np.bool_)
        current, tail = self._state
        if self._snapshot is None:
            return tail.search(query, k, allowed)
        searchable = np.zeros_like(current)
        shared = min(len(current), len(allowed))
        np.logical_and(current[:shared], allowed[:shared], out=searchable[:shared])
        slots, scores = self._snapshot.search(query, k, searchable)
        if not tail.used:
            return slots, scores
        new_slots, new_scores = tail.search(query, k, allowed)
        return best(np.concatenate([slots, new_slots]), np.concatenate([scores, new_scores]), k)

    def vectors(self, slots: ArrayLike) -> Floats:
        """The (n, dimensions) vectors of these slots. Raises KeyError for a slot with none."""
        slots = as_slots(slots)
        if not (present := self.has(slots)).all():
            raise KeyError(f"Slot {slots[~present][0]} has no vector.")
        tail = self._state[1]
        places, newer = locate(tail.slots, slots)
        if self._snapshot is not None and not newer.any():
            return self._snapshot.vectors_of(slots)
        vectors = np.empty((len(slots), self.dimensions), np.float32)
        vectors[newer] = tail.buffer[tail.rows[places[newer]]]
        if self._snapshot is not None:
            vectors[~newer] = self._snapshot.vectors_of(slots[~newer])
        return vectors

    def has(self, slots: ArrayLike) -> Mask:
        """Which of these slots have a vector."""
        slots = as_slots(slots)
        current, tail = self._state
        found = locate(tail.slots, slots)[1]
        covered = slots < len(current)
        found[covered] |= current[slots[covered]]
        return found
