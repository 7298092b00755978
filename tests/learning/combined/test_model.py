from dataclasses import replace

import numpy as np
import pytest

from annotator.learning import methods
from annotator.learning.base import GIVEN, REJECTED, CannotLearn
from annotator.learning.combined import ensemble
from annotator.learning.combined import model as model_module
from annotator.learning.combined.lessons import teach
from annotator.learning.combined.model import Combined
from annotator.learning.dimatex.model import dimatex_in
from annotator.learning.evidence import reference_rows
from tests.learning.world import SUBJECTS, examples, f1, in_bursts, joined, photos

OTHERS, TRUTH = photos(300, seed=99)
UNNAMED = [f"word {number}" for number in range(len(SUBJECTS))]


def chosen(model):
    return model.choose(model.score(OTHERS))


@pytest.fixture(scope="module")
def fitted():
    features, truth = photos(300)
    return Combined().fit(examples(features, truth)), features, truth


@pytest.mark.parametrize("count", [0, 1, 2, 5, 20])
def test_works_from_the_first_photo(count):
    model = methods.load(methods.dump(Combined().fit(examples(*photos(count)))))
    assert f1(TRUTH, chosen(model)) > 0.85
    assert model.held_out_scores.shape == (count, len(SUBJECTS))


def test_learns_words_whose_names_mean_nothing():
    assert f1(TRUTH, chosen(Combined().fit(examples(*photos(60), UNNAMED)))) > 0.95


def test_a_dog_called_rose():
    names = ["rose", *UNNAMED[1:]]
    model = Combined().fit(examples(*photos(200), names))
    assert f1(TRUTH[:, 0], chosen(model)[:, 0]) > 0.95


def test_needs_the_encoder_and_a_keyword():
    some = examples(*photos(5))
    with pytest.raises(CannotLearn, match="encoder"):
        Combined().fit(replace(some, texts=None))
    with pytest.raises(CannotLearn, match="no keywords"):
        Combined().fit(replace(some, words=[], labels=some.labels[:, :0]))


@pytest.mark.parametrize("name", ["dog", "Rex"])
@pytest.mark.parametrize("untagged", [0, 200])
def test_every_tagged_photo_has_the_one_keyword(name, untagged):
    features = joined(photos(20, subjects=[0])[0], photos(untagged, seed=1)[0])
    labels = np.arange(20 + untagged)[:, None] < 20
    model = Combined().fit(examples(features, labels, [name]))
    assert f1(TRUTH[:, :1], chosen(model)) > 0.85


def test_a_keyword_on_all_sorts_of_photos_is_not_spread_to_the_rest():
    model = Combined().fit(examples(photos(40)[0], np.ones((40, 1)), ["2019"]))
    assert not model.learnable[0]


def test_photos_unlike_every_tagged_one_get_neither_of_two_keywords():
    features, truth = photos(40, subjects=[0, 1])
    model = Combined().fit(examples(features, truth[:, :2], UNNAMED[:2]))
    assert f1(TRUTH[:, :2], chosen(model)) > 0.95


def test_missing_tags_do_not_lower_confidence():
    features, truth = photos(600)
    kept = truth & (np.random.default_rng(0).random(truth.shape) < 0.4)
    model = Combined().fit(examples(features, kept, tagged=np.ones(600, bool)))
    assert model.ensemble.blend.tagged_share == pytest.approx(0.4, abs=0.1)
    assert f1(TRUTH, model.confidence(model.score(OTHERS)) > 0.6) > 0.9


def test_answers_about_one_word_are_no_evidence_about_the_others(fitted):
    model, features, truth = fitted
    more, shown = photos(200, seed=1)
    answers = np.zeros(shown.shape, np.int8)
    answers[:40, 0] = np.where(shown[:40, 0], GIVEN, REJECTED)
    labels, tagged = np.vstack([truth, answers]), np.arange(500) < 300
    sample = np.arange(300)
    after = Combined().fit(examples(joined(features, more), labels, tagged=tagged, sample=sample))
    assert np.allclose(after.score(OTHERS)[:, 1:], model.score(OTHERS)[:, 1:], atol=0.03)


