import numpy as np

from benchmarks.vectors import BATCH, embeddings, embeddings_with_sources


def unit(points):
    return (points / np.linalg.norm(points, axis=1, keepdims=True)).astype(np.float32)


RANDOM = np.random.default_rng(0)
CLUSTER = np.arange(600) % 30
REAL = unit(2 + 1.5 * RANDOM.normal(size=(30, 128))[CLUSTER] + RANDOM.normal(size=(600, 128)))


def made(count, seed=0):
    return np.concatenate(list(embeddings(REAL, count, seed)))


def test_a_seed_fixes_the_sequence_whatever_the_count():
    longer = made(BATCH + 5)
    assert longer.shape == (BATCH + 5, 128)
    np.testing.assert_array_equal(made(100), longer[:100])
    assert not np.allclose(made(100, seed=1), longer[:100])


def test_made_vectors_are_spread_like_real_ones_without_near_copies():
    vectors = made(3_000)
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)
    assert abs((vectors @ vectors.T).mean() - (REAL @ REAL.T).mean()) < 0.05
    assert np.triu(vectors @ vectors.T, 1).max() < 0.98


def test_made_vectors_stay_in_the_cluster_of_their_source():
    vectors, sources = next(embeddings_with_sources(REAL, 1_000))
    assert (CLUSTER[(vectors @ REAL.T).argmax(axis=1)] == CLUSTER[sources]).mean() > 0.9
