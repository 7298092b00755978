"""Where DIMATEX cuts each axis into intervals. Thresholds are (dimensions, intervals - 1).

`word_areas` is (blobs, words): a blob counts towards each word of its photo, by its area.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse, special

from annotator.arrays import Mask, Rows
from annotator.learning.measures import Doubles, ratio

Codes = NDArray[np.int64]

E2_CANDIDATES = np.linspace(0.025, 0.975, 39)
JOINT_STEPS = (0.2, 0.1, 0.05)
# In photos: how much of the prior a cluster's words are mixed with when thresholds are compared.
JOINT_PRIOR = 0.1
# Keeps the words that no codebook can explain from deciding the comparison.
JOINT_FLOOR = 0.01


def digits_of(values: Doubles, thresholds: Doubles) -> Codes:
    """The interval of each value, from 0 to y - 1."""
    return np.asarray((values[..., None] >= thresholds).sum(axis=-1))


def place_values(dimensions: int, intervals: int) -> Codes:
    return intervals ** np.arange(dimensions, dtype=np.int64)[::-1]


def cluster_codes(values: Doubles, thresholds: Doubles) -> Codes:
    """Section 3: a cluster's name is its interval numbers in a row, read here as one number."""
    return digits_of(values, thresholds) @ place_values(len(thresholds), thresholds.shape[1] + 1)


def numbered(keys: NDArray[np.integer]) -> Rows:
    """Each key's rank among the distinct keys."""
    return np.unique(keys, return_inverse=True)[1]


def sum_by(owners: NDArray[np.integer], count: int, rows: sparse.csr_array) -> sparse.csr_array:
    """(count, columns): the sum of each owner's rows."""
    members = (np.ones(len(owners), rows.dtype), (owners, np.arange(len(owners))))
    return sparse.csr_array(members, shape=(count, len(owners))) @ rows


def entropy(counts: Doubles) -> Doubles:
    """In bits, of the word counts along the last axis."""
    shares = ratio(counts, counts.sum(axis=-1, keepdims=True))
    return np.asarray(special.entr(shares).sum(axis=-1) / np.log(2))


def split_entropy(subsets: Doubles) -> float:
    """Equation 1, for (subsets, words) counts: their entropies, weighted by their sizes."""
    return float(ratio(subsets.sum(axis=1), subsets.sum()) @ entropy(subsets))


def information_gain(subsets: Doubles) -> float:
    """Equation 2."""
    return float(entropy(subsets.sum(axis=0))) - split_entropy(subsets)


def e1_thresholds(dimensions: int, intervals: int) -> Doubles:
    """Equal intervals: 0.5 when there are two."""
    return np.tile(np.arange(1, intervals) / intervals, (dimensions, 1))


def e2_thresholds(values: Doubles, word_areas: sparse.csr_array, intervals: int) -> Doubles:
    """For each dimension alone, the cuts with the most information gain, added one at a time."""
    thresholds = []
    for column in values.T:
        slices = digits_of(column, E2_CANDIDATES)
        counts = sum_by(slices, len(E2_CANDIDATES) + 1, word_areas).toarray()
        cuts: list[int] = []
        for _ in range(intervals - 1):
            gains = {
                cut: information_gain(np.add.reduceat(counts, sorted([0, *cuts, cut])))
                for cut in range(1, len(counts))
                if cut not in cuts
            }
            cuts.append(max(gains, key=gains.__getitem__))
        thresholds.append(E2_CANDIDATES[np.sort(cuts) - 1])
    return np.array(thresholds)


class CrossedLikelihood:
    """How well cluster codes explain words: the sum of log P(w | I) over each photo's words, with
    half the photos judged by the other half's codebook.

    Mutual information on the training blobs would only reward having more clusters.
    """

    def __init__(self, word_areas: sparse.csr_array, photos: Rows, half: Mask) -> None:
        pairs, self.vocabulary = word_areas.tocoo(), word_areas.shape[1]
        self.blobs, self.words, self.areas = pairs.row, pairs.col, pairs.data
        self.side = half[self.blobs]
        self.tags = numbered(photos[self.blobs] * self.vocabulary + self.words)
        self.prior = np.bincount(self.words, self.areas)[self.words] / self.areas.sum()

    def in_other_half(self, keys: Rows) -> Doubles:
        totals = np.bincount(2 * keys + self.side, self.areas, 2 * keys.max() + 2)
        return np.asarray(totals[2 * keys + ~self.side])

    def __call__(self, codes: Codes) -> float:
        clusters = numbered(codes)[self.blobs]
        joint = self.in_other_half(numbered(clusters * self.vocabulary + self.words))
        given = (joint + JOINT_PRIOR * self.prior) / (self.in_other_half(clusters) + JOINT_PRIOR)
        return float(np.log(np.bincount(self.tags, self.areas * given) + JOINT_FLOOR).sum())


def joint_thresholds(values: Doubles, intervals: int, quality: CrossedLikelihood) -> Doubles:
    """Section 6: from E1, moves one threshold at a time to where the whole codebook does best."""
    thresholds = e1_thresholds(values.shape[1], intervals)
    places = place_values(values.shape[1], intervals)
    for step in JOINT_STEPS:
        for dimension, cut in np.ndindex(thresholds.shape):
            column, place, now = values[:, dimension], places[dimension], thresholds[dimension, cut]
            rest = cluster_codes(values, thresholds) - place * (column >= now)
            candidates = (now, now - step, now + step)
            qualities = [quality(rest + place * (column >= at)) for at in candidates]
            thresholds[dimension, cut] = candidates[np.argmax(qualities)]
    return np.sort(thresholds)
