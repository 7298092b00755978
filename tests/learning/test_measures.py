import numpy as np
import pytest

from annotator.learning import measures

TRUTH = np.array([[1, 1, 0, 0], [1, 0, 1, 0], [0, 1, 0, 0]], bool)
CHOSEN = np.array([[1, 0, 0, 1], [1, 0, 0, 0], [1, 1, 0, 0]], bool)


def test_means_are_over_the_words_that_occur():
    # Precisions 2/3, 1 and 0 (never predicted); recalls 1, 1/2 and 0.
    expected = {"precision": 5 / 9, "recall": 1 / 2, "f1": 10 / 19, "n_plus": 2}
    assert measures.word_means(TRUTH, CHOSEN) == pytest.approx(expected)


def test_the_best_words_are_those_with_the_highest_f():
    expected = {"precision": 2 / 3, "recall": 1, "f1": 0.8, "n_plus": 1}
    assert measures.word_means(TRUTH, CHOSEN, best=1) == pytest.approx(expected)


def test_equation_10_by_hand():
    # 1/2 - 1/2, 1/2 - 0/2 and 1/1 - 1/3
    assert measures.normalised_score(TRUTH, CHOSEN) == pytest.approx((0 + 1 / 2 + 2 / 3) / 3)
    assert measures.normalised_score(TRUTH, np.ones_like(TRUTH)) == 0


def test_equation_11_by_hand():
    assert measures.gain(0.3, 0.2) == pytest.approx(50)
    assert measures.gain(0.3, 0) is None


def test_average_precision_by_hand():
    scores = np.array([[3, 1, 0, 0], [1, 2, 0, 0], [2, 3, 0, 0]], np.float32)
    # The third word is a tie of all three photos; the fourth never occurs.
    expected = [(1 + 2 / 3) / 2, (1 + 2 / 3) / 2, 1 / 3, np.nan]
    np.testing.assert_allclose(measures.average_precision(TRUTH, scores), expected)


def test_average_precision_does_not_depend_on_the_order_of_photos():
    random = np.random.default_rng(0)
    truth, scores = random.random((50, 8)) < 0.3, random.integers(0, 4, (50, 8)).astype("f")
    order = random.permutation(50)
    np.testing.assert_allclose(
        measures.average_precision(truth, scores),
        measures.average_precision(truth[order], scores[order]),
    )


def test_the_prior_gains_nothing_over_itself():
    prior = np.array([0.5, 0.4, 0.2, 0.1])
    summary = measures.summary(TRUTH, np.tile(prior, (3, 1)), CHOSEN, prior)
    assert summary["gain"] == [0, 0, 0] + [None] * 7
