"""The grid that every list of photos is shown in, and the data it loads as it scrolls."""

from dataclasses import replace
from typing import Any

from django.http import HttpResponse, JsonResponse
from django.shortcuts import render

from annotator.models import Library, Role
from annotator.queries.search import marks
from annotator.queries.search.scrolling import TILES_PER_STRETCH, Scrollable
from annotator.queries.selections import absent_from
from annotator.views.guards import LibraryRequest, library_view
from annotator.views.listing import HIDDEN, TRASH, Listing
from annotator.views.params import whole_number
from annotator.views.slides import slide_of

# A cookie that the page sets to "off" for a person who wants to see every frame.
STACKING = "stacks"


def grid_page(
    request: LibraryRequest,
    template: str,
    listing: Listing,
    context: dict[str, Any] | None = None,
    results: Scrollable | None = None,
) -> HttpResponse:
    listing = replace(listing, only=Listing.of(request.GET).only)
    results = results or listing.results(request.library, request.user)
    common = {
        "listing": listing,
        "results": results,
        "outline": _outline(request, _as_tiles(request, listing, results), 0),
        "in_trash": listing.q == TRASH,
        "among_hidden": HIDDEN in listing.q.split(),
        "stacking": _wants_stacks(request),
        "mark_choices": marks.choices(listing.only),
    }
    return render(request, f"browse/{template}.html", common | (context or {}))


def _wants_stacks(request: LibraryRequest) -> bool:
    return request.COOKIES.get(STACKING) != "off"


def _as_tiles(request: LibraryRequest, listing: Listing, results: Scrollable) -> Scrollable:
    # Whoever empties the trash must see all that is in it.
    return results.folded() if listing.q != TRASH and _wants_stacks(request) else results


def _asked_for(request: LibraryRequest) -> Scrollable:
    listing = Listing.of(request.GET)
    return _as_tiles(request, listing, listing.results(request.library, request.user))


def _opened(request: LibraryRequest) -> set[int]:
    """A photo of each stack that is ?open=."""
    return {whole_number(pk) for pk in request.GET.get("open", "").split(",") if pk}


def _outline(request: LibraryRequest, results: Scrollable, position: int) -> dict[str, Any]:
    """The shape of the whole list, and the stretches that a screen at this position may show."""
    months = results.tiles_by_month() if results.by_date else []
    numbers = {
        max(position + step, 0) // TILES_PER_STRETCH
        for step in (-TILES_PER_STRETCH // 2, TILES_PER_STRETCH // 2)
    }
    return {
        "revision": request.library.revision,
        "count": results.count,
        "length": results.length,
        "exact": results.exact,
        "order": results.order,
        "byDate": results.by_date,
        "matches": {} if results.is_likeness else results.match_counts(),
        "months": [(month.isoformat()[:7], count) for month, count in months],
        "stretchSize": TILES_PER_STRETCH,
        "position": position,
        "stretches": [results.stretch(number, _opened(request)) for number in sorted(numbers)],
    }


@library_view(Role.VIEWER)
def outline(request: LibraryRequest, library: Library) -> HttpResponse:
    """Around the photo ?anchor=, or at ?position= if that photo has left the list."""
    results = _asked_for(request)
    position = results.position(whole_number(request.GET.get("anchor", "0")))
    if position is None:
        position = max(min(whole_number(request.GET.get("position", "0")), results.length - 1), 0)
    return JsonResponse(_outline(request, results, position))


@library_view(Role.VIEWER)
def stretch(request: LibraryRequest, library: Library, number: int) -> HttpResponse:
    results = _asked_for(request)
    whole = {"count": results.count, "length": results.length}
    return JsonResponse(whole | results.stretch(number, _opened(request)))


@library_view(Role.VIEWER, methods=["POST"])
def absent(request: LibraryRequest, library: Library) -> HttpResponse:
    """Which of the selected `photos` are not in the list any more."""
    results = Listing.of(request.GET, complete=1).results(library, request.user)
    return JsonResponse({"ids": absent_from(library, results, request.POST.get("photos", ""))})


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
