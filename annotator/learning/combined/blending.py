"""The logistic model that turns the opinions of several parts into one probability.

Its weights are shared by all words, except that each word may shift a few of them as far as its
own photos justify. Tags are incomplete, so a word is tagged with probability `tagged_share`
times the probability that it is true (positive-unlabelled learning).
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotator.arrays import Floats, Mask
from annotator.learning.zero_shot.concepts import sigmoid

# The prior mean and deviation of each input's shared weight, and the deviation of a word's own.
# With few tags the means decide.
PRIORS = {
    "constant": (-2.0, 0.7, 0.3),
    "name": (0.7, 0.2, 0.08),
    "head": (1.0, 0.3, 0.05),
    "strong_head": (1.0, 1.0, 0.0),
    "best_head": (-0.2, 0.3, 0.0),
    "frequency": (0.2, 0.2, 0.0),
    "patsi": (0.4, 0.2, 0.0),
    "dimatex": (0.1, 0.05, 0.0),
}
# The prior mean and deviation of the logit of the tagged share.
SHARE_PRIOR = 3.0, 1.0
CAUTION = 0.6
MOST_PAIRS = 300_000


@dataclass(frozen=True)
class Blend:
    # (inputs, words): with each word's own shifts, and without.
    weights: Floats
    shared: Floats
    tagged_share: NDArray[np.float64]

    def logits(self, inputs: dict[str, Any], shared: bool = False) -> Floats:
        """`inputs` are arrays that broadcast to (photos, words); absent ones count as 0."""
        total = np.zeros(inputs["name"].shape, np.float32)
        for name, weights in zip(PRIORS, self.shared if shared else self.weights, strict=True):
            if name in inputs:
                total += inputs[name] * weights
        return total

    def true_logits(self, inputs: dict[str, Any]) -> Floats:
        # The fewer words are tagged, the less sure the correction, so it is held back a little.
        return self.logits(inputs) - np.float32(CAUTION * (1 - self.tagged_share))


def fit_blend(inputs: dict[str, Any], given: Mask, known: Mask, given_weights: Floats) -> Blend:
    """Fits held-out inputs where `known`. `given_weights` (words,) undo a biased sample."""
    means, spreads, own_spreads = np.array(list(PRIORS.values())).T
    own = np.flatnonzero(own_spreads)
    count, words = len(means), given.shape[1]
    start = Blend(means.astype(np.float32), means.astype(np.float32), np.array(1.0))
    rows, columns, weights = _sample(start.logits(inputs), given, known)
    tags = given[rows, columns]
    weights[tags] *= given_weights[columns[tags]]
    values = np.array(
        [np.broadcast_to(inputs.get(name, 0), given.shape)[rows, columns] for name in PRIORS],
        np.float64,
    )

    def gradient(shared: Any, per_pair: Any, terms: Any) -> NDArray[np.float64]:
        by_word = [np.bincount(columns, per_pair * terms[index], words) for index in own]
        return np.concatenate([[shared], terms @ per_pair, *by_word])

    centre = np.concatenate([[SHARE_PRIOR[0]], means, np.zeros(len(own) * words)])
    spread = np.concatenate([[SHARE_PRIOR[1]], spreads, np.repeat(own_spreads[own], words)])
    # Steps are measured in each parameter's own curvature, without which L-BFGS crawls.
    scale = (gradient(tags.sum() / 50, weights * tags / 2, values**2) + spread**-2) ** -0.5

    def loss(steps: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        point = centre + steps * scale
        share, logits = 1 / (1 + np.exp(-point[0])), point[1 : 1 + count] @ values
        for index, shifts in zip(own, point[1 + count :].reshape(-1, words), strict=True):
            logits += shifts[columns] * values[index]
        true = 1 / (1 + np.exp(-logits.clip(-30, 30)))
        likelihood = np.where(tags, share * true, 1 - share * true)
        slope = weights * (share * true - tags) / (1 - share * true)
        strain = (point - centre) / spread
        slopes = gradient(slope.sum() * (1 - share), slope * (1 - true), values) + strain / spread
        return strain @ strain / 2 - weights @ np.log(likelihood), slopes * scale

    options = {"maxiter": 150, "ftol": 1e-7, "maxcor": 30}
    # Only fitting needs it, and it is large.
    from scipy.optimize import minimize

    best = minimize(loss, np.zeros(len(centre)), jac=True, method="L-BFGS-B", options=options)
    point = centre + best.x * scale
    shared = point[1 : 1 + count].astype(np.float32)
    per_word = np.repeat(shared[:, None], words, axis=1)
    per_word[own] += point[1 + count :].reshape(-1, words)
    return Blend(per_word, shared, np.array(float(sigmoid(point[0]))))


def _sample(guess: Floats, given: Mask, known: Mask) -> tuple[Any, Any, NDArray[np.float64]]:
    """All positives and high-scoring negatives, and a sample of the others, weighted up."""
    chance = np.where(given, 1, np.clip(sigmoid(guess + 4), 0.005, 1)) * known
    chance = np.minimum(1, chance * (MOST_PAIRS / max(chance.sum(), 1)))
    rows, columns = np.nonzero(np.random.default_rng(0).random(chance.shape, np.float32) < chance)
    return rows, columns, 1 / chance[rows, columns].astype(np.float64)
