"""When and where a library's photos were taken, and in which folders they lie."""

import hashlib
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from annotator.arrays import Mask, Rows

Integers = NDArray[np.int64]
# From the widest level down: a country, region and town, or the parts of a folder's path.
Levels = tuple[str, ...]

HOUR, DAY = 3600, 86400
UNKNOWN = np.iinfo(np.int64).min
# A party that goes on past midnight belongs to the day before, up to this hour.
SMALL_HOURS = 5
# After so long without a photo, something else has begun.
PAUSE = 2 * HOUR


class Axis:
    """Photos in an order in which each group, such as a week or a country, is one interval."""

    def __init__(self, positions: Integers) -> None:
        self.positions = positions
        known = np.flatnonzero(positions != UNKNOWN)
        self.order = known[np.argsort(positions[known], kind="stable")]
        self._sorted = positions[self.order]

    def __len__(self) -> int:
        return len(self.order)

    def of(self, photos: Rows) -> Integers:
        """The positions of those of the photos that have one, ascending."""
        positions = self.positions[photos]
        return np.sort(positions[positions != UNKNOWN])

    def between(self, first: int, last: int) -> Rows:
        return self.order[slice(*self._sorted.searchsorted([first, last + 1]))]


class Tree(Axis):
    """Nested groups. A photo's position is that of its leaf among all leaves, sorted."""

    def __init__(self, leaves: Sequence[Levels], leaf_of: NDArray[Any]) -> None:
        """`leaf_of` numbers `leaves` for each photo, or is -1. A leaf without levels is unknown."""
        self.leaves = sorted(set(leaves) - {()})
        place = {leaf: at for at, leaf in enumerate(self.leaves)}
        super().__init__(np.array([*(place.get(one, UNKNOWN) for one in leaves), UNKNOWN])[leaf_of])

    def interval(self, node: Levels) -> tuple[int, int]:
        after = (*node[:-1], node[-1] + "\0")
        return bisect_left(self.leaves, node), bisect_left(self.leaves, after) - 1

    def holding(self, photos: Rows, share: float) -> list[Levels]:
        """The nodes that hold this share (over half) of the photos it knows, deepest first."""
        positions = self.of(photos)
        if not len(positions):
            return []
        # An interval with more than half of them includes the middle one.
        leaf = self.leaves[positions[len(positions) // 2]]
        nodes = [leaf[:depth] for depth in range(len(leaf), 0, -1)]
        needed = share * len(positions)
        return [node for node in nodes if count_in(positions, *self.interval(node)) >= needed]


def count_in(ascending: Integers, first: int, last: int) -> int:
    return int(np.diff(ascending.searchsorted([first, last + 1]))[0])


def days_of(seconds: Integers) -> Integers:
    """Days from 1970 by the camera's clock."""
    days = np.full(len(seconds), UNKNOWN)
    order = Axis(seconds).order
    ordered = seconds[order]
    starts = np.diff(ordered, prepend=ordered[:1] - PAUSE) >= PAUSE
    began = ordered[starts][np.cumsum(starts) - 1] // DAY
    calendar = ordered // DAY
    days[order] = calendar - ((ordered % DAY < SMALL_HOURS * HOUR) & (began < calendar))
    return days


@dataclass(frozen=True)
class Circumstances:
    """Photos that are not to count, such as those in the trash, are unknown on every axis."""

    live: Mask
    seconds: Integers
    places: Tree
    folders: Tree

    @classmethod
    def of(cls, live: Mask, seconds: Integers, is_guess: Mask, places: Tree, folders: Tree) -> Self:
        # A clock that was never set starts at midnight on 1 January.
        moments = seconds.astype("datetime64[s]")
        unset = moments == moments.astype("datetime64[Y]")
        trusted = np.where(live & ~is_guess & ~unset, seconds, UNKNOWN)
        return cls(live, trusted, places, folders)

    @cached_property
    def count(self) -> int:
        return int(self.live.sum())

    @cached_property
    def digest(self) -> str:
        found = hashlib.sha256(repr((self.places.leaves, self.folders.leaves)).encode())
        for array in (self.live, self.seconds, self.places.positions, self.folders.positions):
            found.update(array.tobytes())
        return found.hexdigest()

    @cached_property
    def days(self) -> Axis:
        return Axis(days_of(self.seconds))
