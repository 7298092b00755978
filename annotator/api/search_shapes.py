"""How the API describes the reading of a query."""

from rest_framework import serializers as s

from annotator.api.operations import Shape
from annotator.api.photo_shapes import Hits
from annotator.queries.search.chips import FILTER
from annotator.queries.search.units import Kind


class Alternative(Shape):
    label = s.CharField()  # type: ignore[assignment]
    query = s.CharField()


class QueryPart(Shape):
    kind = s.ChoiceField([*(kind.value for kind in Kind), FILTER])
    label = s.CharField()  # type: ignore[assignment]
    text = s.CharField(help_text="As it would be typed alone.")
    without = s.CharField(allow_blank=True, help_text="The query without this part.")
    alternatives = Alternative(many=True, help_text="The query with another meaning for it.")


class Found(Hits):
    reading = QueryPart(many=True, help_text="How the query was read.")
    correction = s.CharField(allow_null=True, help_text="The query with a near miss put right.")
