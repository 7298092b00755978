"""Scores that are linear in a photo's embedding and in a prior logit."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from annotator.arrays import Floats, Rows


@dataclass(frozen=True)
class Linear:
    """A score for each of some keywords."""

    # (words, 768), and (words,) for the rest.
    weights: Floats
    bias: Floats
    # The weight of the prior logit: the name's, or a model's.
    trust: Floats

    @classmethod
    def unchanged(cls, words: int, dimensions: int) -> "Linear":
        """The prior logit as it is."""
        zeros = np.zeros(words, np.float32)
        return cls(np.zeros((words, dimensions), np.float32), zeros, zeros + 1)

    @classmethod
    def of(cls, weights: ArrayLike, bias: ArrayLike, trust: ArrayLike) -> "Linear":
        return cls(*(np.asarray(values, np.float32) for values in (weights, bias, trust)))

    def logits(self, embeddings: Floats, priors: Floats) -> Floats:
        return np.asarray(embeddings @ self.weights.T + priors * self.trust + self.bias, np.float32)

    def paired(self, words: Rows, embeddings: Floats, priors: Floats) -> Floats:
        """The score of one word on each photo."""
        products = np.einsum("ij,ij->i", embeddings, self.weights[words])
        return np.asarray(products + priors * self.trust[words] + self.bias[words], np.float32)

    def __add__(self, other: "Linear") -> "Linear":
        return Linear(
            self.weights + other.weights, self.bias + other.bias, self.trust + other.trust
        )

    def after(self, earlier: "Linear") -> "Linear":
        """As one score, when the earlier one is its prior logit."""
        return earlier.times(self.trust) + Linear(self.weights, self.bias, 0 * self.trust)

    def times(self, factors: Floats) -> "Linear":
        return Linear.of(self.weights * factors[:, None], self.bias * factors, self.trust * factors)
