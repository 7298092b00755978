"""Normalized cuts (Shi and Malik, 2000): the segmenter of the DIMATEX paper."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.linalg import eigsh
from skimage.measure import label

from annotator.vision.kinds import BLOBS
from annotator.vision.pixels import Planes
from annotator.vision.segmenting import Segments, k_means, nearest_centres, spread_seeds

RADIUS = 5
SIGMA_PLACE = 4
SIGMA_COLOUR = 8
# Keeps a lone pixel of odd colour from becoming a segment of its own.
WEAKEST_LINK = 1e-4


def affinities(lab: Planes) -> sparse.dia_array:
    """W: pixels within RADIUS are joined, the more strongly the closer in colour and place."""
    height, width = lab.shape[1:]
    padded = np.pad(lab, ((0, 0), (RADIUS, RADIUS), (RADIUS, RADIUS)), constant_values=np.nan)
    diagonals, offsets = [], []
    for row, column in np.ndindex(2 * RADIUS + 1, 2 * RADIUS + 1):
        down, across = row - RADIUS, column - RADIUS
        if down**2 + across**2 < RADIUS**2:
            other = padded[:, row : row + height, column : column + width]
            likeness = np.exp(-((lab - other) ** 2).sum(axis=0) / SIGMA_COLOUR**2) + WEAKEST_LINK
            nearness = np.float32(np.exp(-(down**2 + across**2) / SIGMA_PLACE**2))
            diagonals.append(np.nan_to_num(likeness * nearness).ravel())
            offsets.append(-(down * width + across))
    return sparse.dia_array((np.stack(diagonals), offsets), shape=(height * width,) * 2)


def cut_vectors(weights: sparse.dia_array, count: int) -> NDArray[np.float32]:
    """(count, pixels): the smallest solutions of (D - W) y = lambda D y, by Lanczos' method."""
    size = weights.shape[0]
    scale = (weights @ np.ones(size, np.float32)) ** -0.5
    normalized = sparse.diags_array(scale) @ weights @ sparse.diags_array(scale)
    start = np.cos(np.arange(size, dtype=np.float32) ** 1.5)
    _, vectors = eigsh(normalized.todia(), count, which="LA", v0=start, rng=0)
    solutions: NDArray[np.float32] = vectors.T * scale
    return solutions


def normalized_cuts(lab: Planes) -> Segments:
    """The simultaneous k-way cut: k-means on the eigenvectors, then connected pieces."""
    shape = lab.shape[1:]
    points = cut_vectors(affinities(lab), BLOBS)
    points /= np.linalg.norm(points, axis=0)
    seeds = np.ravel_multi_index(spread_seeds(*shape), shape)
    clusters = nearest_centres(points, k_means(points, points[:, seeds].T, rounds=10))
    pieces: Segments = label(clusters.reshape(shape), background=-1)  # type: ignore[no-untyped-call]
    return pieces
