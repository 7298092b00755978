"""From held-out scores to the probability that a word is right."""

from typing import Self

import numpy as np

from annotator.arrays import Arrays, Floats, Mask
from annotator.learning.base import Annotator
from annotator.learning.evidence import Evidence


def calibration_curve(scores: Floats, right: Mask) -> Floats:
    """(2, points): scores, and the rising share of right words among scores like them."""
    scored = scores > 0
    scores, right = scores[scored], right[scored]
    if not len(scores):
        # Nothing could be held out, so a vote is as likely right as wrong.
        return np.array([[0, 1], [0, 0.5]], np.float32)
    # Bins narrow towards the top, where the few scores that matter are.
    edges = np.unique(np.quantile(scores, 1 - np.geomspace(1, min(20 / len(scores), 1), 48)))
    _, bins = np.unique(np.searchsorted(edges, scores, "right"), return_inverse=True)
    sizes = np.bincount(bins)
    # Only fitting needs it, and it is large.
    from scipy.optimize import isotonic_regression

    shares = isotonic_regression((np.bincount(bins, right) + 0.5) / (sizes + 1), weights=sizes).x
    return np.array([[0, *np.bincount(bins, scores) / sizes], [0, *shares]], np.float32)


class Calibrated(Annotator):
    """An annotator whose confidence is one rising curve over its scores, shared by all words."""

    curve: Floats

    def calibrate(self, evidence: Evidence, held_out_scores: Floats) -> None:
        given, known = evidence.given, evidence.known
        self.held_out_rows, self.held_out_scores = evidence.rows, held_out_scores
        self.learnable = np.asarray(given.any(axis=0))
        self.curve = calibration_curve(held_out_scores[known], given[known])

    def confidence(self, scores: Floats) -> Floats:
        scored = (scores > 0) & self.learnable
        confidence = np.zeros(scores.shape, np.float32)
        confidence[scored] = np.interp(scores[scored], self.curve[0], self.curve[1])
        return confidence

    def state(self) -> Arrays:
        names = ("held_out_rows", "held_out_scores", "learnable", "curve")
        return {name: getattr(self, name) for name in names}

    def restore(self, state: Arrays) -> Self:
        self.held_out_rows, self.held_out_scores = state["held_out_rows"], state["held_out_scores"]
        self.learnable, self.curve = state["learnable"], state["curve"]
        return self
