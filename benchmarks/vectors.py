"""Any number of realistic embeddings, made by mixing and perturbing real ones.

A made photo is part subject (a real photo blended with one of its neighbours), part occasion
(shared with the photos next to it in the sequence) and part its own. The last two are drawn with
the real photos' covariance. So the made photos keep the real ones' mean, spread and clusters,
and are about as far from their nearest neighbours as real photos are: none is a near-copy.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Rows = NDArray[np.intp]

BATCH = 8_192
NEIGHBOURS = 10
# Shares of the variance.
SUBJECT, OCCASION, OWN = 0.55, 0.15, 0.3
PHOTOS_PER_OCCASION = 8


def embeddings(real: Floats, count: int, seed: int = 0) -> Iterator[Floats]:
    """`count` unit vectors in batches. A smaller count gives the start of a larger one."""
    for batch, _ in embeddings_with_sources(real, count, seed):
        yield batch


def embeddings_with_sources(
    real: Floats, count: int, seed: int = 0
) -> Iterator[tuple[Floats, Rows]]:
    """Also the row of the real photo that each resembles most, whose keywords suit it."""
    real = real.astype(np.float32)
    mean = real.mean(axis=0)
    centred = real - mean
    variances, axes = np.linalg.eigh(np.cov(centred, rowvar=False))
    spread = (axes * np.sqrt(variances.clip(0))).T.astype(np.float32)
    neighbours = _neighbours(real)
    # People photograph some subjects far more than others; which ones does not depend on the seed.
    popularity = np.random.default_rng(0).lognormal(size=len(real))
    popularity /= popularity.sum()

    random = np.random.default_rng(seed)
    for first in range(0, count, BATCH):
        occasion = np.cumsum(random.random(BATCH) < 1 / PHOTOS_PER_OCCASION)
        occasions = occasion[-1] + 1
        source = random.choice(len(real), occasions, p=popularity)[occasion]
        other = neighbours[source, random.integers(neighbours.shape[1], size=BATCH)]
        blend = random.random((BATCH, 1), np.float32) / 2
        subject = (1 - blend) * centred[source] + blend * centred[other]
        shared, own = (
            random.standard_normal((rows, len(mean)), np.float32) for rows in (occasions, BATCH)
        )
        noise = (OCCASION**0.5 * shared[occasion] + OWN**0.5 * own) @ spread
        made = mean + SUBJECT**0.5 * subject + noise
        made /= np.linalg.norm(made, axis=1, keepdims=True)
        yield made[: count - first], source[: count - first]


def _neighbours(real: Floats) -> Rows:
    """The rows of each real photo's nearest photos, itself among them."""
    wanted = min(NEIGHBOURS, len(real))
    return np.concatenate(
        [
            np.argpartition(rows @ real.T, -wanted)[:, -wanted:].copy()
            for rows in np.array_split(real, len(real) // 1_000 + 1)
        ]
    )
