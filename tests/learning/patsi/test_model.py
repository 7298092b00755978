import numpy as np
import pytest

from annotator.learning import methods
from annotator.learning.patsi.distances import Distance, minkowski
from annotator.learning.patsi.multipatsi import SHRINKAGE, best_weights, shrunk_weights
from annotator.learning.patsi.neighbours import References, nearest, transfer_values
from annotator.learning.refinement import Quality, iterative_refinement, reaches
from tests.learning.toys import examples, models_at, scenes

LABELS = [[1, 0, 0], [1, 1, 0], [0, 1, 1], [0, 0, 1]]


def patsi(places, labels, tagged=None, groups=None, **options):
    model = methods.create("patsi", {"hubness": 0} | options)
    return model.fit(examples(models_at(places), labels, tagged, groups))


@pytest.mark.parametrize(
    ("p", "expected"),
    [(1, 7), (2, 5), (3, 91 ** (1 / 3)), (0.5, (3**0.5 + 2) ** 2), (500, 4), (np.inf, 4)],
)
def test_equation_4_by_hand(p, expected):
    points = np.array([[1, 1], [4, -3]], np.float32)
    np.testing.assert_allclose(minkowski(points[:1], points, p), [[0, expected]], rtol=1e-5)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("reciprocal", [1, 1 / 2, 1 / 3]),
        ("root", [1, 0.70711, 0.57735]),
        ("constant", [1, 1, 1]),
        ("linear", [1, 2 / 3, 1 / 3]),
        ("exponential", [1, 0.8, 0.64]),
    ],
)
def test_transfer_functions(name, values):
    np.testing.assert_allclose(transfer_values(name, 3), values, rtol=1e-5)


def test_equation_7_by_hand():
    model = patsi([0, 1, 2, 3], LABELS, k=3, t=5 / 6)
    scores = model.score(models_at([-1]))
    np.testing.assert_allclose(scores, [[1 + 1 / 2, 1 / 2 + 1 / 3, 1 / 3]], rtol=1e-6)
    assert model.choose(scores).tolist() == [[True, True, False]]


def test_voters_are_example_rows_and_leave_the_photo_itself_out():
    model = patsi([9, 0, 1, 2, 3], [[0, 0, 0], *LABELS], tagged=[0, 1, 1, 1, 1], k=2)
    assert model.voters(models_at([0]), 0) == [(1, 1), (2, 0.5)]
    assert model.voters({"look": models_at([0])["look"][0]}, 0, exclude=1) == [(2, 1)]


def test_equation_8_by_hand():
    given = np.array([[1, 1, 0], [0, 0, 1]], bool)
    scores = np.array([[1, 0.5, 0], [1, 0.5, 0.5]], np.float32)
    known, thresholds = np.ones_like(given), np.array([0.5, 1])
    # The photos' F-scores are 1 and 1/2 at t = 0.5, and 2/3 and 0 at t = 1.
    np.testing.assert_allclose(
        Quality(given, known, "photo")(scores, thresholds)[2], [3 / 4, 1 / 3]
    )
    np.testing.assert_allclose(
        Quality(given, known, "word")(scores, thresholds)[:, 0], [2 / 3, 1, 0.8]
    )


def test_equation_9_refines_past_the_coarse_grid():
    def quality(k, thresholds):
        return np.tile(1 - np.log(k / 23) ** 2 - np.log(thresholds / 0.77) ** 2, (3, 1))

    k, t = iterative_refinement(lambda k: k, quality, (1, 64))
    assert (k, t) == (23, pytest.approx(0.77, abs=0.01))


def test_the_search_does_as_well_as_trying_everything():
    random = np.random.default_rng(0)
    places = random.uniform(0, 6, 300)
    labels = random.random((300, 6)) < 0.8 * np.exp(-((places[:, None] - np.arange(6)) ** 2))
    quality, thresholds = Quality(labels, np.ones_like(labels), "photo"), np.arange(0.1, 4, 0.05)
    model = patsi(places, labels, criterion="photo")
    found = quality(model.held_out_scores, np.array([model.t]))[2, 0]
    everything = [
        quality(patsi(places, labels, k=k, t=1).held_out_scores, thresholds)[2].max()
        for k in range(1, 65, 4)
    ]
    assert model.k > 1
    assert found > max(everything) - 0.01


