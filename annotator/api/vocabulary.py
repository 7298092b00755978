"""A library's keyword list."""

from typing import Any

from django.http import HttpResponse
from rest_framework import serializers as s

from annotator.api.keywords import Keyword, NewKeyword
from annotator.api.operations import Call, Shape, operation
from annotator.api.shapes import Change, Paging, page_of, paged
from annotator.models import Role
from annotator.queries.catalogue.catalogue import catalogue_of
from annotator.queries.keywords import listed
from annotator.queries.keywords.keyword_counts import counted
from annotator.services.keywords import held_list, keyword_lists


class ListFile(Shape):
    file = s.FileField(help_text="In Lightroom's tab-indented format.")
    encoding = s.CharField(max_length=40, default=None, help_text="If not UTF-8 or UTF-16.")
    preview = s.BooleanField(default=False, help_text="Report, and change nothing.")


class LeftOutKeyword(Shape):
    name = s.CharField()
    reason = s.CharField()


class ListReport(Shape):
    new = s.IntegerField(source="plan.new")
    known = s.IntegerField(source="plan.known")
    new_synonyms = s.IntegerField(source="plan.new_synonyms")
    marks = s.IntegerField(source="plan.marks", help_text='Of "do not export", set or taken off.')
    left_out = LeftOutKeyword(source="plan.left_out", many=True)
    change = Change(allow_null=True, help_text="Null in a preview.")


class Holding(Shape):
    held = s.BooleanField(help_text="Whether only keywords on the list can be typed.")


@operation(Role.VIEWER, gives="text/plain")
def export_vocabulary(call: Call) -> HttpResponse:
    """The keywords in Lightroom's format; of a held library, those on its list."""
    return HttpResponse(listed.as_text(call.library), "text/plain; charset=utf-8")


@operation(Role.EDITOR, ListFile, ListReport)
def import_vocabulary(call: Call) -> Any:
    """Add a file's keywords, synonyms and marks to the library and its list."""
    entries = keyword_lists.read_upload(call.given["file"], call.given["encoding"])
    if call.given["preview"]:
        return {"plan": keyword_lists.preview(call.library, entries), "change": None}
    plan, change = keyword_lists.apply(call.library, call.user, entries)
    return {"plan": plan, "change": change}


@operation(Role.VIEWER, gives=Holding)
def get_holding(call: Call) -> Any:
    """Whether the library is held to its list."""
    return {"held": call.library.held_to_list}


@operation(Role.ADMINISTRATOR, Holding, Holding)
def set_holding(call: Call) -> Any:
    """Hold the library to its list, or release it."""
    held_list.hold(call.library, call.given["held"])
    return get_holding.function(call)


@operation(Role.VIEWER, Paging, page_of(Keyword))
def list_unlisted(call: Call) -> Any:
    """The library's own keywords that are not on its list."""
    catalogue = catalogue_of(call.library)
    page = paged(call, listed.unlisted(catalogue.vocabulary), key=lambda word: word.id)
    return page | {"results": [counted(catalogue, word) for word in page["results"]]}


@operation(Role.EDITOR, NewKeyword, Change)
def add_to_vocabulary(call: Call) -> Any:
    """Put a keyword on the list. It is made if it is new."""
    return held_list.add_name(call.library, call.user, call.given["name"])
