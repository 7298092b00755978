"""Questions about one picture, which need not be in the library."""

from typing import Any

from rest_framework import serializers as s

from annotator.api.operations import Call, Shape, operation
from annotator.api.photo_shapes import Hits, hits
from annotator.api.photos import photo_or_404
from annotator.api.shapes import limit_field, list_of, query_field
from annotator.models import Role
from annotator.queries.search import similar
from annotator.queries.search.results import Results
from annotator.queries.search.similar import Box, By
from annotator.services.photos import pictures
from annotator.services.tagger import outside_pictures


class BoxField(s.CharField):
    def to_internal_value(self, data: Any) -> Any:
        try:
            left, top, right, bottom = map(float, super().to_internal_value(data).split(","))
        except ValueError:
            raise s.ValidationError("Give four numbers, such as 0.1,0.2,0.6,0.9.") from None
        return left, top, right, bottom


class Likeness(Shape):
    by = s.ChoiceField([by.value for by in By], default=By.LOOK.value)
    q = query_field(default="")
    box = BoxField(required=False, help_text="A part: `left,top,right,bottom`, each from 0 to 1.")
    limit = limit_field(50)


class Picture(Shape):
    file = s.FileField()


class PictureLikeness(Picture, Likeness):
    pass


class Annotation(Shape):
    keyword_id = s.IntegerField(allow_null=True, help_text="Null for an unused starter word.")
    path = s.CharField()
    confidence = s.FloatField()
    suggested = s.BooleanField(help_text="Whether the site would show it.")


def _like(call: Call, data: bytes) -> Results:
    by = By(call.given["by"])
    box: Box | None = call.given.get("box") or None
    described = similar.describe_picture(data, [by.kind], box)[by.kind]
    return similar.like_features(call.library, described, by, call.given["q"], call.given["limit"])


@operation(Role.VIEWER, Likeness, Hits)
def similar_to_photo(call: Call, photo_id: int) -> Any:
    """Photos like this one, or like a rectangle in it, among those that match `q`."""
    photo, given = photo_or_404(call, photo_id), call.given
    if given.get("box"):
        return hits(call, _like(call, pictures.preview_bytes(photo)))
    by = By(given["by"])
    return hits(call, similar.like_photo(call.library, photo, by, given["q"], given["limit"]))


@operation(Role.VIEWER, PictureLikeness, Hits)
def similar_to_picture(call: Call) -> Any:
    """Photos like a picture that is sent along, and not stored."""
    return hits(call, _like(call, call.given["file"].read()))


@operation(Role.VIEWER, Picture, list_of(Annotation))
def annotate_picture(call: Call) -> Any:
    """Predict keywords for a picture without storing it, likeliest first."""
    return {"results": outside_pictures.annotate(call.library, call.given["file"].read())}
