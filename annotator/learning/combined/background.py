"""What a library's photos are like, tagged or not, from a random sample of them."""

import hashlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotator.arrays import Floats, Rows
from annotator.learning.base import Examples

SAMPLE = 5000
# Photos times words. Fitting holds about ten tables of this size.
MOST_SCORES = 20_000_000
# The covariance is shrunk by this many times its mean eigenvalue, and by more in a small sample.
SHRINKAGE, SMALL_SAMPLE = 2.0, 900


def sample_of(examples: Examples) -> Rows:
    """The background's rows, ascending."""
    rows = np.arange(len(examples.labels)) if examples.sample is None else examples.sample
    most = min(SAMPLE, MOST_SCORES // len(examples.words))
    return np.sort(np.random.default_rng(0).permutation(rows)[:most])


class Background:
    """Whitening by its covariance plays down the ways in which all the photos differ anyway."""

    def __init__(self, embeddings: NDArray[Any]) -> None:
        self.photos = np.asarray(embeddings, np.float32)
        if not len(self.photos):
            # An empty library is as one with a blank photo.
            self.photos = np.zeros((1, self.photos.shape[1]), np.float32)
        self.mean = self.photos.mean(axis=0)
        self.centred = self.photos - self.mean
        self.covariance = self.centred.T @ self.centred / np.float32(len(self.photos))
        shrunk = self.covariance / (self.covariance.diagonal().mean() + np.float32(1e-9))
        shrunk[np.diag_indices_from(shrunk)] += SHRINKAGE + SMALL_SAMPLE / len(self.photos)
        self.precision = np.linalg.inv(shrunk)
        self.directions, self.lengths = self.towards(self.photos)

    def towards(self, embeddings: Floats) -> tuple[Floats, Floats]:
        """For each photo, the weights that measure likeness to it, and its likeness to itself."""
        return whitened(embeddings - self.mean, self.precision)


def whitened(centred: Floats, precision: Floats) -> tuple[Floats, Floats]:
    products = centred @ precision
    lengths = np.sqrt(np.einsum("ij,ij->i", products, centred).clip(1e-9))
    return products / lengths[:, None], lengths


_latest: dict[bytes, Background] = {}


def background_of(embeddings: NDArray[Any]) -> Background:
    """The last one is kept, since keyword after keyword is taught on the same photos."""
    key = hashlib.sha256(np.ascontiguousarray(embeddings).data).digest()
    background = _latest.get(key) or Background(embeddings)
    _latest.clear()
    _latest[key] = background
    return background


def standardised(scores: Floats) -> Floats:
    """Each column as z-scores."""
    return np.asarray((scores - scores.mean(axis=0)) / spread(scores), np.float32)


def spread(scores: Floats) -> Floats:
    return np.asarray(scores.std(axis=0) + np.float32(1e-4))
