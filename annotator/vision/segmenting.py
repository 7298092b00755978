"""The fast segmenter, and the choice of the ten largest regions."""

import numpy as np
from numpy.typing import NDArray

from annotator.vision.kinds import BLOBS
from annotator.vision.pixels import Planes, pooled

Segments = NDArray[np.intp]
# For each pixel the row of its blob, or -1.
Regions = NDArray[np.int8]

# The difference in L*a*b* that counts as much as crossing the whole photo.
COMPACTNESS = 40
ROUNDS = 3
# Pixels. Smaller regions have no shape or texture to speak of.
SMALLEST_BLOB = 8


def nearest_centres(points: NDArray[np.float32], centres: NDArray[np.float32]) -> Segments:
    """`points` is (dimensions, n) and `centres` (k, dimensions)."""
    closeness = points.T @ centres.T - (centres**2).sum(axis=1) / 2
    nearest: Segments = closeness.argmax(axis=1)
    return nearest


def k_means(
    points: NDArray[np.float32], centres: NDArray[np.float32], rounds: int
) -> NDArray[np.float32]:
    """Lloyd's iteration. A centre that loses all its points is dropped."""
    for _ in range(rounds):
        members = nearest_centres(points, centres) == np.arange(len(centres))[:, None]
        members = members[members.any(axis=1)].astype(np.float32)
        centres = members @ points.T / members.sum(axis=1, keepdims=True)
    return centres


def spread_seeds(height: int, width: int) -> tuple[Segments, Segments]:
    """Rows and columns of one pixel for each blob, evenly spread by the golden ratio."""
    steps = np.arange(BLOBS) + 0.5
    return (steps / BLOBS * height).astype(np.intp), (steps * 0.618 % 1 * width).astype(np.intp)


def colour_clusters(lab: Planes) -> Segments:
    """Regions of like colour and place, by k-means. A region may be in several pieces.

    The map is half the size of `lab`, which also evens out speckle.
    """
    height, width = lab.shape[1] // 2, lab.shape[2] // 2
    places = np.indices((height, width), np.float32) * (COMPACTNESS / (height * width) ** 0.5)
    points = np.concatenate([pooled(lab, height, width), places])
    rows, columns = spread_seeds(height, width)
    seeds, points = points[:, rows, columns].T, points.reshape(len(points), -1)
    return nearest_centres(points, k_means(points, seeds, ROUNDS)).reshape(height, width)


def largest_regions(segments: Segments) -> Regions:
    """Numbers the ten largest segments by decreasing size (DIMATEX, section 5.1)."""
    sizes = np.bincount(segments.ravel())
    kept = np.argsort(-sizes, kind="stable")[:BLOBS]
    kept = kept[sizes[kept] >= SMALLEST_BLOB]
    rows = np.full(len(sizes), -1, np.int8)
    rows[kept] = np.arange(len(kept))
    return rows[segments]
