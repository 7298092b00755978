"""Teaching one keyword from a few answers, in milliseconds and with no retraining."""

import io
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from annotator.arrays import Floats, Mask, Rows
from annotator.learning.base import GIVEN
from annotator.learning.combined.corrections import UNSTORED, Correction, Sample, correct
from annotator.learning.zero_shot.concepts import concepts, logit, sigmoid, unit

FORMAT = 1
SHOWN = 0.45
# A suggestion is worth c (SURE - c), and less if within NOVEL of an earlier one by cosine.
SURE, NOVEL = 1.05, 0.08


@dataclass(frozen=True)
class Lesson:
    """A correction of a model's confidence in a keyword or, `from_name`, of its name's."""

    text: Floats
    from_name: bool
    correction: Correction

    @property
    def learnable(self) -> bool:
        return self.correction.learnable

    @property
    def direction(self) -> Floats:
        """Photos with a high inner product with it are the likely ones."""
        named = self.correction.trust * concepts().direction(self.text)
        # What a model believes need have nothing to do with the name.
        return unit(self.correction.weights + named * (1 if self.from_name else 0.2))

    def confidence(self, embeddings: NDArray[Any], base: Floats | None) -> Floats:
        photos = _sample(self.text, embeddings, None if self.from_name else base)
        return sigmoid(self.correction.logits(photos)) * np.float32(self.learnable)

    def choose(self, confidence: Floats) -> Mask:
        return confidence >= SHOWN

    def to_bytes(self) -> bytes:
        stored = io.BytesIO()
        own: dict[str, Any] = {"format": FORMAT, "text": self.text, "from_name": self.from_name}
        np.savez(stored, **own, **vars(self.correction))
        return stored.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        with np.load(io.BytesIO(data), allow_pickle=False) as stored:
            values = {name: value if value.ndim else value.item() for name, value in stored.items()}
        if values.pop("format") > FORMAT:
            raise ValueError("The keyword was taught by a later Tagkin. Upgrade, or retrain.")
        return cls(values.pop("text"), values.pop("from_name"), Correction(**values))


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
    text, from_name = np.asarray(text, np.float32), base is None
    answered, others = _sample(text, embeddings, base), _sample(text, background, background_base)
    given = np.asarray(answers) == GIVEN
    return Lesson(text, from_name, correct(answered, given, others, from_name, taken))


def review_order(confidence: Floats, embeddings: NDArray[Any], count: int) -> Rows:
    """Which suggestions to ask about: unsure ones first, and one of each burst."""
    worth = np.asarray(confidence * (SURE - confidence), np.float32)
    pool = np.argsort(-worth, kind="stable")[: 20 * count]
    worth, photos = worth[pool], np.asarray(embeddings[pool], np.float32)
    nearest = np.zeros(len(pool), np.float32)
    order = np.empty(min(count, len(pool)), np.intp)
    for place in range(len(order)):
        order[place] = best = np.argmax(worth * np.clip((1 - nearest) / NOVEL, 0.01, 1))
        worth[best] = -1
        nearest = np.maximum(nearest, photos @ photos[best])
    return pool[order]


def _sample(text: Floats, embeddings: NDArray[Any], base: Floats | None) -> Sample:
    photos = np.asarray(embeddings, np.float32).reshape(-1, len(text))
    if base is None:
        return Sample(photos, concepts().logits(text[None], photos)[:, 0])
    # The name still orders the photos that have no stored base, within a narrow band.
    priors, named = logit(base), concepts().logits(text[None], photos[base <= 0])[:, 0]
    priors[base <= 0] = UNSTORED - 2 * sigmoid((UNSTORED - named) / 2)
    return Sample(photos, priors)
