"""The search page."""

from django.http import HttpResponse
from django.shortcuts import redirect, render

from annotator.errors import Refused
from annotator.models import Library, Role
from annotator.queries.catalogue.catalogue import catalogue_of
from annotator.queries.keywords import keyword_counts
from annotator.queries.search import panel
from annotator.queries.search.corrections import corrected
from annotator.queries.search.search import terms_of
from annotator.queries.search.syntax import MAX_LENGTH, joined
from annotator.views.browse.grids import grid_page
from annotator.views.guards import LibraryRequest, library_view
from annotator.views.listing import Listing

STARTING_POINTS = 24
# What a changed chip puts in the place of its own text.
REPLACEMENT = "with"


@library_view(Role.VIEWER)
def search(request: LibraryRequest, library: Library) -> HttpResponse:
    listing, catalogue = Listing.of(request.GET), catalogue_of(library)
    try:
        # The panel and the chips only rewrite the query, which then says it all.
        if REPLACEMENT in request.GET:
            query = f"{listing.q} {request.GET[REPLACEMENT]}".strip()
            return redirect(f"{request.path}?{listing.params(q=query)}")
        if any(name in request.GET for name in panel.FIELDS):
            query = panel.with_filters(catalogue, listing.q, request.GET.dict())
            return redirect(f"{request.path}?{listing.params(q=query)}")
        results = listing.results(library, request.user) if listing.q else None
    except Refused as hint:
        correction = corrected(catalogue, listing.q[:MAX_LENGTH], found_nothing=True)
        context = {"listing": listing, "hint": hint, "correction": correction}
        return render(request, "browse/search_start.html", context)
    fields = panel.panel_of(catalogue, listing.q)
    if results is None:
        common = sorted(keyword_counts.all_keywords(library), key=lambda one: -one.total)
        context = {
            "common": [one for one in common[:STARTING_POINTS] if one.total],
            "panel": fields,
        }
        return render(request, "browse/search_start.html", context)
    advice = listing.advice(library, request.user, results)
    return grid_page(request, "search", listing, {"advice": advice, "panel": fields}, results)


@library_view(Role.VIEWER)
def related(request: LibraryRequest, library: Library) -> HttpResponse:
    listing = Listing.of(request.GET)
    results = listing.results(request.library, request.user)
    query = joined(terms_of(results.catalogue, listing.q))
    choices = [
        (one, listing.params(q=f"{query} keyword:{one.term}"))
        for one in keyword_counts.related(results)
    ]
    return render(request, "browse/related.html", {"choices": choices})
