"""The search page."""

from django.http import HttpResponse
from django.shortcuts import render

from annotator.errors import Refused
from annotator.models import Library, Role
from annotator.queries.keywords import keyword_counts
from annotator.queries.search.syntax import Or, parse, quote
from annotator.views.browse.grids import grid_page
from annotator.views.guards import LibraryRequest, library_view
from annotator.views.listing import Listing

STARTING_POINTS = 24


@library_view(Role.VIEWER)
def search(request: LibraryRequest, library: Library) -> HttpResponse:
    listing = Listing.of(request.GET)
    if not listing.q:
        common = sorted(keyword_counts.all_keywords(library), key=lambda one: -one.total)
        context = {"common": [one for one in common[:STARTING_POINTS] if one.total]}
        return render(request, "browse/search_start.html", context)
    try:
        results = listing.results(request.library, request.user)
    except Refused as hint:
        return render(request, "browse/search_start.html", {"listing": listing, "hint": hint})
    return grid_page(request, "search", listing, results=results)


@library_view(Role.VIEWER)
def related(request: LibraryRequest, library: Library) -> HttpResponse:
    listing = Listing.of(request.GET)
    results = listing.results(request.library, request.user)
    query = listing.q
    if results.catalogue.vocabulary.named(query):
        query = quote(query)
    elif isinstance(parse(query), Or):
        query = f"({query})"
    choices = [
        (one, listing.params(q=f"{query} keyword:{one.term}"))
        for one in keyword_counts.related(results)
    ]
    return render(request, "browse/related.html", {"choices": choices})
