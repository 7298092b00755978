"""Teaching one keyword from a few answers, in milliseconds and with no retraining.

A lesson is a logistic regression on the embedding, added to what was believed before: the active
model's confidence or, failing that, the keyword's name.
"""

import io
from dataclasses import dataclass, fields, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from annotator.learning.base import GIVEN, Floats, Mask, Rows
from annotator.learning.bursts import embedding_groups
from annotator.learning.concepts import concepts, logit, sigmoid, unit
from annotator.learning.significance import beats_chance, ranks_among

FORMAT = 1
SHOWN = 0.45
# The logit of a photo about which nothing is known, and of one whose base was too low to store.
UNKNOWN, UNSTORED = -4.5, -4.0
# Prior deviations of the weights, of the bias and of the trust in the earlier belief.
WEIGHT_SPREAD, BIAS_SPREAD, TRUST_SPREAD = 6.0, 1.0, 0.2
# All background photos together count as this many answers, which agree with the earlier belief.
BACKGROUND_WEIGHT = 30.0
LEAST_CONTRAST = 3
# With nothing to contrast them with, examples must be this alike, and so must their matches.
ALIKE = 0.84


@dataclass(frozen=True)
class Lesson:
    text: Floats
    weights: Floats
    bias: float
    trust: float
    learnable: bool

    @property
    def direction(self) -> Floats:
        """Photos with a high inner product with it are the likely ones."""
        return unit(self.weights + self.trust * concepts().direction(self.text))

    def logits(self, embeddings: Floats, belief: Floats) -> Floats:
        return np.asarray(embeddings @ self.weights + self.trust * belief + self.bias, np.float32)

    def confidence(self, embeddings: NDArray[Any], base: Floats | None) -> Floats:
        embeddings = np.asarray(embeddings, np.float32)
        logits = self.logits(embeddings, _belief(self.text, embeddings, base))
        return sigmoid(logits) * np.float32(self.learnable)

    def choose(self, confidence: Floats) -> Mask:
        return confidence >= SHOWN

    def to_bytes(self) -> bytes:
        stored = io.BytesIO()
        np.savez(stored, format=FORMAT, **vars(self))
        return stored.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        with np.load(io.BytesIO(data), allow_pickle=False) as stored:
            if stored["format"] > FORMAT:
                raise ValueError("The keyword was taught by a later Tagkin. Upgrade, or retrain.")
            values: list[Any] = [stored[field.name] for field in fields(cls)]
        return cls(*(value if value.ndim else value.item() for value in values))


def teach(
    text: Floats,
    embeddings: NDArray[Any],
    answers: NDArray[np.integer],
    base: Floats | None,
    background: NDArray[Any],
    background_base: Floats | None,
    taken: NDArray[np.float64] | None = None,
) -> Lesson:
    """`answers` are GIVEN or REJECTED; `background` is other photos of the library.

    `base` is the confidence that a model gave each photo, 0 where too low to store, and None if no
    model knows the keyword. `taken` helps to find bursts among the answers.
    """
    text = np.asarray(text, np.float32)
    answered, others = (
        np.asarray(photos, np.float32).reshape(-1, len(text)) for photos in (embeddings, background)
    )
    beliefs = _belief(text, answered, base), _belief(text, others, background_base)
    given = np.asarray(answers) == GIVEN
    return teach_from_beliefs(text, answered, given, others, beliefs, taken)


