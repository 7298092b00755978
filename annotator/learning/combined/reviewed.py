"""Which photos a keyword's correction is fitted on, when `combined` retrains."""

import numpy as np

from annotator.arrays import Mask, Rows
from annotator.learning.base import GIVEN, REJECTED, UNSAID, Examples

# The most answers of each kind, and the most other photos, for one word.
MOST_ANSWERS, BACKGROUND = 500, 1000


class Reviewed:
    """Answers do not fit one shared regression, since each speaks of one word alone."""

    def __init__(self, examples: Examples, held_out_rows: Rows, learned: Mask) -> None:
        """`learned` marks the words that the tagged photos have taught."""
        self.labels, self.tagged = labels, tagged = examples.labels, examples.tagged
        rejected = (labels == REJECTED).any(axis=0)
        self.is_reviewed = rejected | labels[~tagged].any(axis=0)
        self.learned = learned
        # A tagged photo that was not held out would get its own tags as its prior logit.
        usable = np.union1d(np.flatnonzero(~tagged), held_out_rows)
        self.order = np.random.default_rng(0).permutation(usable)
        # Photos answered in review were picked by a model, so they are no fair background.
        fair = tagged | ~labels.any(axis=1)
        self.background = self.order[fair[self.order]][:BACKGROUND]

    def answers(self, word: int) -> Rows:
        """A word's answers, and its tags: if those are learned, enough to balance rejections."""
        said, tagged = self.labels[self.order, word], self.tagged[self.order]
        rejected = self.order[said == REJECTED][:MOST_ANSWERS]
        confirmed = self.order[(said == GIVEN) & ~tagged][:MOST_ANSWERS]
        most = min(len(rejected), MOST_ANSWERS) if self.learned[word] else MOST_ANSWERS
        return np.concatenate([rejected, confirmed, self.order[(said == GIVEN) & tagged][:most]])

    def others(self, word: int) -> Rows:
        return np.extract(self.labels[self.background, word] == UNSAID, self.background)
