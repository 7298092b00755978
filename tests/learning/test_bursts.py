import numpy as np
import pytest

from annotator.learning import bursts
from annotator.learning.bursts import burst_groups
from annotator.learning.zero_shot.concepts import unit
from tests.learning.world import examples, in_bursts, photos


def groups_of(features, **more):
    count = len(next(iter(features.values())))
    return burst_groups(examples(features, np.ones((count, 1)), ["x"], **more))


@pytest.mark.parametrize("kind", ["embedding", "blobs"])
@pytest.mark.parametrize("part_size", [3000, 100])
def test_near_copies_share_a_group(kind, part_size, monkeypatch):
    monkeypatch.setattr(bursts, "PART_SIZE", part_size)
    groups = groups_of({kind: in_bursts(photos(100)[0])[kind]}).reshape(100, 3)
    assert (groups == groups[:, :1]).all(axis=1).mean() >= 0.98
    assert len(set(groups[:, 0])) == 100


def test_similar_photos_are_a_burst_only_when_taken_moments_apart():
    embeddings = unit(np.array([[1, 0, 0], [1, 0.5, 0], [0, 1, 0], [1, 0, 0.5], [1, -0.5, 0]]))
    taken = np.array([0, 5, 6, 3600, np.nan])
    assert groups_of({"embedding": embeddings}, taken=taken).tolist() == [0, 0, 1, 2, 3]


@pytest.mark.parametrize("count", [0, 1])
def test_tiny_libraries(count):
    assert groups_of(photos(count)[0], taken=np.zeros(count)).tolist() == [0] * count
