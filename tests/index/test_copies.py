import numpy as np
import pytest

from annotator.index.copies import near_copies


def random_hashes(random, count):
    return random.integers(2**64, size=count, dtype=np.uint64)


def flipped(random, value, bits):
    return value ^ np.uint64(sum(1 << int(bit) for bit in random.choice(64, bits, replace=False)))


@pytest.mark.parametrize("max_distance", [0, 1, 2, 3, 4, 5, 6, 8, 10, 13])
def test_agrees_with_comparing_every_pair(max_distance):
    random = np.random.default_rng(max_distance)
    originals = random_hashes(random, 200)
    altered = [flipped(random, value, random.integers(15)) for value in np.repeat(originals, 5)]
    hashes = random.permutation(np.unique([*originals, *altered]))
    near = np.bitwise_count(hashes[:, None] ^ hashes) <= max_distance
    pairs = near_copies(hashes.view(np.int64), max_distance)
    np.testing.assert_array_equal(pairs, np.argwhere(np.triu(near, 1)))


def test_finds_copies_planted_in_a_large_library():
    random = np.random.default_rng(0)
    hashes = random_hashes(random, 100_000)
    hashes[-300:] = [flipped(random, value, 6) for value in hashes[:300]]
    pairs = near_copies(hashes.view(np.int64), 6)
    assert pairs.tolist() == [[row, 99_700 + row] for row in range(300)]


def test_equal_hashes_are_paired_with_the_first_alone():
    pairs = near_copies([-1] * 20_000 + [0, -2, -2], 1)
    expected = [[0, row] for row in range(1, 20_000)] + [[0, 20_001], [20_001, 20_002]]
    assert pairs.tolist() == expected


@pytest.mark.parametrize("hashes", [[], [5]])
def test_too_few_hashes_give_no_pairs(hashes):
    assert near_copies(hashes, 4).shape == (0, 2)


def test_refuses_an_impossible_distance():
    with pytest.raises(ValueError, match="0 to 64"):
        near_copies([1, 2], -1)
