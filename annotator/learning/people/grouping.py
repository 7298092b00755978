"""Groups faces that seem one person, by average linkage, a few new faces at a time.

The mean cosine between two groups' faces is the inner product of their mean vectors, so a group
needs no more than its sum and its size.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotator.arrays import Floats, Mask, Rows, batches
from annotator.progress import Progress, no_progress

NO_GROUP = -1
# The mean cosine at which two groups are one person, and at which an unclear face joins one.
LINKAGE, UNCLEAR_LINKAGE = 0.39, 0.43
# Among more faces, strangers resemble each other by chance more often. A merger is judged on as
# many faces as its smaller side has, so that of a single face needs this much more.
CHANCE_MARGIN = 0.05
# A larger group is looked at again only each time that it doubles.
ALWAYS_REVIEWED = 32
NEW_AT_ONCE, GROUPS_AT_ONCE = 4096, 16_384
Numbers = NDArray[np.int64]


@dataclass(frozen=True)
class Faces:
    # (faces, dimensions) unit vectors.
    vectors: NDArray[Any]
    # The faces of one picture share a number, and are different people.
    pictures: Numbers
    # Only clear faces start a group or count in its mean, so a blur cannot join two people.
    clear: Mask
    groups: Numbers
    # A person put these in their groups. Two groups that have such faces are never merged.
    placed: Mask


def extend_groups(
    faces: Faces, new: Rows, first_free: int, progress: Progress = no_progress
) -> Numbers:
    """Every face's group, once the `new` ones are in. New groups count from `first_free`."""
    groups = _extended(faces, new, first_free, progress)
    parting = [_minority(faces, rows) for rows in _outgrown(faces, groups, new)]
    if not any(map(len, parting)):
        return groups
    first_free, again = max(first_free, int(groups.max()) + 1), np.concatenate(parting)
    groups[again] = NO_GROUP
    return _extended(replace(faces, groups=groups), again, first_free, no_progress)


def _outgrown(faces: Faces, groups: Numbers, new: Rows) -> Iterator[Rows]:
    """The faces of each group that is worth another look, now that it has more of them.

    Two people who look alike are easily joined while there is only a face or two of each.
    """
    numbers, added = np.unique(groups[new], return_counts=True)
    rows = np.flatnonzero(np.isin(groups, numbers))
    rows = rows[np.argsort(groups[rows], kind="stable")]
    parts = np.split(rows, groups[rows].searchsorted(numbers[1:]))
    for number, count, part in zip(numbers.tolist(), added.tolist(), parts, strict=False):
        size, before = len(part), len(part) - count
        has_doubled = size.bit_length() > before.bit_length()
        is_due = size <= ALWAYS_REVIEWED or (has_doubled and size <= NEW_AT_ONCE)
        if number != NO_GROUP and before and size > 2 and is_due and not faces.placed[part].any():
            yield part


def _minority(faces: Faces, rows: Rows) -> Rows:
    """Those that would not be in the largest group, if all of these had come at once."""
    nowhere = np.full(len(rows), NO_GROUP)
    some = Faces(
        faces.vectors[rows], faces.pictures[rows], faces.clear[rows], nowhere, faces.placed[rows]
    )
    groups = _extended(some, np.arange(len(rows)), 0, no_progress)
    return np.asarray(rows[groups != np.bincount(groups[groups != NO_GROUP], minlength=1).argmax()])


def _extended(faces: Faces, new: Rows, first_free: int, progress: Progress) -> Numbers:
    table = _Table(faces, first_free)
    clear = new[faces.clear[new]]
    for start in range(0, len(clear), NEW_AT_ONCE):
        progress(start / len(clear), "Grouping faces")
        table.merge(table.add(clear[start : start + NEW_AT_ONCE]))
    changed = bool(len(clear))
    unclear = np.flatnonzero(~faces.clear & (faces.groups == NO_GROUP) & ~faces.placed)
    # An unclear face gets another chance with each group that has grown.
    table.attach(np.intersect1d(unclear, new), np.arange(table.used))
    if changed:
        table.attach(np.setdiff1d(unclear, new), np.flatnonzero(table.grown))
    return table.groups()


