"""What the controls for flags, stars and labels need."""

import json

from django import template

from annotator.models import Photo
from annotator.queries.search.marks import COLOURS

register = template.Library()
# Lightroom's. Purple has none there either.
LABEL_KEYS = dict(zip(COLOURS, "6789", strict=False))


@register.simple_tag
def colour_labels() -> list[tuple[str, str]]:
    return [(colour, LABEL_KEYS.get(colour, "")) for colour in COLOURS]


@register.filter
def marks_of(photo: Photo, revision: int) -> str:
    """As static/js/browse/marks.js reads them. They are at least as new as the revision."""
    marks = {name: getattr(photo, name) for name in ("id", "name", "rating", "picked", "label")}
    return json.dumps(marks | {"revision": revision})
