"""Finds bursts and near-copies, which must be left out together for a held-out score to be fair."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from annotator.arrays import Floats, Rows
from annotator.learning.base import Examples

# Squared distances below which two photos are near-copies, and below which they are frames of
# one burst if also taken moments apart. For unit embeddings, 2 - 2 cos.
EMBEDDING_LIMITS = (0.08, 0.4)
# The same for classic features, as a mean over standardised columns; strangers are 2 apart.
CLASSIC_LIMITS = (0.02, 0.5)
BURST_SECONDS = 30
# Larger sets are split until every pair in a part can be compared.
PART_SIZE = 3000
SPLITTINGS = 3


def burst_groups(examples: Examples) -> Rows:
    """(photos,) group numbers from 0; photos that show the same moment share one."""
    features = examples.features
    if not len(examples.labels):
        return np.zeros(0, np.intp)
    if "embedding" in features:
        return embedding_groups(np.asarray(features["embedding"], np.float32), examples.taken)
    kind = next((name for name in ("look", "blobs") if name in features), next(iter(features)))
    columns = np.asarray(features[kind], np.float32).reshape(len(examples.labels), -1)
    scale = (columns.std(axis=0) + 1e-9) * columns.shape[1] ** 0.5
    return _groups((columns - columns.mean(axis=0)) / scale, examples.taken, *CLASSIC_LIMITS)


def embedding_groups(embeddings: Floats, taken: NDArray[np.float64] | None) -> Rows:
    return _groups(embeddings, taken, *EMBEDDING_LIMITS)


def _groups(
    points: Floats, taken: NDArray[np.float64] | None, copy_limit: float, burst_limit: float
) -> Rows:
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    count = len(points)
    random = np.random.default_rng(0)
    links = [
        _near_copies(points, part, copy_limit)
        for _ in range(1 if count <= PART_SIZE else SPLITTINGS)
        for part in _parts(points, np.arange(count), random)
    ]
    if taken is not None:
        order = np.argsort(taken)
        # Two cameras at one event interleave their frames, so look a few photos ahead.
        for step in (1, 2, 3):
            pairs = np.stack([order[:-step], order[step:]])
            pairs = pairs[:, np.diff(taken[pairs], axis=0)[0] <= BURST_SECONDS]
            gaps = points[pairs[0]] - points[pairs[1]]
            links.append(pairs[:, np.einsum("ij,ij->i", gaps, gaps) < burst_limit])
    first, second = np.concatenate(links, axis=1)
    graph = coo_array((np.ones(len(first)), (first, second)), shape=(count, count))
    return np.asarray(connected_components(graph, directed=False)[1], np.intp)


def _parts(points: Floats, rows: Rows, random: np.random.Generator) -> Iterator[Rows]:
    """Halves the rows along a direction of high variance, which seldom parts close points."""
    if len(rows) <= PART_SIZE:
        yield rows
        return
    sample = points[random.choice(rows, 64)]
    sample -= sample.mean(axis=0)
    direction = sample.T @ (sample @ sample[0])
    for half in np.array_split(rows[np.argsort(points[rows] @ direction)], 2):
        yield from _parts(points, half, random)


def _near_copies(points: Floats, rows: Rows, limit: float) -> Rows:
    """(2, links): each row is linked to its nearest copy and to its first one."""
    part = points[rows]
    distances = part @ part.T
    lengths = distances.diagonal().copy()
    distances *= -2
    distances += lengths
    distances += lengths[:, None]
    np.fill_diagonal(distances, np.inf)
    close = distances < limit
    linked = np.flatnonzero(close.any(axis=1))
    partners = np.concatenate([distances[linked].argmin(axis=1), close[linked].argmax(axis=1)])
    return np.stack([rows[np.tile(linked, 2)], rows[partners]])
