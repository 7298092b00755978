"""Reading and arranging keywords."""

from typing import Any

from django.http import Http404
from rest_framework import serializers as s

from annotator.api.operations import Call, Shape, operation
from annotator.api.photos import Search, found
from annotator.api.shapes import (
    Change,
    Named,
    Paging,
    id_field,
    keyword_field,
    limit_field,
    list_of,
    page_of,
    paged,
)
from annotator.keyword_limits import MAX_NAME
from annotator.models import Role
from annotator.queries.catalogue.catalogue import catalogue_of
from annotator.queries.catalogue.vocabulary import vocabulary_of
from annotator.queries.keywords import keyword_counts as reading
from annotator.services.keywords import arranging
from annotator.views.params import word_at, word_to_arrange


class Keyword(Shape):
    id = s.IntegerField(source="word.id")
    name = s.CharField(source="word.name")
    parent_id = s.IntegerField(source="word.parent_id", allow_null=True)
    starter = s.BooleanField(source="word.is_starter", help_text="From the built-in vocabulary.")
    listed = s.BooleanField(source="word.listed", help_text="On the library's keyword list.")
    exported = s.BooleanField(source="word.exported", help_text="Named in copies for an agency.")
    path = s.CharField()
    term = s.CharField(help_text="What to search for it with.")
    given = s.IntegerField()
    suggested = s.IntegerField()
    cover_id = s.IntegerField(allow_null=True)


class Synonym(Named):
    id = s.IntegerField()


class KeywordDetails(Keyword):
    synonyms = Synonym(many=True)
    former_names = Synonym(many=True, help_text="Paths that it had, and that still find it.")


class NewKeyword(Shape):
    name = keyword_field()


class Typed(Shape):
    q = s.CharField(max_length=MAX_NAME, allow_blank=True, default="")
    limit = limit_field(8, 50)


class Narrowing(Search):
    limit = limit_field(12, 50)


class Nesting(Shape):
    under = keyword_field(allow_blank=True)


class ExportMark(Shape):
    exported = s.BooleanField()


class Merging(Shape):
    into_id = id_field()


@operation(Role.VIEWER, Paging, page_of(Keyword))
def list_keywords(call: Call) -> Any:
    """List the keywords, with their counts."""
    catalogue = catalogue_of(call.library)
    page = paged(call, reading.shown_words(catalogue), key=lambda word: word.id)
    return page | {"results": [reading.counted(catalogue, word) for word in page["results"]]}


@operation(Role.VIEWER, Typed, list_of(Keyword))
def complete_keyword(call: Call) -> Any:
    """Keywords that start as typed."""
    return {"results": reading.complete(call.library, call.given["q"], call.given["limit"])}


@operation(Role.VIEWER, Narrowing, list_of(Keyword))
def related_keywords(call: Call) -> Any:
    """Keywords that would narrow a search, with their counts among its matches."""
    return {"results": reading.related(found(call), call.given["limit"])}


@operation(Role.VIEWER, gives=KeywordDetails)
def get_keyword(call: Call, keyword_id: int) -> Any:
    """A keyword, with its synonyms and former names."""
    word, catalogue = word_at(call.library, keyword_id), catalogue_of(call.library)
    vocabulary = catalogue.vocabulary
    return {
        **vars(reading.counted(catalogue, word)),
        "synonyms": vocabulary.synonyms.get(word.id, []),
        "former_names": vocabulary.former_paths(word.id),
    }


@operation(Role.EDITOR, NewKeyword, KeywordDetails, 201)
def create_keyword(call: Call) -> Any:
    """Make a keyword, or get the one of that name."""
    return get_keyword.function(call, arranging.create(call.library, call.user, call.given["name"]))


@operation(Role.EDITOR, Named, Change)
def rename_keyword(call: Call, keyword_id: int) -> Any:
    """Rename a keyword."""
    word = word_to_arrange(call.library, keyword_id)
    return arranging.rename(call.library, call.user, word.id, call.given["name"])


@operation(Role.EDITOR, Nesting, Change)
def nest_keyword(call: Call, keyword_id: int) -> Any:
    """Put a keyword under another, or at the top when `under` is empty."""
    word = word_to_arrange(call.library, keyword_id)
    return arranging.nest(call.library, call.user, word.id, call.given["under"])


@operation(Role.EDITOR, Merging, Change)
def merge_keyword(call: Call, keyword_id: int) -> Any:
    """Give a keyword's photos, children and synonyms to another."""
    word, into = (
        word_to_arrange(call.library, keyword_id),
        word_at(call.library, call.given["into_id"]),
    )
    return arranging.merge(call.library, call.user, word.id, into.id)


@operation(Role.EDITOR, gives=Change)
def delete_keyword(call: Call, keyword_id: int) -> Any:
    """Take a keyword and those below it off every photo, and stop suggesting them."""
    return arranging.delete(call.library, call.user, word_to_arrange(call.library, keyword_id).id)


@operation(Role.EDITOR, Named, Change)
def add_synonym(call: Call, keyword_id: int) -> Any:
    """Add a synonym."""
    word = word_to_arrange(call.library, keyword_id)
    return arranging.add_synonym(call.library, call.user, word.id, call.given["name"])


@operation(Role.EDITOR, gives=Change)
def remove_synonym(call: Call, keyword_id: int, synonym_id: int) -> Any:
    """Remove a synonym or a former name."""
    synonyms = vocabulary_of(call.library).other_names(word_at(call.library, keyword_id).id)
    if synonym_id not in [synonym.id for synonym in synonyms]:
        raise Http404("There is no such synonym.")
    return arranging.remove_synonym(call.library, call.user, synonym_id)


@operation(Role.EDITOR, ExportMark, Change)
def mark_keyword(call: Call, keyword_id: int) -> Any:
    """Say whether copies name a keyword among their flat keywords."""
    word = word_to_arrange(call.library, keyword_id)
    return arranging.set_exported(call.library, call.user, word.id, call.given["exported"])