def test_held_out_votes_leave_the_whole_burst_out():
    model = patsi([0, 0.1, 5, 9], [[1, 0], [1, 0], [0, 1], [0, 1]], groups=[0, 0, 1, 2], k=1)
    assert model.held_out_scores[:2].tolist() == [[0, 1], [0, 1]]


@pytest.mark.parametrize("seed", range(10))
def test_each_word_is_voted_on_by_the_photos_that_are_evidence_for_it(seed):
    random = np.random.default_rng(seed)
    labels = random.choice([-1, 0, 1], (12, 5), p=[0.2, 0.5, 0.3]).astype(np.int8)
    tagged, closeness = random.random(12) < seed / 9, random.random((7, 12)).astype("f")
    references, values = References(labels, tagged), transfer_values("reciprocal", 4)
    votes = references.votes(references.rank(closeness.copy(), 6), values)
    for photo, word in np.ndindex(votes.shape):
        voters = [row for row in np.argsort(-closeness[photo]) if tagged[row] or labels[row, word]]
        plain = sum(1 / rank for rank, row in enumerate(voters[:4], 1) if labels[row, word] == 1)
        assert votes[photo, word] == pytest.approx(plain)


@pytest.mark.parametrize(("width", "k"), [(5, 5), (67, 2), (1003, 1), (5007, 19)])
def test_the_nearest_are_those_of_a_full_sort(width, k):
    closeness = np.random.default_rng(0).permuted(
        np.tile(np.arange(width, dtype="f"), (200, 1)), axis=1
    )
    assert (nearest(closeness, k)[0] == np.argsort(-closeness)[:, :k]).all()


def test_a_word_without_votes_is_never_chosen():
    assert not reaches(np.zeros((1, 2)), 0).any()


def test_hubs_are_held_back_but_bursts_are_not():
    places = np.concatenate([np.linspace(0, 1, 20), np.linspace(10, 30, 20)])
    distance = Distance("look", models_at(places), p=1)
    alone = distance.without_hubs(np.arange(40), 0.7).scales
    burst = distance.without_hubs(np.maximum(np.arange(40), 19), 0.7).scales
    assert alone[:20].min() > alone[20:].max()
    assert burst[:20].max() < burst[20:].min()


def test_best_takes_each_words_best_distance():
    f = np.array([[0.9, 0.1, 0], [0.5, 0.8, 0]])
    assert best_weights(f, np.ones(3)).tolist() == [[1, 0, 0], [0, 1, 1]]


def test_weights_by_hand():
    f = np.array([[0.6, 0.2, 0], [0, 0.4, 0]])
    # Overall F is 0.4 and 0.2. Half-way there, the first word has 0.5 and 0.1, which are squared.
    weights = shrunk_weights(f, np.array([SHRINKAGE, 1e9, 0]))
    np.testing.assert_allclose(weights[0], [25 / 26, 0.2, 0.8], rtol=1e-5)
    np.testing.assert_allclose(weights.sum(axis=0), 1)


@pytest.mark.parametrize("method", ["multipatsi-best", "multipatsi-weighted"])
def test_multipatsi_learns_which_distance_sees_which_word(method):
    first, first_labels = scenes(240, words=4)
    second, second_labels = scenes(240, seed=1, words=5)
    features = {"look": first["look"], "colours": second["colours"]}
    model = methods.create(method, {"distances": "look,colours"})
    model.fit(examples(features, np.hstack([first_labels, second_labels])))
    assert model.weights.argmax(axis=0).tolist() == [0] * 4 + [1] * 5
    photo = {kind: array[:1] for kind, array in features.items()}
    assert sum(vote for _, vote in model.voters(photo, 0)) == pytest.approx(
        model.score(photo)[0, 0]
    )