def test_a_rejection_is_stronger_than_an_absent_tag():
    features, truth = photos(300)
    # The word fits subject 0, and was put on two photos of subject 1 too.
    first, second = np.flatnonzero(truth[:, 0]), np.flatnonzero(truth[:, 1])
    labels = np.zeros((300, 1), np.int8)
    labels[[*first[:4], *second[:2]]] = GIVEN
    silent = Combined().fit(examples(features, labels, ["Rex"], confirmed=np.ones(1, bool)))
    labels[second[2:12]] = REJECTED
    refused = Combined().fit(examples(features, labels, ["Rex"], confirmed=np.ones(1, bool)))
    before, after = (model.score(OTHERS)[TRUTH[:, 1], 0].mean() for model in (silent, refused))
    assert after < 0.8 * before
    assert f1(TRUTH[:, :1], chosen(refused)) > 0.9


def test_a_word_taught_only_in_review_survives_retraining():
    features, truth = photos(330)
    labels, tagged = truth.astype(np.int8), np.arange(330) < 270
    labels[:, 0] = labels[~tagged] = 0
    labels[~tagged, 0] = np.where(truth[~tagged, 0], GIVEN, REJECTED)
    model = Combined().fit(examples(features, labels, UNNAMED, tagged))
    assert f1(TRUTH[:, 0], chosen(model)[:, 0]) > 0.85
    assert f1(truth[tagged, 0], model.choose(model.held_out_scores)[:, 0]) > 0.85


@pytest.mark.parametrize("frames", [1, 4])
def test_random_keywords_are_not_predicted(frames):
    features, truth = photos(240)
    random = np.random.default_rng(1).random((240, 12)) < np.geomspace(0.04, 0.6, 12)
    labels = np.repeat(np.hstack([truth, random]), frames, axis=0)
    model = Combined().fit(examples(in_bursts(features, frames), labels, SUBJECTS + ["x"] * 12))
    assert model.learnable.tolist() == [True] * 8 + [False] * 12
    assert not model.confidence(model.score(OTHERS))[:, 8:].any()
    assert not chosen(model)[:, 8:].any()


def test_identical_photos():
    features = {kind: values[[0] * 50] for kind, values in photos(1)[0].items()}
    model = Combined().fit(examples(features, photos(50)[1]))
    assert np.isfinite(model.score(OTHERS)).all()
    assert np.isfinite(model.held_out_scores).all()


def test_learns_beyond_its_reference_set(monkeypatch):
    monkeypatch.setattr(ensemble, "landmark_count", lambda photos: 60)
    monkeypatch.setattr(ensemble, "reference_rows", lambda e, most=120: reference_rows(e, most))
    model = Combined().fit(examples(*photos(400), UNNAMED))
    assert len(model.held_out_rows) == 120
    assert f1(TRUTH, chosen(model)) > 0.95


def test_scores_survive_storage_and_do_not_depend_on_the_batch(fitted):
    scores, restored = fitted[0].score(OTHERS), methods.load(methods.dump(fitted[0]))
    assert np.allclose(restored.score(OTHERS), scores, atol=1e-5)
    one = restored.score({kind: values[7:8] for kind, values in OTHERS.items()})
    assert np.allclose(one, scores[7], atol=1e-4)
    assert np.array_equal(fitted[0].confidence(scores), scores)


def test_explains_with_example_rows_and_a_codebook():
    features, truth = photos(120)
    model = Combined().fit(examples(features, truth, tagged=np.arange(120) >= 30))
    own, word = {kind: values[50] for kind, values in features.items()}, truth[50].argmax()
    assert model.voters(own, word)[0][0] == 50
    rows = [row for row, _ in model.voters(own, word, exclude=50)]
    assert rows and 50 not in rows and truth[rows, word].all()
    assert dimatex_in(model).support(own, word).shape == (10,)


def test_words_past_the_ensembles_are_learned_too(monkeypatch):
    monkeypatch.setattr(model_module, "ENSEMBLE_WORDS", 3)
    model = methods.load(methods.dump(Combined().fit(examples(*photos(200), UNNAMED))))
    assert f1(TRUTH[:, 3:], chosen(model)[:, 3:]) > 0.9
    assert model.voters({kind: values[0] for kind, values in OTHERS.items()}, 5) == []


def test_teaching_gives_what_retraining_does():
    features, truth = photos(300)
    labels, tagged = (
        np.where(np.arange(300) < 100, truth.T, 0).T.astype(np.int8),
        np.arange(300) < 100,
    )
    labels[:, 0] = 0
    labels[200:240, 0] = np.where(truth[200:240, 0], GIVEN, REJECTED)
    library = examples(features, labels, UNNAMED, tagged)
    alone = replace(library, tagged=tagged & False).subset(np.arange(300), slice(1))
    taught = teach(alone).confidence(OTHERS["embedding"], None)
    assert np.allclose(Combined().fit(library).score(OTHERS)[:, 0], taught, atol=0.02)
