import pytest

from annotator.models import Lesson, ModelVersion
from annotator.queries.catalogue.vocabulary import vocabulary_of
from annotator.queries.keywords.quality import Level, quality_of
from annotator.services.keywords import arranging, tagging
from annotator.services.tagger import training
from tests.working import drain


@pytest.fixture
def sea(library, photos):
    return vocabulary_of(library).named("sea")[0]


def test_before_training_it_says_what_is_needed(library, sea):
    quality = quality_of(library, sea)
    assert (quality.level, quality.given, quality.average_precision) == (
        Level.UNLEARNED,
        2,
        None,
    )
    assert "retrained" in quality.advice[0]


def test_a_parent_without_photos_of_its_own_points_to_its_children(library, owner, sea):
    arranging.nest(library, owner, sea.id, "water")
    quality = quality_of(library, vocabulary_of(library).named("water")[0])
    assert (quality.level, quality.given) == (Level.GROUP, 2)


def test_two_examples_are_too_few_to_tell(library, sea):
    training.request(library, "patsi")
    drain(library)
    quality = quality_of(library, sea)
    assert (quality.level, quality.version_number, quality.examples) == (Level.UNMEASURED, 1, 2)
    assert "Confirm more photos" in quality.advice[0]


@pytest.mark.parametrize(
    ("examples", "average_precision", "learnable", "level"),
    [
        (10, 0.7, True, Level.GOOD),
        (10, 0.45, True, Level.FAIR),
        (10, 0.2, True, Level.WEAK),
        # No better than chance, for a keyword that most photos have.
        (70, 0.7, True, Level.WEAK),
        (100, 1.0, True, Level.UNMEASURED),
        (1, 1.0, True, Level.UNMEASURED),
        (10, 0.1, False, Level.UNLEARNABLE),
    ],
)
def test_a_score_is_judged_against_chance(
    library, sea, examples, average_precision, learnable, level
):
    activate(library, sea, examples, average_precision=average_precision, learnable=learnable)
    quality = quality_of(library, sea)
    assert quality.level == level
    assert (quality.average_precision is None) == (level in (Level.UNMEASURED, Level.UNLEARNABLE))


@pytest.mark.parametrize(
    ("examples", "judged", "advice"), [(6, 6, "Reject some wrong"), (2, 100, "next retrained")]
)
def test_many_photos_are_never_called_too_few(
    library, owner, photos, sea, examples, judged, advice
):
    tagging.answer(library, owner, sea.id, [photo.pk for photo in photos.values()])
    activate(library, sea, examples, average_precision=1.0, judged=judged)
    quality = quality_of(library, sea)
    assert (quality.level, quality.average_precision) == (Level.UNTESTED, None)
    assert advice in quality.advice[0]


@pytest.mark.parametrize(("recall", "precision"), [(0.1, None), (0.5, 1.0)])
def test_precision_needs_five_suggestions(library, sea, recall, precision):
    activate(library, sea, 10, average_precision=0.7, precision=1.0, recall=recall)
    assert quality_of(library, sea).precision == precision


def test_an_occasion_is_told_what_it_needs(library, owner, sea):
    arranging.rename(library, owner, sea.id, "Italy trip")
    activate(library, sea, 10, learnable=False)
    quality = quality_of(library, sea)
    assert (quality.level, "three photos of one day" in quality.advice[0]) == (
        Level.SCATTERED,
        True,
    )


def activate(library, sea, examples, learnable=True, **more):
    scores = {"examples": examples, "learnable": learnable, **more}
    library.active_version = ModelVersion.objects.create(
        library=library,
        number=1,
        revision=0,
        photo_count=100,
        statement_count=100,
        keyword_ids=[sea.id],
        keyword_scores={str(sea.id): scores},
    )


@pytest.mark.parametrize(
    ("answers", "learnable", "level"),
    [(0, True, Level.NAMED), (8, True, Level.TAUGHT), (8, False, Level.UNLEARNABLE)],
)
def test_a_lesson_speaks_for_a_keyword_that_no_version_knows(
    library, sea, answers, learnable, level
):
    Lesson.objects.create(keyword_id=sea.id, answers=answers, learnable=learnable)
    quality = quality_of(library, sea)
    assert (quality.level, quality.answers) == (level, answers)
    assert ("not suggested" in quality.advice[0]) == (not learnable)
