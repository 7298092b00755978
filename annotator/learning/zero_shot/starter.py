"""Everyday keywords for a library in which nobody has tagged anything."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotator.arrays import Floats, Mask
from annotator.learning.zero_shot.concepts import INTERCEPT, concepts, sigmoid
from annotator.learning.zero_shot.starter_entries import broad_words, entries

# Raise it when the words or their scoring change: every library is then tagged again.
STARTER_VERSION = 2
SHOWN, MOST_SHOWN = 0.5, 6
# Logits lost for each logit by which a word trails the best of its section.
TRAILING = 2.0
# The logits by which an animal must fit better than every description of a person.
PERSON_MARGIN = 1.0


def starter_words() -> list[str]:
    return [entry.word for entry in entries() if entry.is_shown]


class Starter:
    """Scores the starter words. Their embeddings ship with Tagkin, so it needs no text tower."""

    def __init__(self) -> None:
        shown = [entry for entry in entries() if entry.is_shown]
        ends = np.cumsum([len(entry.prompts) for entry in shown])
        self.starts, self.end = [0, *ends[:-1]], ends[-1]
        self.sections = np.array([entry.section for entry in shown])
        self.exclusive = np.array([entry.exclusive for entry in shown])
        self.broad = {row: one.word for row, one in enumerate(shown) if one.word in broad_words()}

    def predict(self, embeddings: NDArray[Any]) -> tuple[Floats, Mask]:
        """Each starter word's confidence, and whether it is shown: both (photos, words)."""
        prompt_fits = concepts().fits(embeddings)
        fits = np.maximum.reduceat(prompt_fits[:, : self.end].T, self.starts)
        logits = fits.copy()
        for row, word in self.broad.items():
            logits[row] = concepts().collected(word, prompt_fits)
        logits += INTERCEPT - concepts().rivalry(prompt_fits)
        for section in np.unique(self.sections[self.exclusive]):
            within = self.sections == section
            rivals = within & self.exclusive
            logits[rivals] -= TRAILING * (fits[within].max(axis=0) - fits[rivals])
        confidence = sigmoid(logits)
        person = concepts().person(prompt_fits)
        confidence[(self.sections == "animals")[:, None] & (fits < person + PERSON_MARGIN)] = 0
        least = np.partition(confidence, -MOST_SHOWN, axis=0)[-MOST_SHOWN]
        return confidence.T, (confidence >= np.maximum(least, SHOWN)).T
