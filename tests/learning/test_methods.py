import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from annotator.learning import methods
from annotator.learning.base import CannotLearn
from annotator.learning.calibration import calibration_curve
from annotator.learning.evidence import reference_rows
from annotator.learning.measures import average_precision
from tests.learning.toys import examples, scenes

PAPERS = ["dimatex", "patsi", "multipatsi-best", "multipatsi-weighted"]
VARIANTS = [
    (method, {option.name: choice})
    for method in ("dimatex", "patsi")
    for option in methods.options(method)
    for choice in option.choices
] + [(method, {}) for method in PAPERS[2:]]


@pytest.mark.parametrize(("method", "options"), VARIANTS, ids=str)
def test_every_variant_learns_and_survives_storage(method, options):
    (features, labels), (new, truth) = scenes(45), scenes(12, seed=1)
    model = methods.create(method, options)
    model.fit(examples({kind: features[kind] for kind in model.needs}, labels))
    scores = model.score(new)
    assert (model.choose(scores) == truth).all()
    assert model.confidence(scores)[truth].min() > 0.6 > model.confidence(scores)[~truth].max()
    loaded = methods.load(methods.dump(model))
    assert loaded.settings == model.settings
    assert (loaded.score(new) == scores).all()
    assert (loaded.choose(scores) == truth).all()
    assert (loaded.confidence(scores) == model.confidence(scores)).all()
    assert (loaded.held_out_scores == model.held_out_scores).all()
    np.testing.assert_allclose(model.score({k: v[3:4] for k, v in new.items()}), scores[3:4])


@pytest.mark.parametrize("method", [*PAPERS, "prior"])
@pytest.mark.parametrize("count", [1, 2, 5])
@pytest.mark.parametrize("tagged", [True, False])
def test_tiny_libraries_of_identical_photos(method, count, tagged):
    features = {kind: array[[0] * count] for kind, array in scenes(3)[0].items()}
    tiny = replace(examples(features, [[1, 0]] * count, [tagged] * count), groups=None)
    model = methods.load(methods.dump(methods.create(method).fit(tiny)))
    scores = model.score(features)
    assert model.learnable.tolist() == [True, False]
    assert (scores[:, 0] > 0).all()
    assert not model.choose(scores)[:, 1].any()
    assert not model.confidence(scores)[:, 1].any()
    assert model.score({kind: array[:0] for kind, array in features.items()}).shape == (0, 2)


@pytest.mark.parametrize("method", [*PAPERS, "prior"])
def test_no_keywords_is_a_clear_error(method):
    with pytest.raises(CannotLearn, match="Tag a few photos"):
        methods.create(method).fit(examples(scenes(3)[0], [[0], [-1], [0]]))


@pytest.mark.parametrize("method", PAPERS)
def test_a_random_word_on_whole_bursts_scores_at_chance(method):
    features, _ = scenes(150, words=50)
    labels = np.tile(np.random.default_rng(0).random((50, 8)) < 0.3, (3, 1))

    def held_out(groups):
        model = methods.create(method).fit(examples(features, labels, groups=groups))
        return average_precision(labels, model.held_out_scores).mean()

    assert held_out(np.arange(150) % 50) < 0.45 < 0.6 < held_out(np.arange(150))


def test_the_prior_gives_the_usual_number_of_frequent_words():
    features = scenes(3)[0]
    model = methods.create("prior").fit(examples(features, [[1, 1, 0], [1, 0, 1], [1, 1, 0]]))
    np.testing.assert_allclose(model.score(features)[0], [1, 2 / 3, 1 / 3])
    assert model.choose(model.score(features))[0].tolist() == [True, True, False]


def test_capped_references_keep_rare_words():
    labels = np.zeros((2000, 21), bool)
    labels[:, 0] = True
    labels[np.arange(20) * 7, np.arange(1, 21)] = True
    rows = reference_rows(examples({}, labels), most=100)
    assert len(set(rows)) == 100
    assert labels[rows].any(axis=0).all()


def test_calibration_recovers_the_true_probability():
    random = np.random.default_rng(0)
    scores = random.random(40_000)
    curve = calibration_curve(scores, random.random(40_000) < scores**2)
    np.testing.assert_allclose(np.interp([0.3, 0.6, 0.9], *curve), [0.09, 0.36, 0.81], atol=0.04)


def test_options_may_be_text():
    options = {"k": " 19", "t": "0.7", "p": "", "distances": ["RGB, look", "hsv"]}
    settings = methods.create("multipatsi-best", options).settings
    assert (settings.k, settings.t, settings.p) == (19, 0.7, 1)
    assert (settings.distances, settings.strategy) == (("rgb", "look", "hsv"), "best")


@pytest.mark.parametrize(
    ("method", "options", "cause"),
    [
        ("patsy", {}, "no method 'patsy'"),
        ("patsi", {"split": "e1"}, "no option 'split'"),
        ("patsi", {"k": "many"}, "k must be a whole number"),
        ("patsi", {"t": "nan"}, "t must be from"),
        ("patsi", {"p": 0}, "p must be from"),
        ("dimatex", {"split": "e3"}, "split takes e1, e2, joint"),
        ("dimatex", {"features": "patches", "segmenter": "ncut"}, "segmenter 'fast' only"),
        ("multipatsi-best", {"distances": []}, "distances takes"),
    ],
)
def test_a_bad_option_is_named(method, options, cause):
    with pytest.raises(ValueError, match=cause):
        methods.create(method, options)


def test_damaged_and_later_models_are_refused(monkeypatch):
    model = methods.create("prior").fit(examples(*scenes(3)))
    for data in (b"", b"not a model", methods.dump(model)[:-40]):
        with pytest.raises(methods.UnreadableModel, match="damaged"):
            methods.load(data)
    with monkeypatch.context() as later:
        later.setattr(methods, "FORMAT", methods.FORMAT + 1)
        data = methods.dump(model)
    with pytest.raises(methods.UnreadableModel, match="later Tagkin"):
        methods.load(data)


def test_forms_search_and_import_load_no_heavy_library():
    code = """
import sys
from PIL import Image
from annotator.learning.patsi import gaussians
from annotator.learning import methods
from annotator.vision.describing import describe
methods.options("dimatex"), describe(Image.new("RGB", (9, 9)), ["blobs", "look"])
print(sorted({"django", "scipy", "skimage", "onnxruntime"} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"
