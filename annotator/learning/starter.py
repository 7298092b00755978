"""Everyday keywords for a library in which nobody has tagged anything."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotator.learning.base import Floats, Mask
from annotator.learning.concepts import INTERCEPT, UNDERRATED, concepts, sigmoid
from annotator.learning.starter_entries import entries, prompts

SHOWN, MOST_SHOWN = 0.6, 6


def starter_words() -> list[str]:
    return [entry.word for entry in entries() if entry.is_shown]


class Starter:
    """Scores the starter words. Their embeddings ship with Tagkin, so it needs no text tower."""

    prompts = staticmethod(prompts)

    def __init__(self, texts: Floats | None = None) -> None:
        self.concepts = concepts()
        competing = [entry for entry in entries() if entry.section != "noise"]
        self.first_prompts = np.cumsum([0] + [len(entry.prompts) for entry in competing[:-1]])
        self.sections = np.array([entry.section for entry in competing])
        self.offsets = np.float32([INTERCEPT + UNDERRATED * one.underrated for one in competing])

    def predict(self, embeddings: NDArray[Any]) -> tuple[Floats, Mask]:
        """Each starter word's confidence, and whether it is shown: both (photos, words)."""
        embeddings = np.asarray(embeddings, np.float32)
        by_prompt = self.concepts.directions @ embeddings.T
        fits = np.maximum.reduceat(by_prompt, self.first_prompts).T
        confidence = sigmoid(fits - self.concepts.rivalry(embeddings) + self.offsets)
        person = fits[:, self.sections == "people"].max(axis=1, keepdims=True)
        confidence[(self.sections == "animals") & (fits < person + 1)] = 0
        confidence = confidence[:, self.sections != "unshown"]
        least = np.partition(confidence, -MOST_SHOWN, axis=1)[:, -MOST_SHOWN, None]
        return confidence, confidence >= np.maximum(least, SHOWN)
