"""Photos of this day in earlier years."""

from datetime import date, timedelta

from django.http import HttpResponse
from django.shortcuts import render

from annotator.errors import Refused
from annotator.models import Library, Role
from annotator.queries.search.anniversaries import on_this_day
from annotator.queries.search.dates import FIRST_YEAR
from annotator.views.browse.grids import grid_page
from annotator.views.guards import LibraryRequest, library_view
from annotator.views.listing import Listing


def _day(text: str) -> date:
    try:
        day = date.fromisoformat(text)
    except ValueError:
        day = date.min
    if not FIRST_YEAR <= day.year < date.max.year:
        raise Refused("Write the day as in 2026-05-31.")
    return day


@library_view(Role.VIEWER)
def page(request: LibraryRequest, library: Library) -> HttpResponse:
    """Without ?day=, the browser is asked for it: it may be a day ahead of the server."""
    if "day" not in request.GET:
        return render(request, "browse/which_day.html")
    day = _day(request.GET["day"])
    context = {"day": day, "before": day - timedelta(1), "after": day + timedelta(1)}
    return grid_page(request, "on_this_day", Listing(q=on_this_day(day)), context)
