"""How likely a photo shows what a text says, with no tagged photo.

A cosine alone cannot tell: some photos are near every text, and some texts near every photo. So a
text competes, on each photo, with the everyday concepts of the starter vocabulary.
"""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotator.learning.base import Floats
from annotator.learning.starter_entries import entries

# The embeddings of the vocabulary's prompts: `python -m tests.learning.starter_vectors` makes them.
VECTORS = Path(__file__).with_name("starter.npy")
# The encoder's own temperature is 112; half of it lets more than the best concept compete.
SHARPNESS = 56.0
SLOPE, INTERCEPT = 1.34, 5.6
UNDERRATED, MEANINGLESS = 1.2, 4.0


def sigmoid(logits: Any) -> Floats:
    return np.asarray(1 / (1 + np.exp(-np.clip(logits, -60, 60))), np.float32)


def logit(probabilities: Any) -> Floats:
    inside = np.clip(probabilities, 1e-12, 1 - 1e-6)
    return np.asarray(np.log(inside / (1 - inside)), np.float32)


def unit(vectors: NDArray[Any]) -> Floats:
    return np.asarray(
        vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9), np.float32
    )


def ramp(values: Any, start: float, end: float) -> Floats:
    return np.asarray(np.clip((values - start) / (end - start), 0, 1), np.float32)


class Concepts:
    def __init__(self, vectors: NDArray[Any]) -> None:
        """`vectors` has a row for each prompt of each entry."""
        owners = [entry for entry in entries() for _ in entry.prompts]
        noise = np.array([entry.section == "noise" for entry in owners])
        vectors = vectors.astype(np.float32)
        self.noise, self.vectors = unit(vectors[noise].mean(axis=0)), vectors[~noise]
        self.underrated = np.array([entry.underrated for entry in owners], np.float32)[~noise]
        self.common = unit(self.vectors.mean(axis=0))
        self.directions = self.direction(self.vectors)
        self.meanings = unit(self.directions)

    def direction(self, texts: Floats) -> Floats:
        """Texts without the part that all texts share, scaled so that products are logits."""
        own = texts - np.multiply.outer(texts @ self.common, self.common)
        return np.asarray(own * (SHARPNESS * SLOPE), np.float32)

    def rivalry(self, embeddings: Floats) -> Floats:
        """(photos, 1): a soft maximum of how well the concepts fit each photo."""
        fits = embeddings @ self.directions.T
        fits /= SLOPE
        return np.asarray(SLOPE * np.log(np.exp(fits, out=fits).sum(axis=1, keepdims=True)))

    def offsets(self, texts: Floats) -> Floats:
        """(texts,): up for a synonym of an underrated concept, down for nonsense."""
        kinship = ramp(unit(self.direction(texts)) @ self.meanings.T, 0.45, 0.75)
        nearest = (texts @ self.vectors.T).max(axis=1, initial=0.85)
        nonsense = ramp(texts @ self.noise - nearest, -0.06, 0.01)
        raised = UNDERRATED * (kinship * self.underrated).max(axis=1)
        return np.asarray(INTERCEPT + raised - MEANINGLESS * nonsense, np.float32)

    def logits(self, texts: Floats, embeddings: NDArray[Any]) -> Floats:
        """(photos, texts). A photo's row does not depend on the other photos."""
        texts, embeddings = np.asarray(texts, np.float32), np.asarray(embeddings, np.float32)
        fits = embeddings @ self.direction(texts).T
        return np.asarray(fits - self.rivalry(embeddings) + self.offsets(texts), np.float32)


@cache
def concepts() -> Concepts:
    return Concepts(np.load(VECTORS))
