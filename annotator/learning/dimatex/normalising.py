"""From blob features to the 0..1 axes that DIMATEX splits."""

import numpy as np
from scipy import linalg, sparse, special

from annotator.learning.measures import Doubles

# Added to the within-word scatter, as a share of each feature's variance.
SCATTER_RIDGE = 1e-3


def gamma_fit(values: Doubles) -> tuple[Doubles, Doubles]:
    """The maximum-likelihood shape and scale for each column of positive values."""
    means = values.mean(axis=0)
    spread = np.maximum(np.log(means) - np.log(values).mean(axis=0), 1e-9)
    # Solves log(shape) - digamma(shape) = spread by Newton's method, from a close first guess.
    shape = (3 - spread + np.sqrt((spread - 3) ** 2 + 24 * spread)) / (12 * spread)
    for _ in range(4):
        error = np.log(shape) - special.digamma(shape) - spread
        shape -= error / (1 / shape - special.polygamma(1, shape))
    return shape, means / shape


def gamma_range(values: Doubles) -> tuple[Doubles, Doubles]:
    """Section 5.2: for each column, the ends of the middle 90% of a fitted gamma distribution.

    A gamma variable is positive, so columns that reach zero or below are shifted first.
    """
    least = values.min(axis=0)
    shift = np.where(least > 0, 0, 0.01 * values.std(axis=0) + 1e-6 - least)
    shape, scale = gamma_fit(values + shift)
    low, high = special.gammaincinv(shape, np.array([[0.05], [0.95]])) * scale - shift
    return low, high


def leading_axes(spread: Doubles, noise: Doubles, count: int) -> Doubles:
    """(features, count): the directions with the most spread for their noise."""
    axes = linalg.eigh(spread, noise)[1][:, ::-1][:, :count]
    # An eigenvector's sign is arbitrary, and differs between LAPACK builds.
    return np.asarray(axes * np.sign(axes[np.abs(axes).argmax(axis=0), range(axes.shape[1])]))


def principal_axes(values: Doubles, count: int) -> Doubles:
    centred = values - values.mean(axis=0)
    covariance = centred.T @ centred / len(values)
    return leading_axes(covariance, np.diag(np.diag(covariance) + 1e-12), count)


def discriminant_axes(values: Doubles, word_areas: sparse.csr_array, count: int) -> Doubles:
    """Fisher's axes: those that best separate the words' mean blobs.

    `word_areas` is (blobs, words): a blob belongs to each word of its photo, by its area.
    """
    weights, word_weights = word_areas.sum(axis=1), word_areas.sum(axis=0)
    centred = values - weights @ values / max(weights.sum(), 1e-12)
    total = (centred.T * weights) @ centred
    sums = word_areas.T @ centred
    between = (sums.T / np.maximum(word_weights, 1e-12)) @ sums
    within = total - between + np.diag(SCATTER_RIDGE * np.diag(total) + 1e-9)
    return leading_axes(between, within, count)
