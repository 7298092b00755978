"""The distances that PATSI can rank photos by."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotator.learning import gaussians
from annotator.learning.base import Features, Floats
from annotator.learning.settings import DISTANCES


def minkowski(a: NDArray[Any], b: NDArray[Any], p: float) -> Floats:
    """Equation 4, between each row of `a` and each of `b`."""
    from scipy.spatial.distance import cdist

    if p in (1, 2, np.inf):
        return np.asarray(cdist(a, b, "minkowski", p=p), np.float32)
    # SciPy takes general powers one by one, and they underflow when p is large.
    distances = np.empty((len(a), len(b)), np.float32)
    for row, vector in enumerate(a):
        gaps = np.abs(b - vector)
        widest = gaps.max(axis=1, keepdims=True) + np.float32(1e-30)
        distances[row] = widest[:, 0] * ((gaps / widest) ** p).sum(axis=1) ** (1 / p)
    return distances


class Distance:
    """One feature kind under one measure, against a fixed set of reference photos."""

    def __init__(self, name: str, references: Features, p: float) -> None:
        self.kind, self.measure = DISTANCES[name]
        self.p = p
        self.references = references[self.kind]
        if self.measure == "divergence":
            self.library = gaussians.library_vectors(self.references)
        else:
            self.library = self.references.astype(np.float32)

    def closeness(self, values: NDArray[Any]) -> Floats:
        """(photos, references): higher is nearer."""
        if self.measure == "divergence":
            return gaussians.query_vectors(values) @ self.library.T
        if self.measure == "cosine":
            return values.astype(np.float32) @ self.library.T
        return -minkowski(values.astype(np.float32), self.library, self.p)
