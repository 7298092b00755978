"""Whether a keyword's held-out scores are better than chance."""

import numpy as np
from numpy.typing import NDArray

from annotator.arrays import Floats

Ranks = NDArray[np.floating]

# A learnable keyword's ranks follow Beta(a, 1) for one of these a; chance is a = 1.
SKILLS = (0.1, 0.25, 0.5, 0.7)


def ranks_among(scores: Floats, others: Floats) -> Ranks:
    """For each score, the share of `others` above it, inside 0..1. Ties count half."""
    ordered = np.sort(others)
    below = np.searchsorted(ordered, scores, "left") + np.searchsorted(ordered, scores, "right")
    return np.asarray(1 - (below + 1) / (2 * len(others) + 2))


def log_bayes_factor(
    ranks: Ranks, bursts: NDArray[np.integer], skills: tuple[float, ...] = SKILLS
) -> float:
    """The evidence for skill over chance, in which each burst counts once."""
    _, members, sizes = np.unique(bursts, return_inverse=True, return_counts=True)
    logs = (
        len(sizes) * np.log(skills)
        + (np.array(skills) - 1) * (np.log(ranks) / sizes[members]).sum()
    )
    return float(np.logaddexp.reduce(logs) - np.log(len(skills)))


def beats_chance(ranks: Ranks, bursts: NDArray[np.integer], others: int) -> bool:
    """The bar rises with a keyword's photos, since a common random one would do the most harm.

    Among few `others` no rank can prove much, and the keyword has the benefit of the doubt.
    """
    strictness = np.interp(others, [10, 200], [0, 1])
    needed = 2 * strictness - 1.5 + (1 + strictness) * np.log(len(np.unique(bursts)))
    return bool(log_bayes_factor(ranks, bursts) > needed)
