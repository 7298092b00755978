"""What the curating pages read from a request."""

from typing import Any

from django.core.paginator import Page, Paginator
from django.http import Http404, HttpRequest, QueryDict

from annotator.errors import Refused
from annotator.models import Library, ModelVersion
from annotator.queries.catalogue.catalogue import catalogue_of
from annotator.queries.catalogue.vocabulary import Word

MOST_IDS = 500


def ids(fields: QueryDict, name: str) -> list[int]:
    values = fields.getlist(name)
    if len(values) > MOST_IDS:
        raise Refused(f"Choose at most {MOST_IDS} photos.")
    if not all(value.isdecimal() and len(value) < 19 for value in values):
        raise Refused(f"{name} must be a whole number.")
    return list(dict.fromkeys(map(int, values)))


def word_at(library: Library, keyword_id: int) -> Word:
    """A link to a keyword that was merged leads to the one that it became."""
    word = catalogue_of(library).vocabulary.current(keyword_id)
    if word is None:
        raise Http404("There is no such keyword.")
    return word


def word_named(library: Library, name: str) -> Word:
    vocabulary = catalogue_of(library).vocabulary
    words = vocabulary.named(name)
    at_top = [word for word in words if word.parent_id is None]
    if not words:
        raise Refused(f'There is no keyword "{name.strip()}".')
    if len(words) > 1 and not at_top:
        paths = " and ".join(vocabulary.path(word.id) for word in words)
        raise Refused(f'"{name.strip()}" could mean {paths}. Type the whole path.')
    return (at_top or words)[0]


def version_at(library: Library, number: int) -> ModelVersion:
    version = library.versions.filter(number=number).first()
    if version is None:
        raise Http404("There is no such version.")
    return version


def page_of(request: HttpRequest, items: Any, size: int) -> "Page[Any]":
    return Paginator(items, size).get_page(request.GET.get("page"))
