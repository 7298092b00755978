import numpy as np
import pytest

from annotator.index import snapshots
from annotator.index.searching import VectorIndex
from annotator.index.snapshots import UnusableSnapshot, write_snapshot

VECTORS = np.random.default_rng(0).normal(size=(1_100, 10)).astype(np.float32)
EVERYTHING = np.ones(1_100, bool)


def write(path, vectors=VECTORS, approximate=True):
    write_snapshot(path, np.arange(len(vectors)), iter([vectors]), 10, approximate)
    return path


@pytest.mark.parametrize("count", [0, 1, 999, 1_000, 1_024, 1_025])
@pytest.mark.parametrize("approximate", [True, False])
def test_snapshots_of_any_size_keep_their_vectors(tmp_path, count, approximate):
    index = VectorIndex(10, write(tmp_path / "index", VECTORS[:count], approximate), approximate)
    stored = VECTORS[:count].astype(np.float16 if approximate else np.float32)
    np.testing.assert_array_equal(index.vectors(np.arange(count)), stored)
    expected = np.argsort(-stored @ VECTORS[0])[:3]
    np.testing.assert_array_equal(index.search(VECTORS[0], 3, EVERYTHING)[0], expected)
    assert index.tail_size == 0


def test_a_library_of_identical_vectors_is_searchable(tmp_path):
    index = VectorIndex(10, write(tmp_path / "index", np.ones((1_100, 10))), True)
    slots, scores = index.search(np.ones(10), 20, EVERYTHING)
    assert len(set(slots)) == 20
    assert set(scores) == {10}


def test_an_open_index_outlives_its_file(tmp_path):
    path = write(tmp_path / "index")
    index = VectorIndex(10, path, True)
    before = index.search(VECTORS[0], 10, EVERYTHING)
    path.unlink()
    write(path, -VECTORS)
    np.testing.assert_array_equal(index.search(VECTORS[0], 10, EVERYTHING), before)


@pytest.mark.parametrize(
    ("slots", "batches", "message"),
    [
        ([0, 1, 2], [VECTORS[:2]], "exactly 3 vectors"),
        ([0], [VECTORS[:2]], "exactly 1 vectors"),
        ([1, 0], [VECTORS[:2]], "ascend"),
        ([1, 1], [VECTORS[:2]], "ascend"),
        ([0, 1], [VECTORS[:1], VECTORS[:2, :5]], "shape"),
    ],
)
def test_vectors_that_do_not_fit_their_slots_are_refused(tmp_path, slots, batches, message):
    with pytest.raises(ValueError, match=message):
        write_snapshot(tmp_path / "index", slots, batches, 10, False)


def test_damage_anywhere_is_noticed(tmp_path):
    path = write(tmp_path / "index")
    sound = path.read_bytes()
    damaged = [b"", b"TAGKINIX", sound[:-1], sound[:5_000], sound[64:], bytes(len(sound))]
    for start in [*range(0, len(sound) - 70, 500), len(sound) - 70]:
        flipped = bytes(byte ^ 1 for byte in sound[start : start + 70])
        damaged.append(sound[:start] + flipped + sound[start + 70 :])
    for data in damaged:
        path.write_bytes(data)
        with pytest.raises(UnusableSnapshot):
            VectorIndex(10, path, True)


def test_another_version_is_named(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(snapshots, "FORMAT", 99)
        path = write(tmp_path / "index")
    with pytest.raises(UnusableSnapshot, match="version 99"):
        VectorIndex(10, path, True)


@pytest.mark.parametrize(
    ("name", "dimensions", "approximate"),
    [("index", 11, True), ("index", 10, False), ("missing", 10, True)],
)
def test_a_missing_or_other_kind_of_snapshot_is_unusable(tmp_path, name, dimensions, approximate):
    write(tmp_path / "index")
    with pytest.raises(UnusableSnapshot):
        VectorIndex(dimensions, tmp_path / name, approximate)
