"""What selected photos have in common, flagging them, and copying keywords to them."""

from typing import Any

from rest_framework import serializers as s

from annotator.api.operations import Call, Shape, operation
from annotator.api.photo_shapes import PhotoKeyword
from annotator.api.shapes import Change, Selection, id_field, selected
from annotator.models import Role
from annotator.queries.photos import details_of
from annotator.queries.selections import SHARED_FIELDS, given_keywords, shared_by
from annotator.services.keywords import copying
from annotator.services.photos import flagging
from annotator.views.params import photo_at


class CountedKeyword(PhotoKeyword):
    count = s.IntegerField(help_text="How many of the photos have it.")


class SharedValues(Shape):
    count = s.IntegerField()
    values = s.DictField(help_text="The fields that are the same in all, as a photo gives them.")
    mixed = s.ListField(child=s.CharField(), help_text="The fields that differ.")
    keywords = CountedKeyword(many=True, help_text="Given or confirmed; the commonest first.")


class Flagging(Selection):
    flag = s.ChoiceField(flagging.FLAGS)


class KeywordCopying(Selection):
    photo_id = id_field(help_text="The photo whose keywords are copied.")


@operation(Role.EDITOR, Selection, SharedValues)
def describe_photos(call: Call) -> Any:
    """What photos have in common: the fields that can be set, and their keywords."""
    ids = selected(call)
    shared, values = shared_by(call.library, ids), {}
    if shared.photo:
        record = details_of(call.library, [shared.photo])[0].record()
        values = {name: record[name] for name in SHARED_FIELDS if name not in shared.mixed}
    keywords = [
        {"id": pk, "path": path, "count": count}
        for pk, path, count in given_keywords(call.library, ids)
    ]
    mixed = sorted(shared.mixed)
    return {"count": shared.count, "values": values, "mixed": mixed, "keywords": keywords}


@operation(Role.EDITOR, Flagging, Change)
def flag_photos(call: Call) -> Any:
    """Pick or reject photos, or take either flag off.

    A reject is the rating -1. `none` leaves other ratings as they are.
    """
    return flagging.set_flag(call.library, call.user, selected(call), call.given["flag"])


@operation(Role.EDITOR, KeywordCopying, Change)
def copy_keywords(call: Call) -> Any:
    """Add one photo's keywords to others. Suggestions are not copied."""
    source = photo_at(call.library, call.given["photo_id"])
    return copying.copy_keywords(call.library, call.user, source, selected(call))
