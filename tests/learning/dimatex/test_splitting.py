import numpy as np
import pytest
from scipy import sparse, stats

from annotator.learning.dimatex import normalising, splitting
from annotator.learning.dimatex.compressing import merge_clusters


def words_of(classes):
    return sparse.csr_array(np.eye(max(classes) + 1)[np.asarray(classes, int)])


def test_the_papers_example_is_cluster_011():
    values = np.array([10, 212, 198]) / 255
    assert splitting.cluster_codes(values, splitting.e1_thresholds(3, 2)) == 0b011
    assert splitting.cluster_codes(values, splitting.e1_thresholds(3, 3)) == int("022", 3)


def test_equations_1_and_2_by_hand():
    subsets = np.array([[2.0, 0], [2, 4]])
    # 2/8 * 0 + 6/8 * 0.9183 bits, from 1 bit before the split
    assert splitting.split_entropy(subsets) == pytest.approx(0.6887, abs=1e-4)
    assert splitting.information_gain(subsets) == pytest.approx(0.3113, abs=1e-4)


def test_e2_cuts_where_the_words_change():
    values = np.linspace(0, 1, 400)
    words = words_of(np.digitize(values, [0.2, 0.7]))
    np.testing.assert_allclose(splitting.e2_thresholds(values[:, None], words, 3), [[0.2, 0.7]])


def test_joint_thresholds_find_what_no_dimension_shows_alone():
    values = np.random.default_rng(0).random((3000, 2))
    words = words_of(((values[:, 0] > 0.3) ^ (values[:, 1] > 0.6)).astype(int))
    quality = splitting.CrossedLikelihood(words, np.arange(3000), np.arange(3000) % 2 == 0)
    np.testing.assert_allclose(splitting.joint_thresholds(values, 2, quality), [[0.3], [0.6]])


@pytest.mark.parametrize("shape", [0.4, 2, 30])
def test_the_gamma_fit_is_scipys_and_holds_90_percent(shape):
    values = np.random.default_rng(0).gamma(shape, 3, (5000, 1))
    expected = stats.gamma.fit(values, floc=0)
    np.testing.assert_allclose(np.ravel(normalising.gamma_fit(values)), expected[::2], rtol=1e-5)
    low, high = normalising.gamma_range(values)
    assert ((low < values) & (values < high)).mean() == pytest.approx(0.9, abs=0.015)


def test_negative_and_constant_features_are_normalised():
    values = np.random.default_rng(0).gamma(3, 1, (2000, 4)) * [1, 0, 0, 0] + [-20, 0, -3, 7]
    low, high = normalising.gamma_range(values)
    assert (low < high).all()
    assert ((low < values) & (values < high))[:, 0].mean() == pytest.approx(0.9, abs=0.04)


def test_the_discriminant_axis_is_not_the_widest_one():
    random = np.random.default_rng(0)
    classes = np.arange(600) % 2
    shared = random.normal(0, 5, 600)
    values = np.stack([shared + classes, shared - classes], 1) + random.normal(0, 0.2, (600, 2))
    fisher = normalising.discriminant_axes(values, words_of(classes), 1).ravel()
    principal = normalising.principal_axes(values, 1).ravel()
    assert fisher[0] / fisher[1] == pytest.approx(-1, abs=0.05)
    assert principal[0] / principal[1] == pytest.approx(1, abs=0.05)


def test_compression_merges_the_clusters_that_say_the_same():
    joint = sparse.csr_array([[9.0, 1], [1, 8], [4, 0], [0, 1], [1, 2]])
    assert merge_clusters(joint, 2).tolist() == [0, 1, 0, 1, 1]
