"""Annotation length: the search for PATSI's (k, t), and for any threshold on scores."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from annotator.arrays import Floats, Mask
from annotator.learning.measures import Doubles, f_score, ratio

# Votes that should equal the threshold may fall short of it by rounding.
ROUNDING = 1e-6
COARSE_STEPS = 6


def reaches(scores: Floats, threshold: float) -> Mask:
    """Step 6: the words whose sum is greater than or equal to t."""
    return (scores >= threshold * (1 - ROUNDING)) & (scores > 0)


class Quality:
    """Scores held-out annotations for many thresholds at once."""

    def __init__(self, given: Mask, known: Mask, criterion: str) -> None:
        self.given, self.known = given, known
        self.per_photo = criterion == "photo"
        self.totals = given.sum(axis=1 if self.per_photo else 0)

    def __call__(self, scores: Floats, thresholds: Doubles) -> Doubles:
        """(3, thresholds): precision, recall and F. The thresholds ascend.

        Per photo, F is equation 8 with the F-score as Q. Per word, it is the F1 of the means.
        """
        cells = np.flatnonzero(reaches(scores, float(thresholds[0])) & self.known)
        owners = cells // scores.shape[1] if self.per_photo else cells % scores.shape[1]
        bars = (thresholds[1:] * (1 - ROUNDING)).astype(np.float32)
        bins = np.searchsorted(bars, scores.ravel()[cells], "right") * len(self.totals) + owners

        def counts(among: NDArray[np.intp]) -> NDArray[np.intp]:
            table = np.bincount(among, minlength=len(thresholds) * len(self.totals))
            at_least = table.reshape(len(thresholds), -1)[::-1].cumsum(axis=0)[::-1]
            return at_least[:, self.totals > 0]

        right = counts(bins[self.given.ravel()[cells]])
        precision, recall = ratio(right, counts(bins)), right / self.totals[self.totals > 0]
        means = precision.mean(axis=1), recall.mean(axis=1)
        f = f_score(precision, recall).mean(axis=1) if self.per_photo else f_score(*means)
        return np.stack([*means, f])


def middle_best(values: Doubles) -> int:
    """Of equally good thresholds, the middle one is the safest on new photos."""
    best = np.flatnonzero(values == values.max())
    return int(best[len(best) // 2])


def best_threshold(scores: Floats, quality: Quality) -> float:
    """The probability above which words are emitted with the best F."""
    thresholds = np.geomspace(0.01, 1, 81)
    return float(thresholds[middle_best(quality(scores, thresholds)[2])])


def iterative_refinement(
    votes: Callable[[int], Floats], quality: Quality, ks: tuple[int, int], t: float | None = None
) -> tuple[int, float]:
    """Equation 9: a coarse grid, then ever finer ones around the best point until none is better.

    `votes(k)` are held-out votes, `ks` the least and most k, and `t` a threshold to keep fixed.
    """
    votes = lru_cache(maxsize=4)(votes)
    best, best_k, best_t = -1.0, ks[0], t or 1.0
    # Both are searched in ratios, since their effect is relative.
    k_step = (ks[1] / ks[0]) ** (1 / COARSE_STEPS)
    k_grid = ks[0] * k_step ** np.arange(COARSE_STEPS + 1)
    t_grid, t_span = 2 ** np.linspace(-5, 6, 45), 2.0
    while True:
        before = best
        thresholds = np.array([t]) if t else t_grid
        for k in np.unique(np.clip(np.rint(k_grid), *ks).astype(int)).tolist():
            values = quality(votes(k), thresholds)[2]
            if values.max() > best:
                best, best_k, best_t = values.max(), k, float(thresholds[middle_best(values)])
        if best <= before:
            return best_k, best_t
        k_step, t_span = k_step**0.5, t_span**0.5
        k_grid = best_k * k_step ** np.array([-1, -0.5, 0, 0.5, 1])
        t_grid = best_t * t_span ** np.linspace(-1, 1, 17)
