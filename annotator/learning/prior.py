"""The baseline of the DIMATEX paper: every photo gets the most frequent words."""

from typing import Self

import numpy as np

from annotator.arrays import Arrays, FeatureArrays, Floats, Mask
from annotator.learning.base import GIVEN, Annotator, Examples
from annotator.learning.evidence import BURST_KIND, reference_rows
from annotator.learning.measures import ratio, top_words
from annotator.learning.settings import Settings
from annotator.progress import Progress, no_progress


class Prior(Annotator):
    frequencies: Floats

    def __init__(self, settings: Settings | None = None) -> None:
        self.settings = settings or Settings()

    @property
    def needs(self) -> tuple[str, ...]:
        # Only to count the photos.
        return (BURST_KIND,)

    def fit(self, examples: Examples, progress: Progress = no_progress) -> Self:
        rows = reference_rows(examples)
        given = (examples.labels == GIVEN).sum(axis=0)
        known = examples.tagged.sum() + (examples.labels[~examples.tagged] != 0).sum(axis=0)
        return self.restore({"frequencies": ratio(given, known).astype(np.float32), "rows": rows})

    def score(self, features: FeatureArrays) -> Floats:
        return np.tile(self.frequencies, (len(next(iter(features.values()))), 1))

    def confidence(self, scores: Floats) -> Floats:
        return scores

    def choose(self, scores: Floats) -> Mask:
        """As many words as a tagged photo has on average."""
        return top_words(scores, max(round(float(self.frequencies.sum())), 1)) & self.learnable

    def state(self) -> Arrays:
        return {"frequencies": self.frequencies, "rows": self.held_out_rows}

    def restore(self, state: Arrays) -> Self:
        self.frequencies, self.held_out_rows = state["frequencies"], state["rows"]
        self.learnable = self.frequencies > 0
        # Leaving a photo out would rank it below the others for each of its own words.
        self.held_out_scores = np.tile(self.frequencies, (len(self.held_out_rows), 1))
        return self
