"""How alike the photos of one shoot are, measured against each other rather than the library."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotator.arrays import Floats
from annotator.learning.patsi.gaussians import library_vectors, query_vectors

# The covariance is shrunk by this share of the total variance, and by more among few photos.
SHRINKAGE, FEW_PHOTOS = 0.015, 2.0


def likeness_of(points: Floats) -> Floats:
    """(photos, photos): cosines after centring and whitening, solved in the dual form."""
    centred = points - points.mean(axis=0)
    products, identity = centred @ centred.T, np.eye(len(points), dtype=np.float32)
    ridge = np.float32((SHRINKAGE + FEW_PHOTOS / len(points)) * products.trace() + 1e-6)
    whitened = identity - ridge * np.linalg.inv(products + ridge * identity)
    lengths = np.sqrt(whitened.diagonal().clip(1e-6))
    cosines = (whitened / lengths / lengths[:, None]).clip(-1, 1)
    np.fill_diagonal(cosines, 1)
    return np.asarray(cosines, np.float32)


def look_points(looks: NDArray[Any]) -> Floats:
    """What stands in for embeddings: each photo's nearness to all, by the PATSI distance."""
    distances = np.maximum(-query_vectors(looks) @ library_vectors(looks).T, 0)
    return np.asarray(np.exp(-distances / (np.median(distances) + 1e-6)), np.float32)
