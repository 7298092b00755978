"""The learned head: kernel ridge regression on embeddings, for all words at once.

It is exact up to EXACT photos. Beyond, the kernel is expanded over LANDMARKS of them (Nyström),
which is linear in the photos.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import blas, cho_solve, cholesky, solve_triangular

from annotator.arrays import Floats, Rows

EXACT, LANDMARKS = 5000, 3500
# The kernel is exp(WIDTH (cos - 1)).
WIDTH, RIDGE = 3.0, 0.4
# Keeps the kernel of identical photos positive definite in float32.
JITTER = 3e-3


@dataclass(frozen=True)
class Head:
    landmarks: Floats
    # (landmarks, words)
    weights: Floats

    def predict(self, embeddings: Floats) -> tuple[Floats, Floats]:
        """The targets (photos, words), and each photo's cosine to the nearest landmark."""
        cosines = embeddings @ self.landmarks.T
        nearest = cosines.max(axis=1)
        return _kernel(cosines) @ self.weights, nearest


def landmark_count(photos: int) -> int:
    return photos if photos <= EXACT else LANDMARKS


def fit_head(
    embeddings: Floats,
    targets: Floats,
    groups: NDArray[np.integer],
    landmarks: Rows,
    further: Iterable[tuple[Floats, Floats]] = (),
) -> tuple[Head, Floats, Floats]:
    """The head, and what `predict` gives for each photo when its group is left out.

    `further` batches of embeddings and targets are learned from, but not held out.
    """
    points, diagonal = embeddings[landmarks], np.diag_indices(len(landmarks))
    kernel = _kernel(points @ points.T)
    kernel[diagonal] += JITTER
    basis = cholesky(kernel.T, lower=True, overwrite_a=True, check_finite=False)

    cosines = embeddings @ points.T
    nearest = cosines.max(axis=1, where=groups[:, None] != groups[landmarks], initial=-1)
    features = _solve(basis, _kernel(cosines).T)
    gram, moments = blas.ssyrk(1, features, lower=1), features @ targets
    for more_embeddings, more_targets in further:
        more = _solve(basis, _kernel(more_embeddings @ points.T).T)
        gram = blas.ssyrk(1, more, beta=1, c=gram, lower=1, overwrite_c=1)
        moments += more @ more_targets
    gram[diagonal] += RIDGE
    factor = cholesky(gram, lower=True, overwrite_a=True, check_finite=False)
    coefficients = cho_solve((factor, True), moments, check_finite=False)
    residuals = targets - features.T @ coefficients
    held_out = targets - _left_out(residuals, _solve(factor, features).T, groups)
    weights = solve_triangular(basis, coefficients, lower=True, trans="T", check_finite=False)
    return Head(points, weights), held_out, nearest


def _kernel(cosines: Floats) -> Floats:
    """In place."""
    cosines -= 1
    cosines *= WIDTH
    return np.exp(cosines, out=cosines)


def _solve(lower: Floats, columns: Floats) -> Floats:
    """In place."""
    return np.asarray(blas.strsm(1, lower, columns, lower=1, overwrite_b=1))


def _left_out(residuals: Floats, roots: NDArray[Any], groups: NDArray[np.integer]) -> Floats:
    """inverse(I - H_gg) r_g for each group g, with the hat matrix H = roots roots^T."""
    result = residuals / (1 - np.einsum("ij,ij->i", roots, roots))[:, None]
    names, sizes = np.unique(groups, return_counts=True)
    for name in names[sizes > 1]:
        rows = np.flatnonzero(groups == name)
        part = roots[rows]
        remainder = np.eye(len(rows), dtype=np.float32) - part @ part.T
        result[rows] = np.linalg.solve(remainder, residuals[rows])
    return np.asarray(result, np.float32)
