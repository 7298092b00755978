"""Small made-up libraries for the papers' methods."""

import numpy as np

from annotator.learning.base import Examples


def examples(features, labels, tagged=None, groups=None):
    labels = np.array(labels, np.int8)
    count = len(labels)
    return Examples(
        features,
        labels,
        [f"word {number}" for number in range(labels.shape[1])],
        np.ones(count, bool) if tagged is None else np.array(tagged, bool),
        groups=np.arange(count) if groups is None else np.array(groups),
    )


def models_at(places):
    """Unit Gaussians on a line: their divergence is half the squared gap."""
    return {"look": np.array([[[place], [1]] for place in places], np.float32)}


def scenes(count, seed=0, words=3):
    """Every classic kind of feature for photos of a few clearly different scenes, and labels."""
    random = np.random.default_rng(seed)
    scene = np.arange(count) % words

    def noisy(*shape):
        centres = np.random.default_rng(len(shape)).uniform(1, 5, (words, *shape[-1:]))
        centres = centres.reshape(words, *[1] * (len(shape) - 1), -1)
        return (centres[scene] + random.normal(0, 0.1, (count, *shape))).astype(np.float32)

    models = np.concatenate([noisy(1, 4), np.tile(np.eye(4, dtype="f"), (count, 1, 1))], axis=1)
    vectors = noisy(16)
    unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    features = dict.fromkeys(("hsv", "rgb", "look", "texture"), models)
    features |= dict.fromkeys(("hsv_cells", "rgb_cells", "look_cells"), vectors)
    features |= dict.fromkeys(("colours", "patterns", "embedding"), unit)
    features |= dict.fromkeys(("blobs", "ncut_blobs"), noisy(10, 14))
    return features | {"patch_blobs": noisy(10, 30)}, np.eye(words, dtype=bool)[scene]