class _Table:
    """A row for each group. A row that was merged away has size 0 and points at its heir."""

    def __init__(self, faces: Faces, first_free: int) -> None:
        from scipy.sparse import csr_array

        self.faces = faces
        grouped = np.flatnonzero(faces.groups != NO_GROUP)
        numbers, rows = np.unique(faces.groups[grouped], return_inverse=True)
        self.used, room = len(numbers), len(faces.groups) - len(grouped)
        self.numbers = np.concatenate([numbers, first_free + np.arange(room)])
        count = len(self.numbers)
        self.row_of = np.full(len(faces.groups), NO_GROUP)
        self.row_of[grouped] = rows
        self.heirs, self.grown = np.arange(count), np.zeros(count, bool)
        self.placed = np.bincount(rows, faces.placed[grouped], count) > 0
        self.sizes = np.bincount(rows, faces.clear[grouped], count).astype(np.float32)
        self.means = np.zeros((count, faces.vectors.shape[1]), np.float32)
        shares = faces.clear[grouped] / np.maximum(self.sizes[rows], 1)
        averaging = csr_array((shares, (rows, grouped)), (self.used, len(faces.groups)), np.float32)
        self.means[: self.used] = averaging @ faces.vectors.astype(np.float32, copy=False)
        self._by_row = grouped[np.argsort(rows, kind="stable")]
        self._starts = np.cumsum(np.bincount(rows + 1, minlength=count + 1))
        self._pictures: dict[int, set[int]] = {}

    def add(self, new: Rows) -> Rows:
        rows = np.arange(self.used, self.used + len(new))
        self.used += len(new)
        self.row_of[new], self.sizes[rows], self.means[rows] = rows, 1, self.faces.vectors[new]
        self.placed[rows], self.grown[rows] = self.faces.placed[new], True
        for row, picture in zip(rows.tolist(), self.faces.pictures[new].tolist(), strict=True):
            self._pictures[row] = {picture}
        return rows

    def pictures(self, row: int) -> set[int]:
        if row not in self._pictures:
            members = self._by_row[self._starts[row] : self._starts[row + 1]]
            self._pictures[row] = set(self.faces.pictures[members].tolist())
        return self._pictures[row]

    def merge(self, active: Rows) -> None:
        """Each round joins the closest pairs first. Only what it changed is looked at again."""
        while len(active):
            live = np.flatnonzero(self.sizes[: self.used])
            pairs, cosines = _close_pairs(self.means[active], self.means, live, LINKAGE)
            pairs[:, 0] = active[pairs[:, 0]]
            changed = set()
            for pair in pairs[np.argsort(-cosines, kind="stable")].tolist():
                one, other = sorted(map(self._final, pair))
                if one != other and self._may_merge(one, other):
                    self._join(one, other)
                    changed.add(one)
            active = np.array(sorted({self._final(row) for row in changed}), np.intp)

    def _final(self, row: int) -> int:
        while self.heirs[row] != row:
            row = int(self.heirs[row])
        return row

    def _may_merge(self, one: int, other: int) -> bool:
        needed = LINKAGE + CHANCE_MARGIN / min(self.sizes[one], self.sizes[other])
        if self.means[one] @ self.means[other] < needed or (
            self.placed[one] and self.placed[other]
        ):
            return False
        # A mirror or a portrait on the wall can show one person twice, but seldom does.
        together = len(self.pictures(one) & self.pictures(other))
        return bool(together <= 0.1 * min(self.sizes[one], self.sizes[other]))

    def _join(self, one: int, other: int) -> None:
        sizes = self.sizes[[one, other]]
        self.means[one] = sizes @ self.means[[one, other]] / sizes.sum()
        self.sizes[one], self.sizes[other], self.heirs[other] = sizes.sum(), 0, one
        self.placed[one] |= self.placed[other]
        self.grown[one] = True
        self.pictures(one).update(self.pictures(other))

    def attach(self, unclear: Rows, candidates: Rows) -> None:
        candidates = candidates[self.sizes[candidates] > 1]
        pairs, cosines = _close_pairs(
            self.faces.vectors[unclear], self.means, candidates, UNCLEAR_LINKAGE
        )
        for place, row in pairs[np.argsort(-cosines, kind="stable")].tolist():
            face, picture = unclear[place], int(self.faces.pictures[unclear[place]])
            if self.row_of[face] == NO_GROUP and picture not in self.pictures(row):
                self.row_of[face] = row
                self.pictures(row).add(picture)

    def groups(self) -> Numbers:
        while ((further := self.heirs[self.heirs]) != self.heirs).any():
            self.heirs = further
        return np.append(self.numbers[self.heirs], NO_GROUP).take(self.row_of)


def _close_pairs(
    vectors: NDArray[Any], means: Floats, candidates: Rows, least: float, most: int = 4
) -> tuple[Rows, Floats]:
    """(place in `vectors`, row of `means`) and the cosine, for each vector's closest few rows."""
    found = [(np.empty(0, np.intp), np.empty(0, np.intp), np.empty(0, np.float32))]
    for start in range(0, len(candidates), GROUPS_AT_ONCE):
        rows = candidates[start : start + GROUPS_AT_ONCE]
        some = means[rows].T
        for batch in batches(len(vectors)):
            cosines = vectors[batch].astype(np.float32, copy=False) @ some
            places, columns = np.divmod(np.flatnonzero(cosines >= least), len(rows))
            found.append((places + batch.start, rows[columns], cosines[places, columns]))
    places, rows, cosines = map(np.concatenate, zip(*found, strict=True))
    order = np.lexsort((-cosines, places))
    order = order[np.arange(len(order)) - places[order].searchsorted(places[order]) < most]
    return np.column_stack([places[order], rows[order]]), cosines[order]
