"""PATSI's features: statistics of the cells of a grid, and a Gaussian model of them."""

import numpy as np
from numpy.typing import NDArray

from annotator.vision.pixels import Pixels, Planes, pooled

# (features, cells down, cells across)
Cells = NDArray[np.float32]

GRID = 16
VECTOR_GRID = 4


def cell_means(planes: Planes, cells: int = GRID) -> Cells:
    return pooled(planes, cells, cells)


def colour_cells(planes: Planes) -> Cells:
    """Feature sets 1 and 2: each channel's mean, then its standard deviation.

    Means are taken from mid-grey, which keeps the index's float32 products accurate.
    """
    centred = planes - 0.5
    means = cell_means(centred)
    return np.concatenate([means, np.sqrt(np.maximum(cell_means(centred**2) - means**2, 0))])


def hessian_eigenvalues(planes: Planes) -> Planes:
    """For each channel and pixel, the size of the Hessian's dominant eigenvalue."""
    padded = np.pad(planes, ((0, 0), (1, 1), (1, 1)), mode="edge")
    across = padded[:, 1:-1, 2:] + padded[:, 1:-1, :-2]
    down = padded[:, 2:, 1:-1] + padded[:, :-2, 1:-1]
    slope = padded[:, :, 2:] - padded[:, :, :-2]
    mixed = (slope[:, 2:] - slope[:, :-2]) * 0.5
    trace = across + down - 4 * planes
    eigenvalues: Planes = (np.abs(trace) + np.sqrt((across - down) ** 2 + mixed**2)) * 0.5
    return eigenvalues


def cell_centres() -> Cells:
    """X and Y, from -0.5 to 0.5."""
    return ((np.indices((GRID, GRID))[::-1] + 0.5) / GRID - 0.5).astype(np.float32)


def look_cells(pixels: Pixels, rgb: Cells) -> Cells:
    """Feature set 3: place, the mean and deviation of RGB, and the colour Hessian.

    Deviations and eigenvalues are skewed, so a Gaussian fits their logarithms better.
    """
    strengths = np.concatenate([rgb[3:], cell_means(hessian_eigenvalues(pixels.rgb))])
    return np.concatenate([cell_centres(), rgb[:3], np.log(strengths + 0.01) / 4 + 0.5])


def edge_strengths(plane: NDArray[np.float32]) -> Cells:
    """The mean difference between neighbours, in four directions."""
    padded = np.pad(plane, 1, mode="edge")
    others = np.stack([padded[1:-1, 2:], padded[2:, 2:], padded[2:, 1:-1], padded[2:, :-2]])
    return cell_means(np.abs(others - plane))


def texture_cells(pixels: Pixels) -> Cells:
    """Not in the slides: place, L*a*b*, and edges by direction at two scales."""
    neutral = np.array([0, 0.5, 0.5], np.float32)[:, None, None]
    colour = colour_cells((pixels.lab / 100 + neutral).astype(np.float32))
    fine = edge_strengths(pixels.grey * np.float32(1 / 255))
    coarse = edge_strengths(pixels.lab[0] / 100)
    # Roots make the skewed strengths more nearly Gaussian.
    strengths = np.sqrt(np.concatenate([colour[3:], fine, coarse])) / 2
    x, y = cell_centres()
    return np.concatenate([[np.abs(x), y, x], colour[:3], strengths])


def gaussian_model(cells: Cells) -> NDArray[np.float32]:
    """Equation 5, fitted to the cells: the mean, with the covariance's rows under it."""
    samples = cells.reshape(len(cells), -1).astype(np.float64)
    mean = samples.mean(axis=1)
    centred = samples - mean[:, None]
    return np.vstack([mean, centred @ centred.T / samples.shape[1]], dtype=np.float32)


def feature_vector(cells: Cells) -> NDArray[np.float32]:
    """Equations 2 and 3: the cells' features in a row, averaged over a coarser grid."""
    return cell_means(cells, VECTOR_GRID).ravel()
