import numpy as np

from annotator.learning.combined.head import RIDGE, WIDTH, fit_head
from annotator.learning.zero_shot.concepts import unit

RANDOM = np.random.default_rng(0)
PHOTOS, TARGETS = unit(RANDOM.normal(size=(40, 6))), RANDOM.random((40, 3), np.float32)
ALL = np.arange(40)


def plain_ridge(photos, targets, others):
    def kernel(a):
        return np.exp(WIDTH * (a @ photos.T - 1))

    return kernel(others) @ np.linalg.solve(kernel(photos) + RIDGE * np.eye(len(photos)), targets)


def test_held_out_scores_equal_refitting_without_each_group():
    groups = np.r_[np.arange(20), np.arange(20) // 4 + 20]
    head, held_out, nearest = fit_head(PHOTOS, TARGETS, groups, ALL)
    assert np.allclose(head.predict(PHOTOS)[0], plain_ridge(PHOTOS, TARGETS, PHOTOS), atol=0.02)
    for group in set(groups):
        out = groups == group
        refitted = plain_ridge(PHOTOS[~out], TARGETS[~out], PHOTOS[out])
        assert np.allclose(held_out[out], refitted, atol=0.02)
        assert np.allclose(nearest[out], (PHOTOS[out] @ PHOTOS[~out].T).max(axis=1), atol=1e-5)


def test_further_photos_count_like_the_first():
    together = fit_head(PHOTOS, TARGETS, ALL, ALL[:10])
    apart = fit_head(PHOTOS[:20], TARGETS[:20], ALL[:20], ALL[:10], [(PHOTOS[20:], TARGETS[20:])])
    assert np.allclose(together[0].weights, apart[0].weights, atol=1e-3)
    assert np.allclose(together[1][:20], apart[1], atol=1e-3)
