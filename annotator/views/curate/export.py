"""Taking photos and keywords away: as a download, or as files that the server writes."""

from urllib.parse import parse_qsl

from django.http import HttpResponse, QueryDict, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.text import slugify

from annotator.errors import Refused
from annotator.models import Job, Library, Role
from annotator.queries.access import require_server_administrator
from annotator.queries.search.search import search
from annotator.queries.selections import selected
from annotator.services.export import choosing, delivering, exporting
from annotator.services.export.agencies import AGENCIES
from annotator.services.export.delivery import LONG_EDGES, Delivery, Recipe
from annotator.views.attachments import attachment
from annotator.views.guards import LibraryRequest, done, library_view
from annotator.views.scopes import Scope

TABLES = {
    "csv": (exporting.csv_lines, "text/csv; charset=utf-8", "csv"),
    "json": (exporting.json_lines, "application/x-ndjson", "jsonl"),
}
RECENT = 3
# A selection that is longer than this, as runs of ids, travels in the form and not the address.
LONGEST_IN_ADDRESS = 1500


@library_view(Role.VIEWER, ["GET", "POST"])
def export(request: LibraryRequest, library: Library) -> HttpResponseBase:
    scope = Scope.of(request.POST or request.GET)
    if request.method != "POST":
        return _download(request, scope) if "format" in request.GET else _page(request, scope)
    require_server_administrator(request.user)
    try:
        _write(request, scope)
    except Refused as refusal:
        return _page(request, scope, str(refusal))
    is_lost = len(scope.photos) > LONGEST_IN_ADDRESS
    to = reverse("jobs", args=[library.pk]) if is_lost else f"{_address(library, scope)}#recent"
    return done(request, "The export has been queued.", to)


@library_view(Role.VIEWER, ["POST"])
def export_selection(request: LibraryRequest, library: Library) -> HttpResponseBase:
    """Opens the page for a selection, or answers one of its download buttons."""
    scope = Scope.of(request.POST or request.GET)
    if "format" in request.POST:
        try:
            return _download(request, scope)
        except Refused as refusal:
            return _page(request, scope, str(refusal))
    selected(library, scope.photos)
    is_long = len(scope.photos) > LONGEST_IN_ADDRESS
    return _page(request, scope) if is_long else redirect(_address(library, scope))


def _address(library: Library, scope: Scope) -> str:
    return f"{reverse('export', args=[library.pk])}?{scope.params()}"


def _count(request: LibraryRequest, scope: Scope) -> int:
    if scope.is_search:
        return search(request.library, scope.listing.q, complete=True).count
    return len(scope.ids(request.library, request.user))


def _page(request: LibraryRequest, scope: Scope, error: str = "") -> HttpResponse:
    exports = request.library.jobs.filter(kind=Job.Kind.EXPORT)
    jobs = exports[:RECENT] if request.user.is_superuser else []
    if "live" in request.GET:
        return render(request, "curate/export_live.html", {"jobs": jobs})
    count, hint = 0, ""
    try:
        count = _count(request, scope)
    except Refused as refusal:
        hint = str(refusal)
    context = {
        "scope": scope,
        "title": scope.title(request.library),
        "fields": parse_qsl(scope.params()),
        "count": count,
        "hint": hint,
        "error": error,
        "jobs": jobs,
        "agencies": AGENCIES,
        "long_edges": LONG_EDGES,
    }
    return render(request, "curate/export.html", context, status=400 if error else 200)


def _recipe(given: QueryDict) -> Recipe:
    edge = given.get("long_edge", "").strip()
    if edge and not (edge.isdecimal() and len(edge) < 10):
        raise Refused("The long edge is a whole number of pixels.")
    agency = given.get("agency", "")
    return Recipe(
        long_edge=int(edge) if edge else None,
        location="no_location" not in given,
        predictions="suggested" in given,
        agency=agency,
        category=given.get("category", "").strip() if agency else "",
    )


def _download(request: LibraryRequest, scope: Scope) -> StreamingHttpResponse:
    library, given = request.library, request.POST or request.GET
    format, stem = given.get("format", ""), slugify(library.name, allow_unicode=True) or "photos"
    if format in TABLES:
        lines, media_type, suffix = TABLES[format]
        ids = (
            choosing.for_data(library, scope.listing.q)
            if scope.is_search
            else scope.ids(library, request.user)
        )
        return attachment(lines(choosing.these(library, ids)), media_type, f"{stem}.{suffix}")
    if format not in ("copies", "agency"):
        raise Refused("That is not a kind of export.")
    delivery, ids = Delivery(_recipe(given)), scope.ids(library, request.user)
    if not ids:
        raise Refused("There are no photos to export.")
    if format == "copies":
        parts = delivering.zipped(library, ids, delivery)
        return attachment(parts, "application/zip", f"{stem}-copies.zip")
    table = delivering.csv_alone(library, ids, delivery)
    return attachment([table], TABLES["csv"][1], AGENCIES[delivery.recipe.agency].file_name)


def _write(request: LibraryRequest, scope: Scope) -> None:
    library, user, given = request.library, request.user, request.POST
    if "deliver" in given:
        delivering.request(
            library, user, scope.ids(library, user), given.get("to", ""), _recipe(given)
        )
        return
    where, folder = given.get("where"), given.get("destination", "").strip()
    if where not in ("beside", "folder", "copies"):
        raise Refused("Choose where the keywords go.")
    if where != "beside" and not folder:
        raise Refused("Give the folder to write into.")
    exporting.request(
        library,
        user,
        scope.listing.q if scope.is_search else "",
        to="" if where == "beside" else folder,
        embed=where == "copies",
        predictions="predictions" in given,
        photo_ids=None if scope.is_search else scope.ids(library, user),
    )
