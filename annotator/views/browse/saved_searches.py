"""Saving, editing and deleting searches. The Albums page lists them."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from annotator.errors import Refused
from annotator.models import Library, Role
from annotator.queries.search.search import search
from annotator.services.photos import saved_searches
from annotator.views.guards import LibraryRequest, done, library_view


@library_view(Role.EDITOR, methods=["POST"])
def save(request: LibraryRequest, library: Library) -> HttpResponse:
    form = request.POST
    saved = saved_searches.save(library, form.get("name", ""), form.get("q", ""), "replace" in form)
    return done(request, f"Saved {saved.name}. You will find it under Albums.")


@library_view(Role.EDITOR, methods=["POST"])
def edit(request: LibraryRequest, library: Library, search_id: int) -> HttpResponse:
    saved, form = get_object_or_404(library.saved_searches, pk=search_id), request.POST
    saved = saved_searches.change(saved, form.get("name", ""), form.get("q", ""), form.get("seen"))
    return done(request, f"Saved {saved.name}")


@library_view(Role.EDITOR, methods=["POST"])
def delete(request: LibraryRequest, library: Library, search_id: int) -> HttpResponse:
    saved = get_object_or_404(library.saved_searches, pk=search_id)
    saved_searches.delete(saved)
    return done(request, f"Deleted the saved search {saved.name}")


@library_view(Role.VIEWER)
def cover(request: LibraryRequest, library: Library, search_id: int) -> HttpResponse:
    """Loaded apart from the page, which would otherwise wait for every search."""
    saved = get_object_or_404(library.saved_searches, pk=search_id)
    try:
        results = search(library, saved.query)
    except Refused as error:
        return render(request, "browse/search_cover.html", {"saved": saved, "problem": error})
    context = {"saved": saved, "results": results, "hits": results.page(limit=1).hits}
    return render(request, "browse/search_cover.html", context)
