"""Searches that are kept under a name."""

from annotator.errors import Refused
from annotator.models import Library, SavedSearch
from annotator.queries.search.search import search
from annotator.services.editing import editing
from annotator.services.photos.albums import checked_name
from annotator.wording import fold, tidy


def save(library: Library, name: str, query: str, replace: bool = False) -> SavedSearch:
    """A different search of the same name is kept, and this one refused, unless `replace`."""
    name, query = checked_name(name), _checked_query(library, query)
    with editing(library):
        saved = _named(library, name) or SavedSearch(library=library, name=name, query=query)
        if saved.query != query and not replace:
            raise Refused(
                f'There is a saved search "{saved.name}" already, for {saved.query}. '
                "Choose another name, or ask to replace it."
            )
        saved.query = query
        saved.save()
    return saved


def change(
    saved: SavedSearch, name: str | None = None, query: str | None = None, seen: str | None = None
) -> SavedSearch:
    """`seen` is the query that the editor started from: one that has changed since is kept."""
    library = saved.library
    name = None if name is None else checked_name(name)
    query = None if query is None else _checked_query(library, query)
    with editing(library):
        current = library.saved_searches.filter(pk=saved.pk).first()
        if current is None:
            raise Refused("That saved search has been deleted.")
        if seen is not None and current.query not in (seen, query):
            raise Refused(f"That search has been changed to {current.query} in the meantime.")
        if name and name != current.name and _named(library, name) not in (None, current):
            raise Refused(f'There is a saved search "{name}" already.')
        current.name, current.query = name or current.name, query or current.query
        current.save()
    return current


def delete(saved: SavedSearch) -> None:
    with editing(saved.library):
        saved.delete()


def _checked_query(library: Library, query: str) -> str:
    if not tidy(query):
        raise Refused("There is no search to save.")
    search(library, query)
    return tidy(query)


def _named(library: Library, name: str) -> SavedSearch | None:
    alike = [saved for saved in library.saved_searches.all() if fold(saved.name) == fold(name)]
    return min(alike, key=lambda saved: saved.name != name, default=None)
