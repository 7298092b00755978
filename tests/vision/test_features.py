import numpy as np
import pytest
from PIL import Image
from scipy.spatial import ConvexHull
from skimage.color import rgb2lab

from annotator.vision import blobs, grids, histograms, normalized_cuts
from annotator.vision.describing import RECIPES, describe, regions
from annotator.vision.kinds import KINDS
from annotator.vision.pixels import lab_of
from annotator.vision.segmenting import largest_regions

RANDOM = np.random.default_rng(0)
NOISE = Image.fromarray(RANDOM.integers(0, 256, (90, 120, 3), np.uint8))


class PlaceEncoder:
    """Patches say whether they are in the left or the right half."""

    def embed_image(self, image):
        patches = np.zeros((14, 14, 768), np.float32)
        patches[:, :7, 0] = patches[:, 7:, 1] = 5
        return np.eye(768)[0], patches


def disc():
    y, x = np.indices((128, 192))
    inside = (x - 70) ** 2 + (y - 60) ** 2 < 30**2
    return Image.fromarray(np.uint8(np.where(inside[..., None], (220, 30, 30), (30, 60, 200))))


@pytest.mark.parametrize(
    "image",
    [NOISE, Image.new("RGB", (1, 1)), Image.new("RGB", (1280, 3), "white"), NOISE.resize((2, 900))],
    ids=["noise", "one pixel", "wide and flat", "tall"],
)
def test_every_kind_is_finite_repeatable_and_as_declared(image):
    assert RECIPES.keys() == KINDS.keys()
    features, again = (describe(image, KINDS, PlaceEncoder()) for _ in range(2))
    for name, kind in KINDS.items():
        assert (features[name].shape, features[name].dtype) == (kind.shape, kind.dtype)
        assert np.isfinite(features[name]).all()
        assert (features[name] == again[name]).all()


def test_encoder_kinds_need_an_encoder():
    with pytest.raises(ValueError, match="need the encoder"):
        describe(NOISE, ["embedding"])


def test_lab_is_scikit_images():
    ours = lab_of(np.asarray(NOISE).transpose(2, 0, 1)).transpose(1, 2, 0)
    np.testing.assert_allclose(ours, rgb2lab(np.asarray(NOISE)), atol=0.02)


@pytest.mark.parametrize("kind", ["blobs", "ncut_blobs"])
def test_blobs_follow_edges_and_match_their_map(kind):
    labels, features = regions(disc(), kind), describe(disc(), [kind])[kind]
    areas = np.bincount(labels[labels >= 0], minlength=10) / labels.size
    np.testing.assert_allclose(features[:, 0], areas, rtol=1e-5)
    assert (np.diff(areas) <= 0).all()
    red = np.asarray(disc().resize(labels.shape[::-1]))[..., 0] > 125
    assert (
        sum(min(np.bincount(red[labels == row], minlength=2)) for row in range(10))
        < 0.02 * red.size
    )


def test_only_the_ten_largest_regions_are_kept():
    segments = np.repeat(np.arange(12), np.arange(12) + 10)
    assert largest_regions(segments)[np.searchsorted(segments, range(12))].tolist() == [
        *[-1, -1],
        *range(9, -1, -1),
    ]


def test_form_and_colour_by_hand():
    labels = np.zeros((4, 4), np.int8)
    labels[:2, :2] = 1
    lab = np.zeros((3, 4, 4), np.float32)
    lab[:, :2, :2] = [[[40, 60], [40, 60]], [[-5] * 2] * 2, [[7] * 2] * 2]
    corner, square = blobs.blob_features(lab, labels)[:2]
    # 4 of 16 pixels; perimeter 8; each pixel's squared distance from the centre is 1/2.
    np.testing.assert_allclose(
        square[:10], [1 / 4, 4 / 64, 0.5 / 4, 1, 50, -5, 7, 10, 0, 0], atol=1e-4
    )
    # The L has perimeter 16, and its hull lacks a triangle of area 2.
    np.testing.assert_allclose(corner[[0, 1, 3]], [3 / 4, 12 / 256, 12 / 14], atol=1e-4)


@pytest.mark.parametrize("seed", range(5))
def test_hull_areas_are_near_the_exact_ones(seed):
    places = np.random.default_rng(seed).integers(0, 40, (2, 30)).astype("f")
    corners = np.vstack([places.T + step for step in np.ndindex(2, 2)])
    area = blobs.hull_areas(places, np.zeros(30, np.int8))[0]
    assert area == pytest.approx(ConvexHull(corners).volume, rel=0.04)


def test_texture_tells_directions_apart():
    stripes = np.tile(np.float32([0, 0, 50, 50]), (16, 4))
    upright, lying = (
        blobs.texture_responses(one).mean(axis=(1, 2)) for one in (stripes, stripes.T)
    )
    assert upright[0] == pytest.approx(lying[0], rel=1e-4)
    assert upright[1] > 2 * lying[1]
    assert blobs.texture_responses(np.full((8, 8), 50, "f")).max() < 1e-4


def test_patches_are_pooled_under_each_blob():
    labels = np.repeat(np.int8([[0, 0, 0, 1]]), 7, axis=1)
    pooled = blobs.patch_features(PlaceEncoder().embed_image(None)[1], labels)
    np.testing.assert_allclose(
        pooled[:3, :3], [[3 / 4, 2 / 3, 1 / 3], [1 / 4, 0, 1], [0] * 3], rtol=1e-6
    )


def test_cut_vectors_solve_shi_and_maliks_eigenproblem():
    from scipy.linalg import eigh

    weights = normalized_cuts.affinities(RANDOM.uniform(0, 15, (3, 12, 14)).astype("f"))
    dense = weights.toarray()
    np.testing.assert_allclose(dense, dense.T)
    degrees, vectors = np.diag(dense.sum(axis=1)), normalized_cuts.cut_vectors(weights, 4)
    found = np.sort(np.diag(vectors @ (degrees - dense) @ vectors.T))
    np.testing.assert_allclose(found, eigh(degrees - dense, degrees)[0][:4], atol=1e-4)


def test_cell_statistics_and_equations_2_3_and_5_by_hand():
    plane = np.tile(np.float32([0.2, 0.6]), (1, 32, 16))
    plane[:, 16:] += 0.4
    cells = grids.colour_cells(plane)
    # Means of 0.4 above and 0.8 below, taken from mid-grey; the deviation is 0.2 everywhere.
    np.testing.assert_allclose(
        grids.feature_vector(cells), [-0.1] * 8 + [0.3] * 8 + [0.2] * 16, atol=1e-5
    )
    np.testing.assert_allclose(
        grids.gaussian_model(cells), [[0.1, 0.2], [0.04, 0], [0, 0]], atol=1e-5
    )


def test_the_hessian_by_hand():
    y, x = np.indices((5, 5), np.float32)
    # [[2, 4], [4, -4]] has eigenvalues 4 and -6.
    assert grids.hessian_eigenvalues((x**2 + 4 * x * y - 2 * y**2)[None])[0, 2, 2] == 6


def test_histograms():
    grey = np.uint8([[200, 0, 0], [0, 100, 102], [0, 0, 255]])
    assert histograms.local_patterns(grey).tolist() == [[0b10000001]]
    for vector in describe(NOISE, ["colours", "patterns"]).values():
        assert np.linalg.norm(vector.astype(float)) == pytest.approx(1, abs=1e-3)
