import numpy as np
import pytest

from annotator.learning.context.circumstances import DAY, HOUR, UNKNOWN, Tree, days_of


def test_a_party_keeps_its_small_hours_but_an_early_start_is_a_new_day():
    hours = np.array([22, 23.5, 25, 26, 28.5, 30, 50])
    assert days_of((hours * HOUR).astype(np.int64)).tolist() == [0, 0, 0, 0, 1, 1, 2]
    assert days_of(np.array([UNKNOWN, -DAY // 2])).tolist() == [UNKNOWN, -1]
    assert days_of(np.array([UNKNOWN])).tolist() == [UNKNOWN]


@pytest.mark.parametrize("seed", range(10))
def test_an_interval_holds_exactly_the_photos_under_its_node(seed):
    random = np.random.default_rng(seed)
    leaves = [tuple(random.choice(["a", "a b", "ab", "b"], random.integers(4))) for _ in range(30)]
    leaf_of = random.integers(-1, len(leaves), 200)
    tree = Tree([tuple(map(str, leaf)) for leaf in leaves], leaf_of)
    for node in {leaf[:depth] for leaf in tree.leaves for depth in (1, 2, 3)}:
        under = [at for at, n in enumerate(leaf_of) if n >= 0 and leaves[n][: len(node)] == node]
        assert sorted(tree.between(*tree.interval(node))) == under
        assert node in tree.holding(np.array(under), 1) or not under
