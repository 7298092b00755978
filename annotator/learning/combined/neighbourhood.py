"""Averages a photo's logits with those of the library's photos that are most like it."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from annotator.arrays import Floats
from annotator.learning.combined.background import Background, whitened
from annotator.learning.patsi.neighbours import highest
from annotator.learning.zero_shot.concepts import ramp

NEIGHBOURS = 8
# A neighbour comes to count between these cosines, after whitening. From the last it is the photo.
NEAR, SAME = (0.2, 0.5), 0.98
# What all the neighbours together can weigh, beside the photo's own 1. They have half of it left
# with this many tagged photos, which then know better.
WEIGHT, HALF_AT = 0.55, 1000
# Averaging lowers the high logits, which are those that count. This is added to make up for it.
LIFT = 0.6


@dataclass(frozen=True)
class Neighbourhood:
    # As in Background.
    mean: Floats
    precision: Floats
    directions: Floats
    # (the background's photos, words)
    logits: Floats
    # Of one neighbour; it has no axes.
    weight: Floats

    @classmethod
    def of(cls, background: Background, logits: Floats, tagged: int) -> Self:
        weight = np.array(WEIGHT / NEIGHBOURS / (1 + tagged / HALF_AT), np.float32)
        return cls(
            background.mean, background.precision, background.directions, logits + LIFT, weight
        )

    def smoothed(self, embeddings: Floats, logits: Floats) -> Floats:
        lengths = whitened(embeddings - self.mean, self.precision)[1]
        cosines = ((embeddings - self.mean) / lengths[:, None]) @ self.directions.T
        columns = highest(cosines, min(NEIGHBOURS + 1, len(self.directions)))
        nearest = np.take_along_axis(cosines, columns, axis=1)
        weights = ramp(nearest, *NEAR) * (nearest < SAME) * self.weight
        starts = np.arange(len(columns) + 1) * columns.shape[1]
        table = sparse.csr_array((weights.ravel(), columns.ravel(), starts), cosines.shape)
        return np.asarray((logits + table @ self.logits) / (1 + weights.sum(axis=1, keepdims=True)))
