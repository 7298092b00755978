"""PATSI's divergence between Gaussian models, as an inner product.

A model is an (1 + n, n) array: the mean, then the covariance. With x extended by a 1, let M be a
model's second moment and Q the quadratic form of its Mahalanobis distance. Then <M_a, Q_b> is the
trace term plus the mean term of KL(a || b). The log-determinants of the two directions cancel, so
equation 6 is (<M_a, Q_b> + <M_b, Q_a>) / 4 - n / 2: one matrix product for a whole library.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotator.arrays import Floats

Doubles = NDArray[np.float64]

# Added to every variance: flat and grey photos have singular covariances.
RIDGE = 1e-5


def parameters(models: NDArray[Any]) -> tuple[Doubles, Doubles]:
    """The means and regularised covariances of one model, or of a stack of them."""
    models = np.asarray(models, np.float64)
    return models[..., 0, :], models[..., 1:, :] + RIDGE * np.eye(models.shape[-1])


def kullback_leibler(a: NDArray[Any], b: NDArray[Any]) -> float:
    (mean_a, covariance_a), (mean_b, covariance_b) = parameters(a), parameters(b)
    precision_b, gap = np.linalg.inv(covariance_b), mean_b - mean_a
    volumes = np.linalg.slogdet(covariance_b).logabsdet - np.linalg.slogdet(covariance_a).logabsdet
    spread = np.trace(precision_b @ covariance_a)
    return float(volumes + spread + gap @ precision_b @ gap - len(gap)) / 2


def jensen_shannon(a: NDArray[Any], b: NDArray[Any]) -> float:
    """Equation 6 for one pair, as written: the symmetrised Kullback-Leibler divergence."""
    return (kullback_leibler(a, b) + kullback_leibler(b, a)) / 2


def moments_and_forms(models: NDArray[Any]) -> tuple[Doubles, Doubles]:
    """The upper triangles of M and Q, scaled so that the constants of equation 6 are included."""
    means, covariances = parameters(models)
    size = means.shape[1]
    precisions = np.linalg.inv(covariances)
    pulls = np.einsum("nij,nj->ni", precisions, means)
    rows, columns = np.triu_indices(size)
    moments = covariances[:, rows, columns] + means[:, rows] * means[:, columns]
    forms = precisions[:, rows, columns] * np.where(rows == columns, 1, 2)
    constants = (pulls * means).sum(axis=1, keepdims=True) - size
    return (
        np.hstack([moments, means, np.ones_like(constants)]),
        np.hstack([forms, -2 * pulls, constants]) / 4,
    )


def library_vectors(models: NDArray[Any]) -> Floats:
    """(photos, (n + 1)(n + 2)) for the photos that are searched."""
    return np.hstack(moments_and_forms(models), dtype=np.float32)


def query_vectors(models: NDArray[Any]) -> Floats:
    """Such that `query_vectors(a) @ library_vectors(b).T` is minus the divergence."""
    return -np.hstack(moments_and_forms(models)[::-1], dtype=np.float32)