def teach_from_beliefs(
    text: Floats,
    answered: Floats,
    given: Mask,
    background: Floats,
    beliefs: tuple[Floats, Floats],
    taken: NDArray[np.float64] | None = None,
) -> Lesson:
    """`beliefs` are the earlier logits of the answered photos and of the background."""
    lesson = Lesson(text, np.zeros_like(text), 0.0, 1.0, True)
    if not len(answered):
        return lesson
    bursts = embedding_groups(answered, taken)
    weights = 1 / np.sqrt(np.bincount(bursts)[bursts])
    examples = beliefs[0][given]
    # A name that misleads (a dog called Rose) is one that the confirmed photos do not fit.
    trust = min(1.0, float(2 * sigmoid(examples + 3).sum() + 1) / (len(examples) + 1))
    expected = not len(examples) or float(np.median(examples)) > -1
    contrast = np.vstack([background, answered[~given]])
    if len(contrast) < LEAST_CONTRAST and not expected:
        return _from_likeness(lesson, answered[given], bursts[given])
    lesson = replace(lesson, bias=(1 - trust) * UNKNOWN, trust=trust)
    if not len(contrast):
        return lesson
    lesson = _fit(lesson, answered, given, weights, background, beliefs)
    others = np.concatenate([beliefs[1], beliefs[0][~given]])
    learnable = (
        len(np.unique(bursts[given])) < LEAST_CONTRAST
        or float(np.median(examples)) > 1
        or beats_chance(ranks_among(examples, others), bursts[given], len(others))
        or _resemble_each_other(answered[given], bursts[given], contrast)
    )
    return replace(lesson, learnable=learnable)


def review_order(confidence: Floats, embeddings: NDArray[Any], count: int) -> Rows:
    """Which suggestions to ask about: likely but unsure ones, and unlike each other."""
    worth = np.asarray(confidence * (1.1 - confidence), np.float32)
    pool = np.argsort(-worth, kind="stable")[: 20 * count]
    worth, photos = worth[pool], np.asarray(embeddings[pool], np.float32)
    nearest = np.zeros(len(pool), np.float32)
    order = np.empty(min(count, len(pool)), np.intp)
    for place in range(len(order)):
        novelty = np.clip((1 - nearest) / 0.2, 0.01, 1)
        order[place] = best = np.argmax(worth * novelty)
        worth[best] = -1
        nearest = np.maximum(nearest, photos @ photos[best])
    return pool[order]


def _belief(text: Floats, embeddings: Floats, base: Floats | None) -> Floats:
    named = concepts().logits(text[None], embeddings)[:, 0]
    if base is None:
        return named
    return np.where(base > 0, logit(base), UNSTORED - np.logaddexp(0, UNSTORED - named))


def _fit(
    start: Lesson,
    answered: Floats,
    given: Mask,
    weights: NDArray[np.float64],
    background: Floats,
    beliefs: tuple[Floats, Floats],
) -> Lesson:
    from scipy.optimize import minimize

    photos, belief = np.vstack([answered, background]), np.concatenate(beliefs)
    before = start.logits(photos, belief)
    targets = np.concatenate([given, sigmoid(before[len(answered) :])])
    anchor = min(0.5, BACKGROUND_WEIGHT / max(len(background), 1))
    weights = np.concatenate([weights, np.full(len(background), anchor)])
    centre = photos.mean(axis=0)
    columns = [
        (photos - centre) * WEIGHT_SPREAD,
        np.full(len(photos), BIAS_SPREAD),
        belief * TRUST_SPREAD * start.trust,
    ]
    inputs = np.column_stack(columns).astype(np.float32)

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
    return replace(start, weights=learned, bias=bias, trust=trust)


def _without_own_burst(photos: Floats, bursts: Rows) -> Floats:
    """For each photo, the sum of the photos of the other bursts."""
    sums = np.zeros((bursts.max() + 1, photos.shape[1]), np.float32)
    np.add.at(sums, bursts, photos)
    return np.asarray(photos.sum(axis=0) - sums[bursts])


def _resemble_each_other(examples: Floats, bursts: Rows, contrast: Floats) -> bool:
    centre = np.vstack([examples, contrast]).mean(axis=0)
    prototypes = _without_own_burst(examples - centre, bursts)
    own = (prototypes * examples).sum(axis=1, keepdims=True)
    ranks = ((prototypes @ contrast.T >= own).sum(axis=1) + 0.5) / (len(contrast) + 1)
    return beats_chance(ranks, bursts, len(contrast))


def _from_likeness(lesson: Lesson, examples: Floats, bursts: Rows) -> Lesson:
    likeness = (unit(_without_own_burst(examples, bursts)) * examples).sum(axis=1)
    alike = len(np.unique(bursts)) == 1 or bool(likeness.mean() > ALIKE)
    return Lesson(lesson.text, 40 * unit(examples.mean(axis=0)), -40 * ALIKE, 0.0, alike)
