"""Fits one keyword's answers: a logistic regression on the embedding, added to a prior logit."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from annotator.arrays import Floats, Mask, Rows
from annotator.learning.bursts import embedding_groups
from annotator.learning.combined.significance import beats_chance, log_bayes_factor, ranks_among
from annotator.learning.zero_shot.concepts import sigmoid, unit

# The logit of a photo about which nothing is known.
UNKNOWN = -4.5
# The highest logit that is too low for the library to store.
UNSTORED = -4.0
# Prior deviations of the weights, of the bias and of the trust in the prior logit.
WEIGHT_SPREAD, BIAS_SPREAD, TRUST_SPREAD = 6.0, 1.0, 0.2
# All background photos together count as this many answers, which agree with the prior logit.
BACKGROUND_WEIGHT = 15.0
# Fewer confirmed bursts than this have the benefit of the doubt.
LEAST_TESTED = 6
# With fewer photos than this to contrast them with, examples and their matches must be ALIKE.
LEAST_CONTRAST, ALIKE = 3, 0.84


@dataclass(frozen=True)
class Sample:
    """Photos, and the logit that the keyword had on each before the answers."""

    embeddings: Floats
    priors: Floats


@dataclass(frozen=True)
class Correction:
    weights: Floats
    bias: float
    trust: float
    learnable: bool

    def logits(self, photos: Sample) -> Floats:
        logits = photos.embeddings @ self.weights + self.trust * photos.priors + self.bias
        return np.asarray(logits, np.float32)


def correct(
    answered: Sample,
    given: Mask,
    background: Sample,
    from_name: bool,
    taken: NDArray[np.float64] | None,
) -> Correction:
    """`from_name` says that the priors come from the keyword's name, which may mislead."""
    start = Correction(np.zeros(answered.embeddings.shape[1], np.float32), 0.0, 1.0, True)
    if not len(given):
        return start
    bursts = embedding_groups(answered.embeddings, taken)
    weights = np.bincount(bursts)[bursts] ** -0.5
    examples, priors, bursts = answered.embeddings[given], answered.priors[given], bursts[given]
    contrast = np.vstack([background.embeddings, answered.embeddings[~given]])
    ranks = ranks_among(priors, np.concatenate([background.priors, answered.priors[~given]]))
    if from_name and given.any():
        if len(contrast) < LEAST_CONTRAST:
            fitting = np.median(priors) > UNKNOWN
            return start if fitting else _from_likeness(examples, bursts)
        # The photos of a dog called Rose rank no higher for "rose" than any others do.
        surprise = np.minimum(ranks, sigmoid(-2 - priors))
        trust = float(sigmoid(1 + log_bayes_factor(surprise, bursts, skills=(0.25,))))
        start = replace(start, bias=(1 - trust) * UNKNOWN, trust=trust)
    # A model that suggests the keyword somewhere has already tested it.
    is_modelled = not from_name and bool(
        (np.r_[answered.priors, background.priors] > UNSTORED).any()
    )
    learnable = (
        is_modelled
        or len(np.unique(bursts)) < LEAST_TESTED
        or not len(contrast)
        or float(np.median(priors)) > 0
        or beats_chance(ranks, bursts, len(contrast), many=False)
        or beats_chance(
            _resemblance_ranks(examples, bursts, contrast), bursts, len(contrast), many=False
        )
    )
    return _fit(replace(start, learnable=learnable), answered, given, weights, background)


def _fit(
    start: Correction,
    answered: Sample,
    given: Mask,
    weights: NDArray[np.floating],
    background: Sample,
) -> Correction:
    from scipy.optimize import minimize

    photos = np.vstack([answered.embeddings, background.embeddings])
    priors = np.concatenate([answered.priors, background.priors])
    before, others = start.logits(Sample(photos, priors)), len(background.priors)
    targets: Floats = np.concatenate([given, sigmoid(before[len(given) :])])
    anchor = min(0.5, BACKGROUND_WEIGHT / max(others, 1))
    weights, centre = np.concatenate([weights, np.full(others, anchor)]), photos.mean(axis=0)
    # Scaled so that every parameter's prior is a standard normal.
    columns = [
        (photos - centre) * WEIGHT_SPREAD,
        np.full(len(photos), BIAS_SPREAD, np.float32),
        priors * (TRUST_SPREAD * start.trust),
    ]
    inputs = np.column_stack(columns)

    def loss(change: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        logits = (before + inputs @ change.astype(np.float32)).astype(np.float64)
        errors = (weights * (sigmoid(logits) - targets)).astype(np.float32)
        misfit = weights @ (np.logaddexp(0, logits) - targets * logits)
        return misfit + change @ change / 2, errors @ inputs + change

    zero = np.zeros(inputs.shape[1])
    change = minimize(loss, zero, jac=True, method="L-BFGS-B", options={"ftol": 1e-5}).x
    learned = (change[:-2] * WEIGHT_SPREAD).astype(np.float32)
    bias = float(start.bias + change[-2] * BIAS_SPREAD - centre @ learned)
    trust = float(start.trust * (1 + change[-1] * TRUST_SPREAD))
    return Correction(learned, bias, trust, start.learnable)


def _other_bursts(photos: Floats, bursts: Rows) -> Floats:
    """For each photo, the sum of the photos of the other bursts."""
    sums = np.zeros((bursts.max() + 1, photos.shape[1]), np.float32)
    np.add.at(sums, bursts, photos)
    return np.asarray(photos.sum(axis=0) - sums[bursts])


def _resemblance_ranks(examples: Floats, bursts: Rows, contrast: Floats) -> NDArray[np.float64]:
    """Each example's rank among the contrast, by likeness to the other bursts' examples."""
    prototypes = _other_bursts(examples - np.vstack([examples, contrast]).mean(axis=0), bursts)
    own = (prototypes * examples).sum(axis=1, keepdims=True)
    return np.asarray(((prototypes @ contrast.T >= own).sum(axis=1) + 0.5) / (len(contrast) + 1))


def _from_likeness(examples: Floats, bursts: Rows) -> Correction:
    likeness = (unit(_other_bursts(examples, bursts)) * examples).sum(axis=1)
    alike = len(np.unique(bursts)) == 1 or bool(likeness.mean() > ALIKE)
    return Correction(40 * unit(examples.mean(axis=0)), -40 * ALIKE, 0.0, alike)
