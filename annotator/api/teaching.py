"""Teaching a keyword, reviewing its suggestions, and asking why."""

from typing import Any

from rest_framework import serializers as s

from annotator.api.keywords import KeywordDetails, NewKeyword, get_keyword
from annotator.api.operations import Call, Shape, operation
from annotator.api.photos import Search
from annotator.api.shapes import Change, id_field, ids_field, limit_field
from annotator.models import Role
from annotator.queries.keywords import explanations, quality, review
from annotator.services.photos.regions import regions_of
from annotator.services.tagger import reviewing
from annotator.views.params import MAX_ID, MAX_IDS, photo_at, word_at
from annotator.views.scopes import Scope


class Teaching(NewKeyword):
    examples = ids_field(default=list, help_text="Photos that it is right for.")


class Standing(Shape):
    level = s.ChoiceField([level.value for level in quality.Level])
    headline = s.CharField(source="level.headline")
    advice = s.ListField(child=s.CharField())
    given, rejected, answers = (s.IntegerField() for _ in range(3))
    version_number, examples = (s.IntegerField(allow_null=True) for _ in range(2))
    average_precision, precision, recall = (s.FloatField(allow_null=True) for _ in range(3))


class Limit(Search):
    photos = s.CharField(required=False, help_text="Instead: ids and runs of ids, as `3,7-120`.")


class Asking(Limit):
    limit = limit_field(review.BATCH, 100)
    likeliest = s.BooleanField(default=False, help_text="Has no effect: they always come first.")
    skip = s.ListField(child=id_field(), max_length=MAX_IDS, default=list)


class Question(Shape):
    photo_id = s.IntegerField(source="photo.pk")
    confidence = s.FloatField(allow_null=True)
    shown = s.BooleanField()
    face_id = s.IntegerField(allow_null=True, help_text="For a person, the face in question.")


class Review(Shape):
    questions = Question(many=True)
    given, rejected, suggested, revision = (s.IntegerField() for _ in range(4))
    next_keyword_id = s.IntegerField(allow_null=True, help_text="The next one with suggestions.")


def since_field() -> s.IntegerField:
    help_text = "The `revision` that asked. What anyone has answered otherwise since then stands."
    return s.IntegerField(min_value=0, max_value=MAX_ID, required=False, help_text=help_text)


class Answers(Shape):
    confirmed = ids_field(default=list)
    rejected = ids_field(default=list)
    since = since_field()


class Voter(Shape):
    photo_id = s.IntegerField(source="photo.pk")
    weight = s.FloatField()
    face_id = s.IntegerField(allow_null=True)


class Region(Shape):
    area, probability, lift = (s.FloatField() for _ in range(3))
    cluster = s.CharField(allow_blank=True, help_text="Blank unless it is a blob of DIMATEX.")
    outline = s.CharField(help_text="An SVG path in a square of 1000.")


class Evidence(Shape):
    kind = s.ChoiceField([kind.value for kind in explanations.Ground])
    text = s.CharField()


class Explanation(Shape):
    basis = s.ChoiceField([basis.value for basis in explanations.Basis])
    verdict = s.ChoiceField(["given", "confirmed", "rejected", "removed"], allow_null=True)
    confidence = s.FloatField(allow_null=True)
    shown = s.BooleanField()
    version_id = s.IntegerField(allow_null=True)
    evidence = Evidence(many=True)
    examples = Voter(many=True, help_text="`voters`, `taught_by` or else `also_suggested`.")
    voters = Voter(many=True)
    regions = Region(many=True)
    taught_by = Voter(many=True)
    also_suggested = Voter(many=True)


@operation(Role.EDITOR, Teaching, KeywordDetails)
def teach_keyword(call: Call) -> Any:
    """Teach a keyword, new or not, from its name and some examples."""
    return get_keyword.function(call, reviewing.start(call.library, call.user, **call.given))


@operation(Role.VIEWER, gives=Standing)
def get_standing(call: Call, keyword_id: int) -> Any:
    """How well a keyword is learned, and what would help."""
    return quality.quality_of(call.library, word_at(call.library, keyword_id))


@operation(Role.EDITOR, Asking, Review)
def get_review(call: Call, keyword_id: int) -> Any:
    """The photos to ask about next, the likeliest first. A search, album or folder limits them."""
    word, given = word_at(call.library, keyword_id), call.given
    scope = Scope.of(given)
    within = scope.within(call.library, call.user)[1] if scope.params() else None
    asked = review.review(call.library, word, given["limit"], given["skip"], within)
    following = review.next_keyword(call.library, word, within)
    more = {"revision": call.library.revision, "next_keyword_id": following and following.id}
    return vars(asked) | more


@operation(Role.EDITOR, Answers, Change)
def answer_review(call: Call, keyword_id: int) -> Any:
    """Confirm and reject a keyword for photos, and improve its suggestions at once."""
    return reviewing.answer(
        call.library, call.user, word_at(call.library, keyword_id).id, **call.given
    )


@operation(Role.VIEWER, gives=Explanation)
def explain(call: Call, photo_id: int, keyword_id: int) -> Any:
    """Why a keyword is suggested for a photo: the evidence, examples and regions."""
    photo = photo_at(call.library, photo_id)
    why = explanations.explain(call.library, photo, word_at(call.library, keyword_id))
    return {
        **vars(why),
        "verdict": why.verdict and why.verdict.name.lower(),
        "version_id": why.version and why.version.pk,
        "regions": regions_of(call.library, why),
        "examples": why.examples,
    }
