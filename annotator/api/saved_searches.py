"""Saved searches."""

from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import serializers as s

from annotator.api.operations import Call, Shape, operation
from annotator.api.shapes import Named, Paging, page_of, paged, query_field
from annotator.models import Role
from annotator.services.photos import saved_searches
from annotator.services.photos.albums import MAX_NAME


class SearchToSave(Named):
    query = query_field()
    replace = s.BooleanField(default=False, help_text="Overwrite a different search of that name.")


class SavedSearchChanges(Shape):
    name = s.CharField(max_length=MAX_NAME, required=False)
    query = query_field(required=False)


class SavedSearch(Named):
    id = s.IntegerField()
    query = query_field()


@operation(Role.VIEWER, Paging, page_of(SavedSearch))
def list_searches(call: Call) -> Any:
    """List the saved searches."""
    return paged(call, call.library.saved_searches.all())


@operation(Role.EDITOR, SearchToSave, SavedSearch, 201)
def save_search(call: Call) -> Any:
    """Save a search. It follows the keywords and albums that it names when they are renamed."""
    return saved_searches.save(call.library, **call.given)


@operation(Role.EDITOR, SavedSearchChanges, SavedSearch)
def edit_search(call: Call, search_id: int) -> Any:
    """Change a saved search's name or query."""
    saved = get_object_or_404(call.library.saved_searches, pk=search_id)
    return saved_searches.change(saved, **call.given)


@operation(Role.EDITOR)
def delete_search(call: Call, search_id: int) -> None:
    """Delete a saved search."""
    saved_searches.delete(get_object_or_404(call.library.saved_searches, pk=search_id))
