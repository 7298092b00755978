"""How alike the photos of one shoot are, measured against each other rather than the library."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from annotator.arrays import Floats, Mask
from annotator.learning.patsi.gaussians import library_vectors, query_vectors
from annotator.learning.zero_shot.concepts import ramp

# The covariance is shrunk by this share of the total variance, and by more among few photos.
SHRINKAGE, FEW_PHOTOS = 0.015, 2.0
# As its subject's share of the photos rises through this range, a photo's weight falls to this.
# A few species that look alike can pass for one with a smaller share.
LARGE_SHARE, LEAST_WEIGHT = (0.25, 0.35), 0.03
# Shares are of at least this many photos, as a dozen of one subject do whitening no harm.
SMALL_SHOOT = 100
# For the coarse likeness: the neighbours that a photo is compared with, the share of the above
# shrinkage, and the cosine from which two photos count as one subject.
NEIGHBOURS, COARSE_SHRINKAGE, SAME_SUBJECT = 3, 0.4, 0.2
# The width of the density estimate, in usual squared distances to the nearest photo.
BANDWIDTH = 1.5


def likeness_of(points: Floats, weights: Floats) -> Floats:
    """(photos, photos): cosines after centring and whitening, in which photos count by weight."""
    weights = weights / weights.sum()
    centred = points - weights @ points
    return _whitened_cosines(centred @ centred.T, sparse.diags_array(np.sqrt(weights)), 1)


def balancing_weights(points: Floats, given: Mask) -> Floats:
    """(photos,): low for those of a large subject. `given` is (photos, subjects), none empty.

    It would otherwise lie at the centre, and whitening would remove what its photos share.
    """
    alike = (_coarse_likeness(points) > SAME_SUBJECT).astype(np.float32)
    # Photos that look alike may still be several subjects, as their examples show.
    subjects = (alike @ given / given.sum(axis=0)).sum(axis=1).clip(1)
    shares = alike.sum(axis=1) / subjects / max(len(points), SMALL_SHOOT)
    return np.asarray(LEAST_WEIGHT ** ramp(shares, *LARGE_SHARE), np.float32)


def _coarse_likeness(points: Floats) -> Floats:
    """Holds a subject together whatever its size, but may join species that look alike.

    It whitens only by how photos differ from their nearest, which are mostly of the same subject.
    """
    rarity = 1 / _density(points)
    centred = points - rarity @ points / rarity.sum()
    products = centred @ centred.T
    nearest = np.argsort(-products / np.sqrt(products.diagonal() + 1e-9))[:, 1 : NEIGHBOURS + 1]
    differences = np.eye(len(points), dtype=np.float32)
    np.put_along_axis(differences, nearest, -1 / max(nearest.shape[1], 1), axis=1)
    return _whitened_cosines(products, sparse.csr_array(differences), COARSE_SHRINKAGE)


def _density(points: Floats) -> Floats:
    """(photos,): a soft count of the photos near each, itself among them."""
    products = points @ points.T
    distances = (products.diagonal() + products.diagonal()[:, None] - 2 * products).clip(0)
    usual = np.median(np.sort(distances)[:, :2].max(axis=1)) + np.float32(1e-6)
    return np.asarray(np.exp(-((distances / (BANDWIDTH * usual)) ** 2)).sum(axis=1))


def _whitened_cosines(products: Floats, mixing: sparse.sparray, shrinkage: float) -> Floats:
    """Whitens points X by the scatter of `mixing` @ X, in the dual form. `products` is X @ X.T."""
    from scipy.linalg import cholesky, solve_triangular

    across = mixing @ products
    scatter = mixing @ across.T
    ridge = shrinkage * (SHRINKAGE + FEW_PHOTOS / len(products)) * scatter.trace() + 1e-6
    scatter[np.diag_indices_from(scatter)] += ridge
    removed = solve_triangular(cholesky(scatter, lower=True), across, lower=True)
    whitened = products - removed.T @ removed
    lengths = np.sqrt(whitened.diagonal().clip(1e-9))
    cosines = (whitened / lengths / lengths[:, None]).clip(-1, 1)
    np.fill_diagonal(cosines, 1)
    return np.asarray(cosines, np.float32)


def look_points(looks: NDArray[Any]) -> Floats:
    """What stands in for embeddings: each photo's nearness to all, by the PATSI distance."""
    distances = np.maximum(-query_vectors(looks) @ library_vectors(looks).T, 0)
    return np.asarray(np.exp(-distances / (np.median(distances) + 1e-6)), np.float32)
