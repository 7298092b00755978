import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import faiss
import numpy as np
import pytest

from annotator.index.quantising import half_inner_products
from annotator.index.searching import VectorIndex
from annotator.index.snapshots import write_snapshot

COUNT, DIMENSIONS = 12_000, 100
SLOTS = np.sort(np.random.default_rng(0).choice(15_000, COUNT, replace=False))
EVERYTHING = np.ones(20_000, bool)


def clustered(count, seed):
    """Unit vectors about a common centre, in clusters, with a few strong axes."""
    centres = np.random.default_rng(1).normal(size=(50, DIMENSIONS))
    random = np.random.default_rng(seed)
    points = centres[random.integers(50, size=count)] + random.normal(size=(count, DIMENSIONS))
    points = points / np.sqrt(np.arange(1, DIMENSIONS + 1)) + 0.3
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    return points.astype(np.float16).astype(np.float32)


VECTORS = clustered(COUNT, seed=2)
# Like photos, and like texts, which lie far from every photo.
QUERIES = [*clustered(8, seed=3), *np.random.default_rng(4).normal(size=(8, DIMENSIONS)) / 10]


@pytest.fixture(scope="module")
def snapshots(tmp_path_factory):
    folder = tmp_path_factory.mktemp("snapshots")
    paths = {True: folder / "approximate", False: folder / "exact"}
    for approximate, path in paths.items():
        write_snapshot(path, SLOTS, iter(np.array_split(VECTORS, 7)), DIMENSIONS, approximate)
    return paths


@pytest.fixture(params=["approximate", "exact", "tail only", "half in the tail"])
def index(request, snapshots):
    approximate = request.param != "exact"
    path = None if request.param == "tail only" else snapshots[approximate]
    index = VectorIndex(DIMENSIONS, path, approximate)
    if step := {"tail only": 1, "half in the tail": 2}.get(request.param):
        index.add(SLOTS[::step], VECTORS[::step])
    return index


def recall(slots, query, k, allowed, all_slots=SLOTS, vectors=VECTORS):
    rows = np.flatnonzero(allowed[all_slots])
    truth = all_slots[rows[np.argsort(-(vectors[rows].astype(float) @ query))[:k]]]
    assert len(set(slots)) == len(slots) == len(truth)
    return np.isin(slots, truth).mean()


@pytest.mark.parametrize("share", [1, 0.95, 0.3, 0.05, 0.001])
@pytest.mark.parametrize("k", [1, 100, 2_000])
def test_finds_the_best_allowed_vectors_with_exact_scores(index, share, k):
    allowed = np.random.default_rng(5).random(20_000) < share
    recalls = []
    for query in QUERIES[::2]:
        slots, scores = index.search(query, k, allowed)
        assert allowed[slots].all()
        assert (np.diff(scores) <= 0).all()
        np.testing.assert_allclose(scores, VECTORS[SLOTS.searchsorted(slots)] @ query, atol=1e-5)
        recalls.append(recall(slots, query, k, allowed))
    assert np.mean(recalls) >= (0.98 if index.approximate else 0.999)


def test_a_filter_that_allows_only_the_worst_matches_still_fills_the_page(index):
    allowed = np.zeros(20_000, bool)
    allowed[SLOTS[np.argsort(VECTORS @ QUERIES[0])[:1_000]]] = True
    assert recall(index.search(QUERIES[0], 50, allowed)[0], QUERIES[0], 50, allowed) >= 0.98


def test_slots_past_the_mask_are_not_allowed(index):
    index.add([17_000], [QUERIES[0]])
    slots, _ = index.search(QUERIES[0], 100, np.ones(7_001, bool))
    assert recall(slots, QUERIES[0], 100, np.arange(20_000) < 7_001) >= 0.98
    assert slots.max() <= 7_000
    assert len(index.search(QUERIES[0], 100, np.ones(0, bool))[0]) == 0


def test_asking_for_none_or_more_than_there_are(index):
    assert len(index.search(QUERIES[0], 0, EVERYTHING)[0]) == 0
    assert sorted(index.search(QUERIES[0], 10**9, EVERYTHING)[0]) == list(SLOTS)


def test_a_query_of_zeros_still_gets_k_results(index):
    slots, scores = index.search(np.zeros(DIMENSIONS), 30, EVERYTHING)
    assert len(set(slots)) == 30
    assert not scores.any()


def test_a_replaced_vector_is_found_only_by_its_new_value(index):
    slot, old, new = SLOTS[7], VECTORS[7], -VECTORS[7]
    assert index.search(old, 5, EVERYTHING)[0][0] == slot
    index.add([slot, slot], [old, new])
    assert slot not in index.search(old, 500, EVERYTHING)[0]
    assert index.search(new, 5, EVERYTHING)[0][0] == slot
    assert index.has([slot]).all()
    np.testing.assert_array_equal(index.vectors([SLOTS[9], slot]), [VECTORS[9], new])


