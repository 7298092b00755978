import pytest

from annotator.models import Features, Statement
from annotator.queries.catalogue.vocabulary import vocabulary_of
from annotator.queries.keywords.explanations import Basis, Ground, explain
from annotator.services.photos import trash
from annotator.services.tagger import reviewing, training
from tests.working import drain


def why(library, photo, name):
    return explain(library, photo, vocabulary_of(library).named(name)[0])


def train(library, method, **options):
    training.request(library, method, options)
    drain(library)


def test_the_voters_are_the_tagged_neighbours_with_their_shares(library, photos):
    train(library, "patsi", k=2)
    found = why(library, photos["se3.jpg"], "sea")
    assert (found.basis, found.shown, found.verdict) == (Basis.MODEL, True, None)
    assert {voter.photo.name for voter in found.voters} == {"se0.jpg", "se1.jpg"}
    # Votes of 1 and 1/2.
    assert [voter.weight for voter in found.voters] == pytest.approx([2 / 3, 1 / 3])
    assert [one.kind for one in found.evidence] == [Ground.EXAMPLES]
    assert (found.blob_kind, found.blobs) == (None, [])


def test_neither_the_photo_itself_nor_one_in_the_trash_is_listed(library, owner, photos):
    train(library, "patsi", k=2)
    own = why(library, photos["se0.jpg"], "sea")
    assert [voter.photo.name for voter in own.voters] == ["se1.jpg"]
    assert own.verdict == Statement.Verdict.GIVEN
    trash.discard(library, owner, [photos["se0.jpg"].pk])
    voters = why(library, photos["se3.jpg"], "sea").voters
    assert [voter.photo.name for voter in voters] == ["se1.jpg"]
    assert voters[0].weight < 1


def test_regions_support_the_right_keyword_more_than_a_wrong_one(library, photos):
    train(library, "dimatex", features="lab", projection="none", intervals=2)
    right, wrong = (why(library, photos["su3.jpg"], name) for name in ("sunset", "sea"))
    assert (right.blob_kind, right.voters) == ("blobs", [])
    assert {one.photo.name for one in right.examples} == {"su0.jpg", "su1.jpg"}
    assert all(region.lift > 1 and 0 < region.area < 1 for region in right.blobs)
    assert sum(one.area for one in right.blobs) > sum(one.area for one in wrong.blobs) + 0.2


def test_nothing_is_claimed_without_a_model_or_without_features(library, photos):
    untrained = why(library, photos["se3.jpg"], "sea")
    assert (untrained.basis, untrained.confidence, untrained.voters) == (Basis.NONE, None, [])
    train(library, "patsi")
    Features.objects.filter(photo=photos["se3.jpg"]).delete()
    assert not why(library, photos["se3.jpg"], "sea").analysed


def test_a_name_or_a_lesson_has_no_voters(with_encoder, library, owner, photos):
    keyword_id = reviewing.start(library, owner, "green abstract art")
    named = why(library, photos["fo3.jpg"], "green abstract art")
    assert (named.basis, named.answers, named.voters, named.taught_by) == (Basis.NAME, 0, [], [])
    assert [one.kind for one in named.evidence] == [Ground.NAME]
    reviewing.answer(library, owner, keyword_id, [photos["su0.jpg"].pk, photos["fo0.jpg"].pk], [])
    taught = why(library, photos["fo3.jpg"], "green abstract art")
    assert (taught.basis, taught.answers, taught.voters) == (Basis.NAME, 2, [])
    assert [one.kind for one in taught.evidence] == [Ground.NAME, Ground.EXAMPLES]
    assert [one.photo.name for one in taught.taught_by] == ["fo0.jpg", "su0.jpg"]
