"""Which examples an annotator learns from, and what they say."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from annotator.arrays import FeatureArrays, Mask, Rows
from annotator.learning.base import GIVEN, CannotLearn, Examples
from annotator.learning.bursts import burst_groups

# Leave-one-out is quadratic in this, and scoring linear.
MOST_REFERENCES = 10_000
# burst_groups reads it, so annotators ask for it whichever features they compare.
BURST_KIND = "look"


def reference_rows(examples: Examples, most: int = MOST_REFERENCES) -> Rows:
    """The photos that say something, ascending. Past `most`, rare words keep their photos."""
    given = examples.labels == GIVEN
    if not given.any():
        raise CannotLearn("No photo has a keyword yet. Tag a few photos first.")
    rows = np.flatnonzero(examples.tagged | examples.labels.any(axis=1))
    if len(rows) <= most:
        return rows
    rows = np.random.default_rng(0).permutation(rows)
    # Half the places go to each word's first photo, then each word's second, and so on.
    turns = np.full(len(rows), len(rows))
    words, places = np.nonzero(given[rows].T)
    np.minimum.at(turns, places, np.arange(len(words)) - np.searchsorted(words, words))
    turns[np.argsort(turns, kind="stable")[most // 2 :]] = len(rows)
    return np.sort(rows[np.argsort(turns, kind="stable")[:most]])


@dataclass(frozen=True)
class Evidence:
    """The reference photos among the examples."""

    rows: Rows
    features: FeatureArrays
    labels: NDArray[np.int8]
    tagged: Mask
    # Where the presence or absence of a word is evidence.
    known: Mask
    groups: NDArray[np.integer]

    @classmethod
    def of(cls, examples: Examples, kinds: tuple[str, ...]) -> "Evidence":
        rows = reference_rows(examples)
        wanted = {*kinds, "embedding", "blobs"} & set(examples.features)
        features = {kind: examples.features[kind] for kind in wanted}
        some = replace(examples, features=features).subset(rows)
        groups = burst_groups(some) if some.groups is None else some.groups
        return cls(rows, some.features, some.labels, some.tagged, some.known, groups)

    @property
    def given(self) -> Mask:
        return np.asarray(self.labels == GIVEN)

    def folds(self, count: int) -> Rows:
        """A fold for each photo; a burst stays together."""
        names, members = np.unique(self.groups, return_inverse=True)
        return np.random.default_rng(0).permutation(len(names))[members] % count
