"""Taking keywords away: as a download, or as files that the server writes."""

from django.http import HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.utils.http import content_disposition_header, urlencode
from django.utils.text import slugify

from annotator.errors import Refused
from annotator.models import Job, Library, Role
from annotator.queries.access import require_server_administrator
from annotator.queries.search.search import search
from annotator.services.export import exporting
from annotator.views.guards import LibraryRequest, done, library_view

DOWNLOADS = {
    "csv": (exporting.csv_lines, "text/csv; charset=utf-8", "csv"),
    "json": (exporting.json_lines, "application/x-ndjson", "jsonl"),
}
RECENT = 3


@library_view(Role.VIEWER, ["GET", "POST"])
def export(request: LibraryRequest, library: Library) -> HttpResponseBase:
    query, error = (request.POST or request.GET).get("q", ""), ""
    if request.method == "POST":
        require_server_administrator(request.user)
        try:
            return _write(request, library, query)
        except Refused as refusal:
            error = str(refusal)
    if download := DOWNLOADS.get(request.GET.get("format", "")):
        lines, media_type, suffix = download
        name = f"{slugify(library.name, allow_unicode=True) or 'photos'}.{suffix}"
        headers = {"Content-Disposition": content_disposition_header(True, name)}
        photos = exporting.matching(library, query)
        return StreamingHttpResponse(lines(photos), content_type=media_type, headers=headers)

    exports = library.jobs.filter(kind=Job.Kind.EXPORT)
    jobs = exports[:RECENT] if request.user.is_superuser else []
    if "live" in request.GET:
        return render(request, "curate/export_live.html", {"jobs": jobs})
    count, hint = 0, ""
    try:
        count = search(library, query, complete=True, with_hidden=not query.strip()).count
    except Refused as refusal:
        hint = str(refusal)
    context = {"query": query, "count": count, "hint": hint, "error": error, "jobs": jobs}
    return render(request, "curate/export.html", context, status=400 if error else 200)


def _write(request: LibraryRequest, library: Library, query: str) -> HttpResponse:
    where, folder = request.POST.get("where"), request.POST.get("folder", "").strip()
    if where not in ("beside", "folder", "copies"):
        raise Refused("Choose where the keywords go.")
    if where != "beside" and not folder:
        raise Refused("Give the folder to write into.")
    exporting.request(
        library,
        request.user,
        query,
        to="" if where == "beside" else folder,
        embed=where == "copies",
        predictions="predictions" in request.POST,
    )
    return done(request, "The export has been queued.", f"{request.path}?{urlencode({'q': query})}")
