"""Teaching one keyword from a few answers, in a moment and with no retraining."""

import io
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from annotator.arrays import Floats, Mask
from annotator.learning.base import GIVEN, UNSAID, Examples
from annotator.learning.combined import few_shot
from annotator.learning.combined.background import sample_of
from annotator.learning.combined.corrections import Sample, anchors_in, correct
from annotator.learning.combined.linear import Linear
from annotator.learning.combined.model import Combined
from annotator.learning.zero_shot.concepts import concepts, logit, sigmoid, unit

FORMAT = 2
# The highest logit that is too low for the library to store.
UNSTORED = -4.0


@dataclass(frozen=True)
class Lesson:
    """A correction of a model's confidence in a keyword or, `from_name`, of its name's."""

    text: Floats
    from_name: bool
    # As in Linear and few_shot.Learned, for the one word. Format 1 has neither of the last two.
    weights: Floats
    bias: float
    trust: float
    learnable: bool = True
    visible: float = 1.0
    ceiling: float = 1.0

    @classmethod
    def of(cls, text: Floats, from_name: bool, linear: Linear, *limits: Any) -> Self:
        bias, trust = linear.bias.item(), linear.trust.item()
        return cls(text, from_name, linear.weights[0], bias, trust, *limits)

    @property
    def direction(self) -> Floats:
        """Photos with a high inner product with it are the likely ones."""
        named = self.trust * concepts().direction(self.text)
        # What a model believes need have nothing to do with the name.
        return unit(self.weights + named * (1 if self.from_name else 0.2))

    def confidence(self, embeddings: NDArray[Any], base: Floats | None) -> Floats:
        photos = _sample(self.text, embeddings, None if self.from_name else base)
        logits = photos.embeddings @ self.weights + self.trust * photos.priors + self.bias
        return few_shot.confidence(logits, self.visible * self.learnable, self.ceiling)

    def choose(self, confidence: Floats) -> Mask:
        return confidence >= few_shot.SHOWN

    def to_bytes(self) -> bytes:
        stored = io.BytesIO()
        np.savez(stored, format=FORMAT, **vars(self))
        return stored.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        with np.load(io.BytesIO(data), allow_pickle=False) as stored:
            values = {name: value if value.ndim else value.item() for name, value in stored.items()}
        if values.pop("format") > FORMAT:
            raise ValueError("The keyword was taught by a later Tagkin. Upgrade, or retrain.")
        return cls(**values)


def teach(examples: Examples) -> Lesson:
    """The examples' one word, on photos none of which counts as tagged.

    It is what a retraining learns of a word that the others have no say in: the same model.
    """
    model = Combined().fit(examples)
    linear = model.corrections.after(model.linear) if len(model.corrected) else model.linear
    limits = model.learnable.item(), model.visible.item(), model.ceiling.item()
    return Lesson.of(model.texts[0], True, linear, *limits)


def amend(examples: Examples, base: Floats) -> Lesson:
    """Corrects the confidence that a model gave each photo, 0 where it was too low to store."""
    assert examples.texts is not None
    text, labels, photos = examples.texts[0], examples.labels[:, 0], examples.features["embedding"]
    answers, anchors = np.flatnonzero(labels), anchors_in(sample_of(examples))
    answered, others = (
        _sample(text, photos[rows], base[rows])
        for rows in (answers, anchors[labels[anchors] == UNSAID])
    )
    taken = None if examples.taken is None else examples.taken[answers]
    return Lesson.of(text, False, correct(answered, labels[answers] == GIVEN, taken, others))


def _sample(text: Floats, embeddings: NDArray[Any], base: Floats | None) -> Sample:
    photos = np.asarray(embeddings, np.float32).reshape(-1, len(text))
    if base is None:
        return Sample(photos, concepts().logits(text[None], photos)[:, 0])
    # The name still orders the photos that have no stored base, within a narrow band.
    priors, named = logit(base), concepts().logits(text[None], photos[base <= 0])[:, 0]
    priors[base <= 0] = UNSTORED - 2 * sigmoid((UNSTORED - named) / 2)
    return Sample(photos, priors)
