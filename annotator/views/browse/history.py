"""Who changed what."""

from django.http import HttpResponse
from django.shortcuts import render

from annotator.models import Library, Role
from annotator.queries.history import changes_of, entries
from annotator.services.editing import CHANGES_KEPT
from annotator.views.guards import LibraryRequest, library_view
from annotator.views.params import page_of

PER_PAGE = 50


@library_view(Role.EDITOR)
def history(request: LibraryRequest, library: Library) -> HttpResponse:
    changes, only_own = changes_of(library), "mine" in request.GET
    page = page_of(request, changes.filter(user=request.user) if only_own else changes, PER_PAGE)
    context = {
        "page": page,
        "entries": entries(library, request.user, list(page)),
        "only_own": only_own,
        "kept": CHANGES_KEPT,
    }
    return render(request, "browse/history.html", context)
