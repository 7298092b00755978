"""Fits one keyword's answers: a logistic regression on the embedding, added to a prior logit."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from annotator.arrays import Floats, Mask, Rows
from annotator.learning.base import GIVEN, REJECTED, UNSAID, Examples
from annotator.learning.bursts import embedding_groups
from annotator.learning.combined.linear import Linear
from annotator.learning.zero_shot.concepts import sigmoid
from annotator.progress import Progress

# Prior deviations of the weights, of the bias and of the trust in the prior logit.
WEIGHT_SPREAD, BIAS_SPREAD, TRUST_SPREAD = 6.0, 1.0, 0.2
# The other photos together count as this many answers, which agree with the prior logit.
OTHERS, OTHERS_WEIGHT = 1000, 15.0
# Of each verdict.
MOST_ANSWERS = 500


@dataclass(frozen=True)
class Sample:
    """Photos, and the logit that the keyword had on each before the answers."""

    embeddings: Floats
    priors: Floats


def anchors_in(sample: Rows) -> Rows:
    return sample[:: -(-len(sample) // OTHERS) or 1]


def correct(
    answered: Sample, given: Mask, taken: NDArray[np.float64] | None, others: Sample
) -> Linear:
    """One word's correction. `others` are photos at random, of which nothing was said."""
    from scipy.optimize import minimize

    if not len(given):
        return Linear.unchanged(1, answered.embeddings.shape[1])
    bursts = embedding_groups(answered.embeddings, taken)
    photos = np.vstack([answered.embeddings, others.embeddings])
    priors = np.concatenate([answered.priors, others.priors]).clip(-15, 15)
    targets: Floats = np.concatenate([given, sigmoid(others.priors)])
    anchors = np.full(len(others.priors), min(0.5, OTHERS_WEIGHT / max(len(others.priors), 1)))
    weights = np.concatenate([np.bincount(bursts)[bursts] ** -0.5, anchors])
    centre = photos.mean(axis=0)
    # Scaled so that every parameter's prior is a standard normal.
    columns = [
        (photos - centre) * WEIGHT_SPREAD,
        np.full(len(photos), BIAS_SPREAD, np.float32),
        priors * TRUST_SPREAD,
    ]
    inputs = np.column_stack(columns)

    def loss(change: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        logits = (priors + inputs @ change.astype(np.float32)).astype(np.float64)
        errors = (weights * (sigmoid(logits) - targets)).astype(np.float32)
        misfit = weights @ (np.logaddexp(0, logits) - targets * logits)
        return misfit + change @ change / 2, errors @ inputs + change

    zero = np.zeros(inputs.shape[1])
    change = minimize(loss, zero, jac=True, method="L-BFGS-B", options={"ftol": 1e-5}).x
    learned = change[:-2] * WEIGHT_SPREAD
    bias, trust = change[-2] * BIAS_SPREAD - centre @ learned, 1 + change[-1] * TRUST_SPREAD
    return Linear.of([learned], [bias], [trust])


def of_answers(
    examples: Examples,
    sample: Rows,
    from_tags: Mask,
    held_out: Callable[[Rows, Rows], Floats],
    progress: Progress,
) -> tuple[Rows, Linear]:
    """The words that have answers which nothing else has learned from, and their corrections.

    Those are rejections and, for a word learned `from_tags`, its photos that were only confirmed.
    `held_out` gives the prior logits of rows and words.
    """
    labels, tagged, embeddings = examples.labels, examples.tagged, examples.features["embedding"]
    confirmed = labels[~tagged].max(axis=0, initial=UNSAID) == GIVEN
    words = np.flatnonzero(
        (labels.min(axis=0, initial=UNSAID) == REJECTED) | (confirmed & from_tags)
    )
    fitted = Linear.unchanged(len(words), embeddings.shape[1])
    if not len(words):
        return words, fitted
    asked = [_answers(labels[:, word], tagged | ~from_tags[word]) for word in words]
    anchors = anchors_in(sample)
    rows = np.unique(np.concatenate([anchors, *asked]))
    priors = held_out(rows, words)
    for column, (word, answers) in enumerate(zip(words, asked, strict=True)):
        progress(0.9 + 0.1 * column / len(words), "Learning from review answers")
        answered, others = (
            Sample(embeddings[some].astype(np.float32), priors[rows.searchsorted(some), column])
            for some in (answers, anchors[labels[anchors, word] == UNSAID])
        )
        taken = None if examples.taken is None else examples.taken[answers]
        one = correct(answered, labels[answers, word] == GIVEN, taken, others)
        for name, values in vars(one).items():
            getattr(fitted, name)[column] = values[0]
    return words, fitted


def _answers(labels: NDArray[np.int8], learned: Mask) -> Rows:
    """One word's answers, and of the examples already `learned`, enough to balance rejections."""
    random = np.random.default_rng(0)
    rejected, confirmed, tags = (
        random.permutation(np.flatnonzero(kind))[:MOST_ANSWERS]
        for kind in (labels == REJECTED, (labels == GIVEN) & ~learned, (labels == GIVEN) & learned)
    )
    return np.concatenate([rejected, confirmed, tags[: len(rejected)]])
