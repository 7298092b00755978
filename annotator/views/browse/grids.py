"""The grid that every list of photos is shown in, and the data it loads as it scrolls."""

from typing import Any

from django.http import HttpResponse, JsonResponse
from django.shortcuts import render

from annotator.models import Library, Role
from annotator.queries.search.scrolling import TILES_PER_STRETCH, Scrollable
from annotator.views.guards import LibraryRequest, library_view
from annotator.views.listing import HIDDEN, TRASH, Listing
from annotator.views.params import whole_number
from annotator.views.slides import slide_of


def grid_page(
    request: LibraryRequest,
    template: str,
    listing: Listing,
    context: dict[str, Any] | None = None,
    results: Scrollable | None = None,
) -> HttpResponse:
    results = results or listing.results(request.library, request.user)
    common = {
        "listing": listing,
        "results": results,
        "outline": _outline(request.library, results, 0),
        "in_trash": listing.q == TRASH,
        "among_hidden": HIDDEN in listing.q.split(),
    }
    return render(request, f"browse/{template}.html", common | (context or {}))


def _outline(library: Library, results: Scrollable, position: int) -> dict[str, Any]:
    """The shape of the whole list, and the stretches that a screen at this position may show."""
    months = results.months() if results.by_date else []
    numbers = {
        max(position + step, 0) // TILES_PER_STRETCH
        for step in (-TILES_PER_STRETCH // 2, TILES_PER_STRETCH // 2)
    }
    return {
        "revision": library.revision,
        "count": results.count,
        "exact": results.exact,
        "order": results.order,
        "byDate": results.by_date,
        "matches": {} if results.is_likeness else results.match_counts(),
        "months": [(month.isoformat()[:7], count) for month, count in months],
        "stretchSize": TILES_PER_STRETCH,
        "position": position,
        "stretches": [results.stretch(number) for number in sorted(numbers)],
    }


@library_view(Role.VIEWER)
def outline(request: LibraryRequest, library: Library) -> HttpResponse:
    """Around the photo ?anchor=, or at ?position= if that photo has left the list."""
    results = Listing.of(request.GET).results(request.library, request.user)
    position = results.position(whole_number(request.GET.get("anchor", "0")))
    if position is None:
        position = max(min(whole_number(request.GET.get("position", "0")), results.count - 1), 0)
    return JsonResponse(_outline(library, results, position))


@library_view(Role.VIEWER)
def stretch(request: LibraryRequest, library: Library, number: int) -> HttpResponse:
    results = Listing.of(request.GET).results(request.library, request.user)
    return JsonResponse({"count": results.count, **results.stretch(number)})


@library_view(Role.VIEWER)
def ids(request: LibraryRequest, library: Library) -> HttpResponse:
    """Of the whole list in order, or of one ?day= of it."""
    results = Listing.of(request.GET).results(request.library, request.user)
    day, span = request.GET.get("day"), whole_number(request.GET.get("span", "1"))
    return JsonResponse({"ids": results.ids_on(whole_number(day), span) if day else results.ids()})


@library_view(Role.VIEWER)
def slide(request: LibraryRequest, library: Library) -> HttpResponse:
    results = Listing.of(request.GET).results(request.library, request.user)
    return render(request, "browse/slide.html", {"slide": slide_of(request, results)})
