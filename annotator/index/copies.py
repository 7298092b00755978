"""Near-copies among 64-bit perceptual hashes, by multi-index hashing.

Cut the hashes into parts. Two hashes that differ in few bits must differ in very few within
some part, so each is compared only with those found by flipping that many bits of a part.
"""

import math
from collections.abc import Iterator
from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike, NDArray

from annotator.arrays import Rows

Hashes = NDArray[np.uint64]

HASH_BITS = 64
# With fewer parts, a table over all values of one part would not fit in memory.
FEWEST_PARTS = 3
MOST_PARTS = 16


def near_copies(hashes: ArrayLike, max_distance: int) -> Rows:
    """Pairs (i, j) with i < j whose hashes differ in at most `max_distance` bits, as (p, 2).

    The first of several equal hashes stands for them all: the others are paired with it alone.
    So the pairs join the same groups as all pairs would, and n equal hashes give only n - 1.
    """
    if not 0 <= max_distance <= HASH_BITS:
        raise ValueError(f"The distance must be from 0 to {HASH_BITS} bits.")
    distinct, first, kind = np.unique(
        np.asarray(hashes, np.int64).view(np.uint64), return_index=True, return_inverse=True
    )
    repeats = np.flatnonzero(first[kind] != np.arange(len(kind)))
    found = [np.column_stack([first[kind[repeats]], repeats])]
    found += [first[pairs] for pairs in _near_pairs(distinct, max_distance)]
    pairs = np.sort(np.concatenate(found), axis=1)
    return pairs[np.lexsort((pairs[:, 1], pairs[:, 0]))]


def _plan(parts: int, max_distance: int) -> list[tuple[range, int]]:
    """Each part's bits, and the radius to search in it.

    Parts interleave, because neighbouring bits of a perceptual hash tend to agree. The radii,
    each plus one, add up to more than the distance, so no near pair escapes every part.
    """
    return [
        (range(part, HASH_BITS, parts), (max_distance - part) // parts)
        for part in range(min(parts, max_distance + 1))
    ]


def _cost(plan: list[tuple[range, int]], count: int) -> float:
    """Roughly the table cells, look-ups and comparisons that a plan takes."""
    cost = 0.0
    for bits, radius in plan:
        cells = 2 ** len(bits)
        flips = sum(math.comb(len(bits), flipped) for flipped in range(radius + 1))
        cost += cells + flips * count * (1 + 3 * count / cells)
    return cost


def _near_pairs(hashes: Hashes, max_distance: int) -> Iterator[Rows]:
    """Every near pair of distinct hashes, once."""
    plans = (_plan(parts, max_distance) for parts in range(FEWEST_PARTS, MOST_PARTS + 1))
    searched: list[tuple[np.uint64, int]] = []
    for bits, radius in min(plans, key=lambda plan: _cost(plan, len(hashes))):
        keys = np.zeros(len(hashes), np.uint64)
        for place, bit in enumerate(bits):
            keys |= (hashes >> bit & 1) << place
        order = np.argsort(keys)
        ordered = hashes[order]
        for left, right in _candidates(keys[order].astype(np.intp), len(bits), radius):
            differences = ordered[left] ^ ordered[right]
            near = np.flatnonzero(np.bitwise_count(differences) <= max_distance)
            if len(near):
                for earlier_bits, earlier_radius in searched:
                    near = near[np.bitwise_count(differences[near] & earlier_bits) > earlier_radius]
                yield np.column_stack([order[left[near]], order[right[near]]])
        searched.append((np.uint64(sum(1 << bit for bit in bits)), radius))


def _candidates(keys: Rows, width: int, radius: int) -> Iterator[tuple[Rows, Rows]]:
    """Every pair of places among the ascending keys whose keys are within the radius, once."""
    sizes = np.bincount(keys, minlength=1 << width)
    ends, occupied = np.cumsum(sizes), sizes > 0
    places = np.arange(len(keys))
    yield from _runs(places, places + 1, ends[keys])
    for highest in range(width if radius else 0):
        # Of two keys, the one with a 0 at their highest differing bit looks for the other.
        seekers = np.flatnonzero(keys >> highest & 1 == 0)
        raised = keys[seekers] | 1 << highest
        for count in range(radius):
            for lower in combinations(range(highest), count):
                sought = raised ^ sum(1 << bit for bit in lower)
                hits = np.flatnonzero(occupied[sought])
                cells = sought[hits]
                stops = ends[cells]
                yield from _runs(seekers[hits], stops - sizes[cells], stops)


def _runs(left: Rows, right: Rows, stops: Rows) -> Iterator[tuple[Rows, Rows]]:
    """Pair each left with right, right + 1 ... up to its stop, a step at a time to bound memory."""
    while len(going := np.flatnonzero(right < stops)):
        left, right, stops = left[going], right[going], stops[going]
        yield left, right
        right = right + 1
