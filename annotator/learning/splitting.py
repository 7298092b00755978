"""Where DIMATEX cuts each axis into intervals. Thresholds are (dimensions, intervals - 1).

`word_areas` is (blobs, words): a blob counts towards each word of its photo, by its area.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse, special

from annotator.learning.base import Mask
from annotator.learning.measures import Doubles, ratio

Codes = NDArray[np.int64]

E2_CANDIDATES = np.linspace(0.025, 0.975, 39)
JOINT_CANDIDATES = np.linspace(0, 1, 11)
JOINT_SWEEPS = 2
# In photos: how much of the prior a cluster's words are mixed with when thresholds are compared.
JOINT_PRIOR = 1.0


def digits_of(values: Doubles, thresholds: Doubles) -> Codes:
    """The interval of each value, from 0 to y - 1."""
    return np.asarray((values[..., None] >= thresholds).sum(axis=-1))


def place_values(dimensions: int, intervals: int) -> Codes:
    return intervals ** np.arange(dimensions, dtype=np.int64)[::-1]


def cluster_codes(values: Doubles, thresholds: Doubles) -> Codes:
    """Section 3: a cluster's name is its interval numbers in a row, read here as one number."""
    return digits_of(values, thresholds) @ place_values(len(thresholds), thresholds.shape[1] + 1)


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


def crossed_likelihood(codes: Codes, pairs: sparse.coo_array, half: Mask) -> float:
    """The log-likelihood of the blobs' words, each half under the other half's codebook.

    Mutual information on the training blobs would only reward having more clusters.
    """
    clusters = np.unique(codes, return_inverse=True)[1][pairs.row]
    cells = np.unique(clusters * pairs.shape[1] + pairs.col, return_inverse=True)[1]
    side = half[pairs.row]

    def in_other_half(keys: NDArray[np.intp]) -> Doubles:
        return np.bincount(2 * keys + side, pairs.data, 2 * keys.max() + 2)[2 * keys + ~side]

    prior = np.bincount(pairs.col, pairs.data)[pairs.col] / pairs.data.sum()
    likelihood = (in_other_half(cells) + JOINT_PRIOR * prior) / (
        in_other_half(clusters) + JOINT_PRIOR
    )
    return float(pairs.data @ np.log(likelihood))


def joint_thresholds(
    values: Doubles, word_areas: sparse.csr_array, intervals: int, half: Mask
) -> Doubles:
    """Section 6: from E1, moves one threshold at a time to where the whole codebook does best."""
    thresholds, pairs = e1_thresholds(values.shape[1], intervals), word_areas.tocoo()
    if not pairs.nnz:
        return thresholds
    places = place_values(values.shape[1], intervals)
    for _ in range(JOINT_SWEEPS):
        for dimension, cut in np.ndindex(thresholds.shape):
            column, place, now = values[:, dimension], places[dimension], thresholds[dimension, cut]
            rest = cluster_codes(values, thresholds) - place * (column >= now)
            thresholds[dimension, cut] = max(
                (now, *JOINT_CANDIDATES),
                key=lambda at: crossed_likelihood(rest + place * (column >= at), pairs, half),  # noqa: B023
            )
    return np.sort(thresholds)
