import numpy as np
import pytest

from annotator.learning.base import GIVEN, REJECTED, Examples
from annotator.learning.combined.lessons import Lesson, amend, teach
from tests.learning.world import NONSENSE, TEXTS, f1, in_bursts, photos

(LIBRARY, SHOWS), (OTHERS, TRUTH) = (
    (features["embedding"], truth) for features, truth in (photos(600), photos(300, seed=1))
)
DOGS, BEACHES = np.flatnonzero(SHOWS[:300, 0]), np.flatnonzero(SHOWS[:300, 1])


def said(text, photos, answers):
    labels = np.zeros((len(photos), 1), np.int8)
    labels[: len(answers), 0] = answers
    untagged, sample = np.zeros(len(photos), bool), np.arange(len(answers), len(photos))
    return Examples({"embedding": photos}, labels, ["word"], untagged, text[None], sample=sample)


def taught(text, given=(), rejected=(), base=None):
    rows = np.array([*given, *rejected, *range(300, 600)])
    examples = said(text, LIBRARY[rows], [GIVEN] * len(given) + [REJECTED] * len(rejected))
    lesson = teach(examples) if base is None else amend(examples, base[rows])
    return Lesson.from_bytes(lesson.to_bytes())


def chosen(lesson, base=None):
    return lesson.choose(lesson.confidence(OTHERS, base))


def test_a_name_alone_gives_suggestions():
    lesson = taught(TEXTS["dog"])
    assert f1(TRUTH[:, 0], chosen(lesson)) > 0.85
    assert np.array_equal(chosen(lesson, np.zeros(300, np.float32)), chosen(lesson))
    assert not chosen(taught(NONSENSE)).any()


@pytest.mark.parametrize("text", [NONSENSE, TEXTS["rose"]], ids=["Rex", "Rose"])
def test_a_few_photos_teach_any_name(text):
    lesson = taught(text, DOGS[:8])
    assert f1(TRUTH[:, 0], chosen(lesson)) > 0.9
    assert TRUTH[np.argsort(-(OTHERS @ lesson.direction))[:20], 0].all()


def test_rejections_remove_what_a_model_got_wrong_and_keep_the_rest():
    base, other_base = (np.float32(0.8) * truth[:, :2].any(axis=1) for truth in (SHOWS, TRUTH))
    assert np.allclose(
        taught(NONSENSE, base=base).confidence(OTHERS, other_base), other_base, 0, 0.02
    )
    lesson = taught(NONSENSE, rejected=BEACHES[:8], base=base)
    assert f1(TRUTH[:, 0], chosen(lesson, other_base)) > 0.9


def test_tagging_photos_that_a_model_missed_does_not_discredit_it():
    base, other_base = (np.float32(0.8) * truth[:, 0] for truth in (SHOWS, TRUTH))
    assert chosen(taught(NONSENSE, BEACHES[:3], base=base), other_base)[TRUTH[:, 0]].all()


def test_a_keyword_given_to_random_bursts_is_not_learnable():
    answered = in_bursts({"embedding": LIBRARY[:30]}, 4)["embedding"]
    lesson = teach(said(NONSENSE, np.vstack([answered, LIBRARY[300:]]), [GIVEN] * 120))
    assert not lesson.learnable
    assert not lesson.confidence(answered, None).any()


def test_an_empty_library_leaves_the_name():
    assert f1(TRUTH[:, 0], chosen(teach(said(TEXTS["dog"], LIBRARY[:0], [])))) > 0.85
