"""The region features of DIMATEX, section 5.1: form (F), colour (LAB) and texture (T)."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from annotator.vision.kinds import BLOBS, KINDS
from annotator.vision.pixels import Planes, averaging, pooled
from annotator.vision.segmenting import Regions

Values = NDArray[np.float32]

FILTER_RADIUS = 3
HULL_SIDES = 32


@cache
def texture_filters() -> Values:
    """(16, taps): four differences of Gaussians, then edge filters in twelve orientations."""
    y, x = np.indices((2 * FILTER_RADIUS + 1,) * 2).reshape(2, -1) - FILTER_RADIUS

    def gaussian(sigma: float) -> NDArray[np.float64]:
        bell = np.exp(-(x**2 + y**2) / (2 * sigma**2))
        return np.asarray(bell / bell.sum())

    spots = [gaussian(sigma) - gaussian(1.6 * sigma) for sigma in (0.4, 0.6, 0.9, 1.3)]
    # In this order, averaging four by four gives one feature for upright edges and two for slants.
    angles = (np.arange(12) - 1.5) * np.pi / 12
    edges = [(x * np.cos(angle) + y * np.sin(angle)) * gaussian(0.8) for angle in angles]
    filters = np.array(spots + edges)
    return np.asarray(filters / np.abs(filters).sum(axis=1, keepdims=True), np.float32)


def texture_responses(lightness: Values) -> Values:
    """Four planes: the strength of the 16 responses, averaged four by four."""
    padded = np.pad(lightness, FILTER_RADIUS, mode="edge")
    taps = sliding_window_view(padded, lightness.shape).reshape(-1, lightness.size)
    responses: Values = np.abs(texture_filters() @ taps)
    fours = averaging(16, 4).T
    return (fours @ responses).reshape(4, *lightness.shape)


def exposed_sides(regions: Regions) -> NDArray[np.uint8]:
    """How many of each pixel's four sides lie on its region's outline."""
    padded = np.pad(regions, 1, constant_values=-2)
    around = (padded[:-2, 1:-1], padded[2:, 1:-1], padded[1:-1, :-2], padded[1:-1, 2:])
    sides: NDArray[np.uint8] = np.sum([other != regions for other in around], 0, np.uint8)
    return sides


def hull_areas(places: Values, owners: Regions) -> Values:
    """The area of each owner's convex hull, as the tightest polygon with HULL_SIDES sides.

    `places` is (2, n) pixel centres; every owner from 0 up has at least one.
    """
    step = 2 * np.pi / HULL_SIDES
    angles = np.arange(HULL_SIDES) * step
    normals = np.stack([np.sin(angles), np.cos(angles)], axis=1).astype(np.float32)
    order = np.argsort(owners, kind="stable")
    starts = np.searchsorted(owners[order], np.arange(owners.max() + 1))
    reach = np.maximum.reduceat(normals @ places[:, order], starts, axis=1).astype(np.float64)
    reach += np.abs(normals).sum(axis=1, keepdims=True) / 2  # from a pixel's centre to its corner
    beside = np.roll(reach, 1, axis=0) + np.roll(reach, -1, axis=0)
    lengths = (beside - 2 * np.cos(step) * reach) / np.sin(step)
    return np.asarray((reach * lengths).sum(axis=0) / 2, np.float32)


def blob_features(lab: Planes, regions: Regions) -> Values:
    """(10, 14): share of the photo; area over perimeter squared, moment of inertia, convexity;
    the mean of L, a and b, then their deviations; four textures. Missing blobs are zeros.

    `regions` may be smaller than `lab` by a whole factor.
    """
    owners, sides = regions.ravel(), exposed_sides(regions).ravel()
    members = (owners == np.arange(owners.max() + 1, dtype=np.int8)[:, None]).astype(np.float32)
    areas = members.sum(axis=1)
    places = np.indices(regions.shape, np.float32).reshape(2, -1)
    planes = pooled(np.concatenate([lab, lab**2, texture_responses(lab[0])]), *regions.shape)
    values = np.concatenate([planes.reshape(len(planes), -1), places, places**2], dtype=np.float64)
    colour, squares, texture, centre, moments = np.split(values @ members.T / areas, [3, 6, 10, 12])
    outline = (sides > 0) & (owners >= 0)
    features = np.zeros(KINDS["blobs"].shape, np.float32)
    features[: len(areas)] = np.vstack(
        [
            areas / owners.size,
            areas / (members @ sides) ** 2,
            (moments - centre**2).sum(axis=0) / areas,
            areas / hull_areas(places[:, outline], owners[outline]),
            colour,
            np.sqrt(np.maximum(squares - colour**2, 0)),
            texture,
        ]
    ).T
    return features


def patch_features(patches: Values, regions: Regions) -> Values:
    """(10, 97): each blob's share of the photo, and the mean encoder patch under it.

    The patches' channels are summed in groups: a fixed projection that keeps the feature small.
    """
    side, width = len(patches), KINDS["patch_blobs"].shape[1] - 1
    rows, columns = (np.arange(length) * side // length for length in regions.shape)
    pairs = (regions.astype(np.intp) + 1) * side**2 + rows[:, None] * side + columns
    cover = np.bincount(pairs.ravel(), minlength=(BLOBS + 1) * side**2).reshape(BLOBS + 1, -1)[1:]
    tokens = patches.reshape(side**2, -1).astype(np.float32)
    tokens /= np.linalg.norm(tokens, axis=1, keepdims=True) + 1e-9
    areas = cover.sum(axis=1, keepdims=True)
    pooled = cover @ tokens.reshape(side**2, -1, width).sum(axis=1) / np.maximum(areas, 1)
    return np.hstack([areas / regions.size, pooled], dtype=np.float32)
