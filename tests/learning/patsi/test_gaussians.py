import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from annotator.learning.patsi import gaussians
from annotator.vision.describing import describe
from annotator.vision.grids import gaussian_model
from tests.datasets import dataset


def agree(models, **tolerance):
    fast = -gaussians.query_vectors(models) @ gaussians.library_vectors(models).T
    plain = [[gaussians.jensen_shannon(a, b) for b in models] for a in models]
    np.testing.assert_allclose(fast, plain, **tolerance)
    return fast, np.array(plain)


def test_kullback_leibler_and_equation_6_by_hand():
    a = np.array([[0, 0], [1, 0], [0, 1]])
    b = np.array([[2, 0], [4, 0], [0, 1]])
    # (ln 4 + (1/4 + 1) + 4/4 - 2) / 2, and (-ln 4 + (4 + 1) + 4/1 - 2) / 2
    assert gaussians.kullback_leibler(a, b) == pytest.approx(0.8181, abs=1e-3)
    assert gaussians.kullback_leibler(b, a) == pytest.approx(2.8069, abs=1e-3)
    assert gaussians.jensen_shannon(a, b) == pytest.approx(1.8125, abs=1e-3)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.integers(0, 2**32), st.integers(1, 11), st.lists(st.integers(0, 11), min_size=2, max_size=5)
)
def test_the_index_agrees_with_the_pairs_at_any_rank(seed, size, ranks):
    random = np.random.default_rng(seed)
    cells = [
        random.normal(0, 0.1, (size, rank)) @ random.normal(size=(rank, 64))
        + random.uniform(-0.5, 0.5, (size, 1))
        for rank in ranks
    ]
    agree(np.stack([gaussian_model(one) for one in cells]), rtol=1e-4, atol=0.05)


def test_the_index_ranks_real_grey_and_flat_photos_as_the_pairs_do():
    photos = [Image.open(path).convert("RGB") for path in sorted(dataset("cc0").glob("*.jpg"))[:12]]
    photos += [photo.convert("L").convert("RGB") for photo in photos[:3]]
    photos += [Image.new("RGB", (64, 48), colour) for colour in ("white", "black", "red")]
    models = np.stack([describe(photo, ["look"])["look"] for photo in photos])
    fast, plain = agree(models, rtol=1e-4, atol=0.05)
    assert (fast.argsort()[:, :4] == plain.argsort()[:, :4]).all()
    assert gaussians.library_vectors(models).shape == (18, 156)
