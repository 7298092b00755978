"""How likely a photo shows what a text says, with no tagged photo.

A cosine alone cannot tell: some photos are near every text, and some texts near every photo. So a
text competes, on each photo, with the everyday concepts of the starter vocabulary.
"""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.linalg import norm
from numpy.typing import NDArray

from annotator.arrays import Floats
from annotator.learning.zero_shot.starter_entries import entries

# The embeddings of the vocabulary's prompts.
# `python -m tests.learning.zero_shot.starter_vectors` makes them.
VECTORS = Path(__file__).with_name("starter.npy")
# The encoder's own temperature is 112; half of it lets more than the best concept compete.
SHARPNESS = 56.0
SLOPE, INTERCEPT = 1.34, 4.2
UNDERRATED, MEANINGLESS = 1.8, 4.0
# For keywords, this many of the directions in which concepts differ most are damped.
BROAD_DIRECTIONS = 5
# The logits by which a primate must fit better than every description of a person.
PRIMATE_MARGIN = 2.5


def sigmoid(logits: Any) -> Floats:
    return np.asarray(1 / (1 + np.exp(-np.clip(logits, -60, 60))), np.float32)


def logit(probabilities: Any) -> Floats:
    inside = np.clip(probabilities, 1e-12, 1 - 1e-6)
    return np.asarray(np.log(inside / (1 - inside)), np.float32)


def unit(vectors: NDArray[Any]) -> Floats:
    return np.asarray(vectors / (norm(vectors, axis=-1, keepdims=True) + 1e-9), np.float32)


def ramp(values: Any, start: float, end: float) -> Floats:
    return np.asarray(np.clip((values - start) / (end - start), 0, 1), np.float32)


class Concepts:
    def __init__(self, vectors: NDArray[Any], damped: bool) -> None:
        """`vectors` has a row for each prompt of each entry."""
        owners = [entry for entry in entries() for _ in entry.prompts]
        noise = np.array([entry.section == "noise" for entry in owners])
        vectors = vectors.astype(np.float32)
        self.noise, self.vectors = unit(vectors[noise].mean(axis=0)), vectors[~noise]
        self.sections = np.array([entry.section for entry in owners])[~noise]
        self.underrated = np.array([entry.underrated for entry in owners], np.float32)[~noise]
        common = unit(self.vectors.mean(axis=0))
        # It removes the part that all texts share.
        shared = np.outer(common, common)
        self.metric = SHARPNESS * SLOPE * (np.eye(len(shared), dtype=np.float32) - shared)
        if damped:
            plain = self.direction(self.vectors)
            variances, axes = np.linalg.eigh(plain.T @ plain)
            damping = (axes / np.sqrt(1 + variances / variances[-BROAD_DIRECTIONS])) @ axes.T
            self.metric = self.metric @ damping * (norm(plain) / norm(plain @ damping))
        self.directions = self.direction(self.vectors)
        self.meanings = unit(self.directions)

    def direction(self, texts: Floats) -> Floats:
        """Its inner product with a photo is the text's logit, before rivalry and offset."""
        return np.asarray(texts @ self.metric, np.float32)

    def rivalry(self, embeddings: Floats) -> Floats:
        """(photos, 1): a soft maximum of how well the concepts fit each photo."""
        fits = embeddings @ self.directions.T
        fits /= SLOPE
        return np.asarray(SLOPE * np.log(np.exp(fits, out=fits).sum(axis=1, keepdims=True)))

    def kinship(self, texts: Floats) -> Floats:
        """(texts, concepts): 1 for a synonym or translation, 0 unless closely related."""
        return ramp(unit(self.direction(texts)) @ self.meanings.T, 0.45, 0.75)

    def offsets(self, texts: Floats) -> Floats:
        """(texts,): up for a synonym of an underrated concept, down for nonsense."""
        nearest = (texts @ self.vectors.T).max(axis=1, initial=0.85)
        nonsense = ramp(texts @ self.noise - nearest, -0.06, 0.01)
        raised = UNDERRATED * (self.kinship(texts) * self.underrated).max(axis=1)
        return np.asarray(INTERCEPT + raised - MEANINGLESS * nonsense, np.float32)

    def logits(self, texts: Floats, embeddings: NDArray[Any]) -> Floats:
        """(photos, texts). A photo's row does not depend on the other photos."""
        texts, embeddings = np.asarray(texts, np.float32), np.asarray(embeddings, np.float32)
        fits = embeddings @ self.direction(texts).T
        logits = fits - self.rivalry(embeddings) + self.offsets(texts)
        primates = self.kinship(texts)[:, self.sections == "primates"].max(axis=1) > 0.3
        if primates.any():
            # The encoder finds people a little like apes; no photo of a person may match one.
            doubt = np.maximum(self.person(embeddings)[:, None] + PRIMATE_MARGIN - fits, 0)
            logits -= 4 * doubt * primates
        return np.asarray(logits, np.float32)

    def person(self, embeddings: Floats) -> Floats:
        """(photos,): how well the best description of a person fits."""
        return np.asarray((embeddings @ self.directions[self.sections == "people"].T).max(axis=1))


@cache
def concepts(damped: bool = True) -> Concepts:
    """Damping sharpens single keywords; it does nothing for sentences."""
    return Concepts(np.load(VECTORS), damped)
