"""Many-to-many facts about photos, as arrays."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from annotator.arrays import Mask, Slots


def _none() -> NDArray[np.int32]:
    return np.empty(0, np.int32)


@dataclass(frozen=True)
class Postings:
    """Rows of (key, slot, value) in order of key: a keyword and a verdict, a folder, an album."""

    keys: NDArray[np.int32] = field(default_factory=_none)
    slots: Slots = field(default_factory=_none)
    values: NDArray[np.int32] = field(default_factory=_none)

    def span(self, key: int) -> slice:
        # Bounds of another type would make NumPy convert all the keys.
        return slice(*self.keys.searchsorted(np.array([key, key + 1], np.int32)))

    def slots_of(self, key: int) -> Slots:
        return self.slots[self.span(key)]

    def slots_of_any(self, keys: Iterable[int]) -> Slots:
        """A slot comes once for each of the keys that it has."""
        wanted = np.fromiter(keys, np.int32)
        spans = map(slice, *self.keys.searchsorted([wanted, wanted + 1]).tolist())
        return np.concatenate([_none(), *map(self.slots.__getitem__, spans)])

    def replacing(self, changed: Mask, rows: NDArray[Any]) -> Self:
        """With the rows of the changed slots replaced by `rows`, an (n, 3) array."""
        outdated = changed[self.slots]
        if not len(rows) and not outdated.any():
            return self
        rows = rows[np.argsort(rows[:, 0], kind="stable")].astype(np.int32)
        kept = [column[~outdated] for column in (self.keys, self.slots, self.values)]
        places = kept[0].searchsorted(rows[:, 0])
        return type(self)(*(np.insert(old, places, rows[:, i]) for i, old in enumerate(kept)))
