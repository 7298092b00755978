"""Fields and shapes that several parts of the API share."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers as s

from annotator.api.operations import Call, Shape
from annotator.keyword_limits import MAX_LEVELS, MAX_NAME
from annotator.models import Role
from annotator.queries.search.search import search
from annotator.queries.search.syntax import MAX_LENGTH
from annotator.services.keywords.tagging import MAX_KEYWORDS
from annotator.views.params import MAX_ID, MAX_IDS, check_selected

MAX_PAGE = 500


def id_field(**options: Any) -> s.IntegerField:
    return s.IntegerField(min_value=1, max_value=MAX_ID, **options)


def ids_field(**options: Any) -> s.ListField:
    return s.ListField(child=id_field(), max_length=MAX_IDS, **options)


def query_field(**options: Any) -> s.CharField:
    help_text = "As typed in the search box. Empty matches every photo."
    return s.CharField(max_length=MAX_LENGTH, allow_blank=True, help_text=help_text, **options)


def keyword_field(**options: Any) -> s.CharField:
    help_text = "A name, or a path such as `Animals|Cat`."
    return s.CharField(max_length=MAX_NAME * MAX_LEVELS, help_text=help_text, **options)


def keywords_field(**options: Any) -> s.ListField:
    return s.ListField(child=keyword_field(), max_length=MAX_KEYWORDS, **options)


def path_field(**options: Any) -> s.CharField:
    help_text = "A folder on the server."
    return s.CharField(max_length=4096, trim_whitespace=False, help_text=help_text, **options)


def limit_field(default: int = 100, most: int = MAX_PAGE) -> s.IntegerField:
    return s.IntegerField(min_value=1, max_value=most, default=default)


class RoleField(s.ChoiceField):
    def __init__(self, **options: Any) -> None:
        super().__init__([role.name.lower() for role in Role], **options)

    def to_internal_value(self, data: Any) -> Any:
        return Role[super().to_internal_value(data).upper()]

    def to_representation(self, value: Any) -> str:
        return Role(value).name.lower()


class Named(Shape):
    name = s.CharField(max_length=MAX_NAME)


class Change(Shape):
    id = s.IntegerField(
        allow_null=True, help_text="Give it to `undo`. Null if nothing had to be changed."
    )
    summary = s.CharField()
    undone = s.BooleanField()


class Count(Shape):
    count = s.IntegerField()


class Selection(Shape):
    """Photos by `ids` or by `query`. Ids of photos that are not in the library are ignored."""

    ids = ids_field(required=False)
    query = query_field(required=False)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if ("ids" in attrs) == ("query" in attrs):
            raise s.ValidationError("Give either ids or query.")
        return attrs


def selected(call: Call) -> list[int]:
    if "ids" in call.given:
        return list(call.given["ids"])
    results = search(call.library, call.given["query"], complete=True)
    check_selected(results.count)
    return results.ids()


class Paging(Shape):
    cursor = s.RegexField(r"^-?[0-9]{1,19}$", required=False, help_text="The last page's `next`.")
    limit = limit_field()


@cache
def list_of(item: type[Shape]) -> type[Shape]:
    return type(f"{item.__name__}List", (Shape,), {"results": item(many=True)})


@cache
def page_of(item: type[Shape]) -> type[Shape]:
    fields = {"results": item(many=True), "next": s.CharField(allow_null=True)}
    return type(f"{item.__name__}Page", (Shape,), fields)


def paged(
    call: Call,
    items: Iterable[Any],
    key: Callable[[Any], int] = lambda item: item.pk,
    newest_first: bool = False,
) -> dict[str, Any]:
    """A page in order of id, so that additions and removals between two calls shift nothing."""
    limit, sign = call.given["limit"], -1 if newest_first else 1
    after = int(call.given["cursor"]) if "cursor" in call.given else None
    if isinstance(items, QuerySet):
        beyond = {} if after is None else {"pk__lt" if newest_first else "pk__gt": after}
        items = items.filter(**beyond).order_by("-pk" if newest_first else "pk")[: limit + 1]
    rest = [item for item in items if after is None or sign * key(item) > sign * after]
    rest.sort(key=key, reverse=newest_first)
    return {"results": rest[:limit], "next": key(rest[limit - 1]) if len(rest) > limit else None}
