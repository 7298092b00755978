"""Whether a keyword's held-out scores are better than chance."""

import numpy as np
from numpy.typing import NDArray

from annotator.learning.base import Floats

# A learnable keyword's ranks follow Beta(a, 1) for one of these a; chance is a = 1.
SKILLS = np.array([0.1, 0.25, 0.5, 0.7])


def ranks_among(scores: Floats, others: Floats) -> NDArray[np.float64]:
    """For each score, the share of `others` above it, inside 0..1. Ties count half."""
    ordered = np.sort(others)
    below = np.searchsorted(ordered, scores, "left") + np.searchsorted(ordered, scores, "right")
    return np.asarray(1 - (below + 1) / (2 * len(others) + 2))


def beats_chance(ranks: NDArray[np.float64], bursts: NDArray[np.integer], others: int) -> bool:
    """A Bayes factor test on the ranks of a keyword's photos, in which a burst counts once.

    Among few other photos no rank can prove much, and the keyword has the benefit of the doubt.
    """
    _, members, sizes = np.unique(bursts, return_inverse=True, return_counts=True)
    count, logs = len(sizes), (np.log(ranks) / sizes[members]).sum()
    factor = np.logaddexp.reduce(count * np.log(SKILLS) + (SKILLS - 1) * logs) - np.log(len(SKILLS))
    needed = np.interp(others, [10, 200], [-1.5, 0.5]) + np.log(count)
    return bool(factor > needed)
