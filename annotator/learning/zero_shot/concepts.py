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

from annotator.arrays import Floats, Mask
from annotator.learning.zero_shot.starter_entries import broad_words, entries

# The embeddings of the vocabulary's prompts.
# `python -m tests.learning.zero_shot.starter_vectors` makes them.
VECTORS = Path(__file__).with_name("starter.npy")
# The encoder's own temperature is 112; half of it lets more than the best concept compete.
SHARPNESS = 56.0
SLOPE, INTERCEPT = 1.34, 4.2
# The logits lost by a text that resembles random letters.
MEANINGLESS = 4.0
# For keywords, this many of the directions in which concepts differ most are damped.
BROAD_DIRECTIONS = 5
# The logits by which a primate must fit better than every description of a person.
PRIMATE_MARGIN = 2.5
# A broad word's fit is this share of its own, and the rest a soft maximum of its members'.
OWN_SHARE, MEMBERS_SOFTNESS = 0.4, 0.9


def sigmoid(logits: Any) -> Floats:
    return np.asarray(1 / (1 + np.exp(-np.clip(logits, -60, 60))), np.float32)


def logit(probabilities: Any) -> Floats:
    inside = np.clip(probabilities, 1e-12, 1 - 1e-6)
    return np.asarray(np.log(inside / (1 - inside)), np.float32)


def unit(vectors: NDArray[Any]) -> Floats:
    return np.asarray(vectors / (norm(vectors, axis=-1, keepdims=True) + 1e-9), np.float32)


def ramp(values: Any, start: float, end: float) -> Floats:
    return np.asarray(np.clip((values - start) / (end - start), 0, 1), np.float32)


def soft_maximum(fits: Floats, softness: float) -> Floats:
    """Over the last axis."""
    top = fits.max(axis=-1, keepdims=True)
    shares = np.exp((fits - top) / softness)
    return np.asarray(top[..., 0] + softness * np.log(shares.sum(axis=-1)), np.float32)


def primate_penalty(fits: Floats, person: Floats) -> Floats:
    """The encoder finds people a little like apes; no photo of a person may match one."""
    return np.asarray(4 * np.maximum(person + PRIMATE_MARGIN - fits, 0), np.float32)


class Concepts:
    def __init__(self, vectors: NDArray[Any], damped: bool) -> None:
        """`vectors` has a row for each prompt of each entry."""
        owners = [entry for entry in entries() for _ in entry.prompts]
        noise = np.array([entry.section == "noise" for entry in owners])
        vectors = vectors.astype(np.float32)
        self.noise, self.vectors = unit(vectors[noise].mean(axis=0)), vectors[~noise]
        self.sections = np.array([entry.section for entry in owners])[~noise]
        self.words = np.array([entry.word for entry in owners])[~noise]
        self.prompts = [prompt for entry in entries() for prompt in entry.prompts][
            : len(self.words)
        ]
        self.is_person = np.isin(self.sections, ("people", "figures"))
        self.is_primate = self.sections == "primates"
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

    def fits(self, embeddings: NDArray[Any]) -> Floats:
        """(photos, concepts)"""
        return np.asarray(np.asarray(embeddings, np.float32) @ self.directions.T)

    def rivalry(self, fits: Floats) -> Floats:
        """(photos,): how well the best concepts fit each photo."""
        return soft_maximum(fits, SLOPE)

    def person(self, fits: Floats) -> Floats:
        """(photos,): how well the best description of a person fits."""
        return np.asarray(fits[:, self.is_person].max(axis=1))

    def members(self, word: str) -> Mask:
        """The concepts that make a word true."""
        broad = broad_words().get(word)
        return np.isin(self.words, list(broad.members) if broad else [word])

    def collected(self, word: str, fits: Floats) -> Floats:
        """(photos,): how well a broad word fits. By itself it would lose to its own members."""
        members = self.members(word)
        theirs, primates = fits[:, members], self.is_primate[members]
        if primates.any():
            theirs[:, primates] -= primate_penalty(theirs[:, primates], self.person(fits)[:, None])
        own = fits[:, self.prompts.index(word)]
        return OWN_SHARE * own + (1 - OWN_SHARE) * soft_maximum(theirs, MEMBERS_SOFTNESS)

    def kinship(self, texts: Floats) -> Floats:
        """(texts, concepts): 1 for a synonym or translation, 0 unless closely related."""
        return ramp(unit(self.direction(texts)) @ self.meanings.T, 0.45, 0.75)

    def offsets(self, texts: Floats) -> Floats:
        """(texts,): the intercept, lowered for nonsense."""
        nearest = (texts @ self.vectors.T).max(axis=1, initial=0.85)
        nonsense = ramp(texts @ self.noise - nearest, -0.06, 0.01)
        return np.asarray(INTERCEPT - MEANINGLESS * nonsense, np.float32)

    def logits(self, texts: Floats, embeddings: NDArray[Any]) -> Floats:
        """(photos, texts). A photo's row does not depend on the other photos."""
        texts, embeddings = np.asarray(texts, np.float32), np.asarray(embeddings, np.float32)
        fits = self.fits(embeddings)
        return self.text_fits(texts, embeddings, fits) - self.rivalry(fits)[:, None]

    def text_fits(self, texts: Floats, embeddings: Floats, fits: Floats) -> Floats:
        """(photos, texts): the logits before rivalry."""
        own = embeddings @ self.direction(texts).T
        primates = self.kinship(texts)[:, self.is_primate].max(axis=1) > 0.3
        if primates.any():
            own[:, primates] -= primate_penalty(own[:, primates], self.person(fits)[:, None])
        return np.asarray(own + self.offsets(texts), np.float32)


@cache
def concepts(damped: bool = True) -> Concepts:
    """Damping sharpens single keywords; it does nothing for sentences."""
    return Concepts(np.load(VECTORS), damped)
