import numpy as np

from annotator.learning import methods
from annotator.learning.dimatex.codebook import Codebook, adjacency, area_shares
from annotator.learning.settings import PAPER_DIMATEX
from tests.learning.toys import examples, scenes

DARK, LIGHT = 10, 90


def blobs(*photos):
    """Each photo is (area, value) pairs; all of a blob's features have that value."""
    array = np.zeros((len(photos), 10, 14), np.float32)
    for number, photo in enumerate(photos):
        for row, (area, value) in enumerate(photo):
            array[number, row] = [area, *[value] * 13]
    return {"blobs": array}


# Words: night and snow.
TRAINING = blobs([(0.6, DARK), (0.2, LIGHT)], [(0.5, LIGHT)], [(0.4, DARK), (0.4, LIGHT)])
LABELS = [[1, 0], [0, 1], [1, 1]]


def fitted(features=TRAINING, labels=LABELS, tagged=None, **options):
    options = PAPER_DIMATEX | {"features": "lab"} | options
    return methods.create("dimatex", options).fit(examples(features, labels, tagged))


def test_equations_6_and_8():
    assert area_shares(np.array([[0.6, 0.2, 0], [0, 0, 0]])).tolist() == [[0.75, 0.25, 0], [0] * 3]


def test_equations_4_5_and_9_by_hand():
    model = fitted()
    codes, mass, table = model.codebook()
    assert [model.code_name(code) for code in codes] == ["000000", "111111"]
    # The dark cluster has shares 3/4 and 1/2 of three photos; the light one 1/4, 1 and 1/2.
    np.testing.assert_allclose(mass, [1.25 / 3, 1.75 / 3], rtol=1e-5)
    np.testing.assert_allclose(table * mass[:, None] * 3, [[1.25, 0.5], [0.75, 1.5]], rtol=1e-5)
    np.testing.assert_allclose(table, [[1, 2 / 5], [3 / 7, 6 / 7]], rtol=1e-5)


def test_equation_7_by_hand():
    model, photo = fitted(), blobs([(0.1, DARK), (0.3, LIGHT)])
    expected = [1 / 4 + 3 / 4 * 3 / 7, 1 / 4 * 2 / 5 + 3 / 4 * 6 / 7]
    np.testing.assert_allclose(model.score(photo), [expected], rtol=1e-5)
    assert model.codes(photo).tolist() == [[0, 63] + [-1] * 8]
    for one in (photo, {"blobs": photo["blobs"][0]}):
        np.testing.assert_allclose(model.support(one, 1), [2 / 5, 6 / 7] + [0] * 8, rtol=1e-5)
    assert fitted(length=1).choose(model.score(photo)).tolist() == [[False, True]]


def test_an_answer_counts_for_its_word_alone_by_hand():
    features = {"blobs": np.concatenate([TRAINING["blobs"], blobs([(1, DARK)])["blobs"]])}
    table = fitted(features, [*LABELS, [-1, 0]], tagged=[1, 1, 1, 0]).codebook()[2]
    np.testing.assert_allclose(table[0], [1.25 / 2.25, 2 / 5], rtol=1e-5)


def test_an_unseen_code_takes_the_nearest_cluster_and_then_the_largest():
    codes = np.array([int(name, 3) for name in ("000", "022", "220")])
    book = Codebook(codes, np.array([0.2, 0.3, 0.5]), np.arange(3), np.eye(3))
    asked = np.array([int(name, 3) for name in ("022", "001", "012", "222", "020")])
    assert book.look_up(asked, 3, 3).tolist() == [1, 0, 1, 2, 2]


def test_only_clusters_one_interval_apart_lend_to_each_other():
    codes = np.array([int(name, 3) for name in ("01", "02", "10", "11")])
    assert np.argwhere(np.triu(adjacency(codes, 2, 3).toarray())).tolist() == [
        [0, 1],
        [0, 3],
        [2, 3],
    ]


def test_compression_shrinks_the_codebook_tenfold():
    random = np.random.default_rng(0)
    features = {"blobs": random.gamma(3, 1, (200, 10, 14)).astype("f")}
    model = methods.create("dimatex", PAPER_DIMATEX | {"features": "flab", "compression": 10})
    model.fit(examples(features, random.random((200, 6)) < 0.3))
    codes, _, table = model.codebook()
    assert 10 < len(np.unique(table, axis=0)) <= len(codes) // 10


def test_the_threshold_gives_photos_different_numbers_of_words():
    features, labels = scenes(60)
    labels = np.hstack([labels, labels[:, :1]])
    model = methods.create("dimatex").fit(examples(features, labels))
    assert model.choose(model.score(features)).sum(axis=1)[:3].tolist() == [2, 1, 1]