def test_knows_which_slots_it_has(index):
    asked = np.arange(16_000)[::-1]
    np.testing.assert_array_equal(index.has(asked), np.isin(asked, SLOTS))
    assert index.vectors([]).shape == (0, DIMENSIONS)
    with pytest.raises(KeyError, match="15999"):
        index.vectors([SLOTS[0], 15_999])


def test_the_tail_agrees_with_a_dictionary_through_random_additions():
    random = np.random.default_rng(6)
    index, expected = VectorIndex(4, None, approximate=False), {}
    for _ in range(200):
        slots = random.integers(60, size=random.integers(6))
        vectors = random.normal(size=(len(slots), 4)).astype(np.float32)
        index.add(slots, vectors)
        expected.update(zip(slots, vectors, strict=True))
        ranked = sorted(expected, key=lambda slot: -expected[slot][0])
        assert index.tail_size == len(expected)
        assert list(index.search([1, 0, 0, 0], 5, EVERYTHING)[0]) == ranked[:5]
    np.testing.assert_array_equal(index.vectors(list(expected)), list(expected.values()))


def test_ties_go_to_the_lower_slot():
    index = VectorIndex(2, None, approximate=True)
    index.add([9, 3, 5, 1], np.ones((4, 2)))
    assert list(index.search([1, 1], 3, EVERYTHING)[0]) == [1, 3, 5]


def test_ranks_within_a_burst_that_the_codes_cannot_tell_apart(tmp_path):
    vectors = VECTORS.copy()
    vectors[:1_500] = vectors[0] + np.random.default_rng(7).normal(size=(1_500, DIMENSIONS)) / 300
    write_snapshot(tmp_path / "index", SLOTS, [vectors], DIMENSIONS, approximate=True)
    index = VectorIndex(DIMENSIONS, tmp_path / "index", approximate=True)
    slots, _ = index.search(vectors[1], 100, EVERYTHING)
    assert recall(slots, vectors[1], 100, EVERYTHING, vectors=index.vectors(SLOTS)) >= 0.98


@pytest.mark.parametrize("approximate", [True, False])
def test_one_broken_vector_does_not_spoil_the_rest(tmp_path, approximate):
    vectors = VECTORS[:2_000].copy()
    vectors[0] = np.nan
    write_snapshot(tmp_path / "index", SLOTS[:2_000], [vectors], DIMENSIONS, approximate)
    index = VectorIndex(DIMENSIONS, tmp_path / "index", approximate)
    slots, _ = index.search(QUERIES[0], 20, EVERYTHING)
    assert recall(slots, QUERIES[0], 20, EVERYTHING, SLOTS[1:2_000], vectors[1:]) == 1


def test_searches_stay_right_while_another_thread_adds(index):
    expected = [set(index.search(query, 10, EVERYTHING)[0]) for query in QUERIES]

    def add_the_same_vectors_again():
        for rows in np.array_split(np.arange(COUNT), 100):
            index.add(SLOTS[rows], VECTORS[rows])

    def search():
        return [set(index.search(query, 10, EVERYTHING)[0]) for query in QUERIES * 3]

    with ThreadPoolExecutor(4) as pool:
        searches = [pool.submit(search) for _ in range(3)]
        pool.submit(add_the_same_vectors_again).result()
    assert [found.result() for found in searches] == [expected * 3] * 3


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda index: index.add([1, 2], np.ones((1, 3))), "1 vectors for 2 slots"),
        (lambda index: index.add([1], np.ones((1, 4))), "shape"),
        (lambda index: index.add([-1], np.ones((1, 3))), "from 0 up"),
        (lambda index: index.search(np.ones(4), 1, EVERYTHING), "3 finite numbers"),
        (lambda index: index.search([0, np.nan, 0], 1, EVERYTHING), "3 finite numbers"),
    ],
)
def test_refuses_malformed_input(call, message):
    with pytest.raises(ValueError, match=message):
        call(VectorIndex(3, None, approximate=True))


def test_small_libraries_and_exact_snapshots_do_not_load_faiss(snapshots):
    program = f"""
import pathlib, sys
import numpy as np
from annotator.index.searching import VectorIndex
for path in None, pathlib.Path(sys.argv[1]):
    index = VectorIndex({DIMENSIONS}, path, approximate=path is None)
    index.add([0], np.ones((1, {DIMENSIONS})))
    index.search(np.ones({DIMENSIONS}), 5, np.ones(9_000, bool))
assert "faiss" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", program, snapshots[False]], check=True)


def test_the_faiss_of_older_macs_gives_the_same_scores(monkeypatch):
    runs, query = [VECTORS[:2500].astype(np.float16)], VECTORS[0].astype(np.float32)
    [usual] = half_inner_products(runs, query)
    monkeypatch.delattr(faiss.InvertedListScanner, "distances_to_codes")
    np.testing.assert_allclose(next(half_inner_products(runs, query)), usual, atol=1e-4)
