"""Taking photos and keywords away: as a download, or as files that the server writes."""

from dataclasses import dataclass, replace
from urllib.parse import parse_qsl

from django.http import HttpResponse, QueryDict, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.text import slugify

from annotator.errors import Refused
from annotator.models import Job, Library, Role
from annotator.queries.access import require_server_administrator
from annotator.queries.collections import FolderTree
from annotator.queries.search.search import search
from annotator.queries.selections import selected
from annotator.services.export import choosing, delivering, exporting
from annotator.services.export.agencies import AGENCIES
from annotator.services.export.delivery import LONG_EDGES, Delivery, Recipe
from annotator.views.attachments import attachment
from annotator.views.guards import LibraryRequest, done, library_view
from annotator.views.listing import Listing
from annotator.views.params import album_at, check_selected, folder_at, whole_number

TABLES = {
    "csv": (exporting.csv_lines, "text/csv; charset=utf-8", "csv"),
    "json": (exporting.json_lines, "application/x-ndjson", "jsonl"),
}
RECENT = 3
# A selection that is longer than this, as runs of ids, travels in the form and not the address.
LONGEST_IN_ADDRESS = 1500


@dataclass(frozen=True)
class Chosen:
    """The photos of a list, or of a selection as runs of ids."""

    request: LibraryRequest
    listing: Listing
    runs: str

    @classmethod
    def of(cls, request: LibraryRequest) -> "Chosen":
        given = request.POST or request.GET
        return cls(request, Listing.of(given), given.get("photos", ""))

    @property
    def is_search(self) -> bool:
        return not self.runs and not self.listing.params(q="", order="", complete="")

    @property
    def fields(self) -> list[tuple[str, str]]:
        return [("photos", self.runs)] if self.runs else parse_qsl(self.listing.params())

    @property
    def address(self) -> str:
        rest = urlencode(self.fields) if len(self.runs) <= LONGEST_IN_ADDRESS else ""
        return f"{reverse('export', args=[self.request.library.pk])}?{rest}"

    def ids(self) -> list[int]:
        library = self.request.library
        if self.runs:
            return selected(library, self.runs)
        results = replace(self.listing, complete="1").results(library, self.request.user)
        check_selected(results.count)
        return sorted(results.ids())

    def count(self) -> int:
        if self.is_search:
            return search(self.request.library, self.listing.q, complete=True).count
        return len(self.ids())

    def title(self) -> str:
        library, listing = self.request.library, self.listing
        if self.runs:
            return "Your selection"
        if listing.album:
            return album_at(library, whole_number(listing.album)).name
        return folder_at(FolderTree(library), listing.folder)[-1] if listing.folder else listing.q


@library_view(Role.VIEWER, ["GET", "POST"])
def export(request: LibraryRequest, library: Library) -> HttpResponseBase:
    chosen = Chosen.of(request)
    if request.method != "POST":
        return _download(request, chosen) if "format" in request.GET else _page(request, chosen)
    require_server_administrator(request.user)
    try:
        _write(request, chosen)
    except Refused as refusal:
        return _page(request, chosen, str(refusal))
    is_lost = len(chosen.runs) > LONGEST_IN_ADDRESS
    to = reverse("jobs", args=[library.pk]) if is_lost else f"{chosen.address}#recent"
    return done(request, "The export has been queued.", to)


@library_view(Role.VIEWER, ["POST"])
def export_selection(request: LibraryRequest, library: Library) -> HttpResponseBase:
    """Opens the page for a selection, or answers one of its download buttons."""
    chosen = Chosen.of(request)
    if "format" in request.POST:
        try:
            return _download(request, chosen)
        except Refused as refusal:
            return _page(request, chosen, str(refusal))
    selected(library, chosen.runs)
    is_long = len(chosen.runs) > LONGEST_IN_ADDRESS
    return _page(request, chosen) if is_long else redirect(chosen.address)


def _page(request: LibraryRequest, chosen: Chosen, error: str = "") -> HttpResponse:
    exports = request.library.jobs.filter(kind=Job.Kind.EXPORT)
    jobs = exports[:RECENT] if request.user.is_superuser else []
    if "live" in request.GET:
        return render(request, "curate/export_live.html", {"jobs": jobs})
    count, hint = 0, ""
    try:
        count = chosen.count()
    except Refused as refusal:
        hint = str(refusal)
    context = {
        "chosen": chosen,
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


def _download(request: LibraryRequest, chosen: Chosen) -> StreamingHttpResponse:
    library, given = request.library, request.POST or request.GET
    format, stem = given.get("format", ""), slugify(library.name, allow_unicode=True) or "photos"
    if format in TABLES:
        lines, media_type, suffix = TABLES[format]
        ids = choosing.for_data(library, chosen.listing.q) if chosen.is_search else chosen.ids()
        return attachment(lines(choosing.these(library, ids)), media_type, f"{stem}.{suffix}")
    if format not in ("copies", "agency"):
        raise Refused("That is not a kind of export.")
    delivery, ids = Delivery(_recipe(given)), chosen.ids()
    if not ids:
        raise Refused("There are no photos to export.")
    if format == "copies":
        parts = delivering.zipped(library, ids, delivery)
        return attachment(parts, "application/zip", f"{stem}-copies.zip")
    table = delivering.csv_alone(library, ids, delivery)
    return attachment([table], TABLES["csv"][1], AGENCIES[delivery.recipe.agency].file_name)


def _write(request: LibraryRequest, chosen: Chosen) -> None:
    library, user, given = request.library, request.user, request.POST
    if "deliver" in given:
        delivering.request(library, user, chosen.ids(), given.get("to", ""), _recipe(given))
        return
    where, folder = given.get("where"), given.get("destination", "").strip()
    if where not in ("beside", "folder", "copies"):
        raise Refused("Choose where the keywords go.")
    if where != "beside" and not folder:
        raise Refused("Give the folder to write into.")
    exporting.request(
        library,
        user,
        chosen.listing.q if chosen.is_search else "",
        to="" if where == "beside" else folder,
        embed=where == "copies",
        predictions="predictions" in given,
        photo_ids=None if chosen.is_search else chosen.ids(),
    )
