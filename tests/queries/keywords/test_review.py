import pytest

from annotator.queries.catalogue.vocabulary import vocabulary_of
from annotator.queries.keywords.review import review
from annotator.services.keywords import arranging, tagging
from annotator.services.photos import trash
from annotator.services.tagger import reviewing, training
from tests.working import drain


def word(library, name):
    return vocabulary_of(library).named(name)[0]


def asked(library, name, **options):
    return [one.photo.name for one in review(library, word(library, name), **options).questions]


def test_without_a_model_it_asks_about_the_photos_that_look_alike_first(library, photos):
    names = asked(library, "sea")
    assert set(names[:2]) == {"se2.jpg", "se3.jpg"}
    assert sorted(names) == sorted(set(photos) - {"se0.jpg", "se1.jpg"})


def test_without_the_encoder_the_next_photos_follow_the_answers(library, owner, photos):
    keyword_id = reviewing.start(library, owner, "holiday")
    assert len(asked(library, "holiday")) == len(photos)
    reviewing.answer(library, owner, keyword_id, [photos["fo0.jpg"].pk], [photos["su0.jpg"].pk])
    names = asked(library, "holiday")
    assert {name[:2] for name in names[:3]} == {"fo"}
    assert {name[:2] for name in names[-3:]} == {"su"}


def test_predictions_come_with_their_confidence(library, photos):
    training.request(library, "patsi")
    drain(library)
    found = review(library, word(library, "sea"), count=4)
    best = found.questions[:2]
    assert {one.photo.name for one in best} == {"se2.jpg", "se3.jpg"}
    assert all(one.shown for one in best)
    assert best[0].confidence >= best[1].confidence > 0
    assert (found.given, found.rejected, len(found.questions)) == (2, 0, 4)
    assert found.suggested >= 2


@pytest.mark.parametrize("trained", [False, True])
def test_it_never_asks_twice_or_about_the_trash(library, owner, photos, trained):
    if trained:
        training.request(library, "patsi")
        drain(library)
    sea = word(library, "sea").id
    tagging.answer(library, owner, sea, rejected=[photos["se2.jpg"].pk])
    tagging.untag(library, owner, [photos["se0.jpg"].pk], sea)
    trash.discard(library, owner, [photos["se3.jpg"].pk])
    names = asked(library, "sea", skipped=[photos["fo0.jpg"].pk, 10**9])
    assert sorted(names) == sorted(
        name for name in photos if name[:2] != "se" and name != "fo0.jpg"
    )


def test_a_photo_with_a_nested_keyword_is_not_asked_about_its_parent(library, owner, photos):
    arranging.nest(library, owner, word(library, "sea").id, "water")
    assert set(asked(library, "water")[:2]) == {"se2.jpg", "se3.jpg"}
    assert "se0.jpg" not in asked(library, "water")


def test_an_empty_library_has_nothing_to_ask(library, owner):
    reviewing.start(library, owner, "heron")
    assert asked(library, "heron") == []


def test_with_the_encoder_a_lesson_follows_the_answers_at_once(
    with_encoder, library, owner, photos
):
    examples = [photos[name].pk for name in ("fo0.jpg", "fo1.jpg")]
    keyword_id = reviewing.start(library, owner, "xqzv", examples)
    wrong = [photos[name].pk for name in ("su0.jpg", "se0.jpg", "se1.jpg")]
    reviewing.answer(library, owner, keyword_id, [], wrong)
    assert set(asked(library, "xqzv")[:2]) == {"fo2.jpg", "fo3.jpg"}
    assert len(asked(library, "xqzv")) == len(photos) - 5
