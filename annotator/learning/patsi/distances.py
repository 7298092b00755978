"""The distances that PATSI can rank photos by."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotator.arrays import FeatureArrays, Floats, batches
from annotator.learning.measures import ratio
from annotator.learning.patsi import gaussians
from annotator.learning.patsi.neighbours import NOBODY, nearest
from annotator.learning.settings import DISTANCES

# A reference's radius is its mean distance to the nearest few of at most PROBES others.
PROBES = 2500
RADIUS_NEIGHBOURS = 8
# Relative to the median.
SMALLEST_RADIUS = 0.2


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

    def __init__(
        self, name: str, references: FeatureArrays, p: float, scales: Floats | None = None
    ):
        self.name, self.p = name, p
        self.kind, self.measure = DISTANCES[name]
        self.references = references[self.kind]
        # What each reference's distances are multiplied by.
        self.scales = np.ones(len(self.references), np.float32) if scales is None else scales
        if self.measure == "divergence":
            self.library = gaussians.library_vectors(self.references) * self.scales[:, None]
        else:
            # Stored like this, it is used in place, and processes share it.
            self.library = self.references = self.references.astype(np.float32, copy=False)

    def closeness(self, values: NDArray[Any]) -> Floats:
        """(photos, references): minus the scaled distance."""
        if self.measure == "divergence":
            return gaussians.query_vectors(values) @ self.library.T
        if self.measure == "cosine":
            closeness: Floats = values.astype(np.float32) @ self.library.T
            closeness -= 1
            closeness *= self.scales
            return closeness
        return minkowski(values.astype(np.float32), self.library, self.p) * -self.scales

    def without_hubs(self, groups: NDArray[np.integer], strength: float) -> "Distance":
        """Divides each reference's distances by a power of that to its own nearest neighbours.

        In many dimensions a few bland photos are near to everything, and crowd out better
        neighbours. A photo's own burst does not count, or bursts would all look like hubs.
        """
        if not strength:
            return self
        step = -(-len(groups) // PROBES)
        probes = Distance(self.name, {self.kind: self.references[::step]}, self.p)
        radii = np.empty(len(groups))
        for batch in batches(len(groups)):
            closeness = probes.closeness(self.references[batch])
            closeness[groups[batch, None] == groups[::step]] = -np.inf
            rows, values = nearest(closeness, RADIUS_NEIGHBOURS)
            found = rows != NOBODY
            radii[batch] = ratio(-values.sum(axis=1, where=found), found.sum(axis=1))
        usual = np.median(radii)
        relative = np.maximum(radii / usual, SMALLEST_RADIUS) if usual > 0 else np.ones(len(radii))
        scales = (relative**-strength).astype(np.float32)
        return Distance(self.name, {self.kind: self.references}, self.p, scales)
