"""Questions about one picture, which need not be in the library."""

from typing import Any

from rest_framework import serializers as s

from annotator.api.operations import Call, Shape, operation
from annotator.api.photo_shapes import Hits, hits
from annotator.api.shapes import limit_field, list_of, query_field
from annotator.models import Role
from annotator.queries.search import similar
from annotator.queries.search.similar import By
from annotator.services.tagger import outside_pictures
from annotator.storage import spooled
from annotator.views.listing import Listing
from annotator.views.params import photo_at, rectangle


class Likeness(Shape):
    by = s.ChoiceField([by.value for by in By], default=By.LOOK.value)
    q = query_field(default="")
    box = s.CharField(
        max_length=100,
        allow_blank=True,
        default="",
        help_text="A part: `left,top,right,bottom`, each from 0 to 1.",
    )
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


@operation(Role.VIEWER, Likeness, Hits)
def similar_to_photo(call: Call, photo_id: int) -> Any:
    """Photos like this one, or like a rectangle in it, among those that match `q`."""
    listing = Listing.of(call.given, like=photo_at(call.library, photo_id).pk)
    return hits(call, listing.results(call.library, call.user, call.given["limit"]))


@operation(Role.VIEWER, PictureLikeness, Hits)
def similar_to_picture(call: Call) -> Any:
    """Photos like a picture that is sent along, and not stored."""
    given, by = call.given, By(call.given["by"])
    with spooled(given["file"]) as path:
        described = similar.describe_picture(path, [by.kind], rectangle(given["box"]))[by.kind]
    return hits(
        call, similar.like_features(call.library, described, by, given["q"], given["limit"])
    )


@operation(Role.VIEWER, Picture, list_of(Annotation))
def annotate_picture(call: Call) -> Any:
    """Predict keywords for a picture without storing it, likeliest first."""
    with spooled(call.given["file"]) as path:
        return {"results": outside_pictures.annotate(call.library, path)}
