"""Searches that are kept under a name."""

from annotator.errors import Refused
from annotator.models import Library, SavedSearch
from annotator.queries.search.search import search
from annotator.services.editing import editing
from annotator.services.photos.albums import checked_name
from annotator.wording import tidy


def save(library: Library, name: str, query: str) -> SavedSearch:
    """Replaces a saved search of the same name. A malformed query is refused."""
    if not tidy(query):
        raise Refused("There is no search to save.")
    search(library, query)
    with editing(library, wake=False):
        saved, _ = library.saved_searches.update_or_create(
            name=checked_name(name), defaults={"query": tidy(query)}
        )
    return saved


def delete(saved: SavedSearch) -> None:
    saved.delete()
