"""The server's folders that a library keeps in sync. For server administrators only."""

import os
from pathlib import Path
from urllib.parse import quote, unquote_to_bytes

from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from annotator.errors import Refused
from annotator.imaging.formats import MEDIA_SUFFIXES
from annotator.models import Job, Library, Role
from annotator.models.paths import printable
from annotator.queries.access import require_server_administrator
from annotator.services.ingest import exclusions, scan_requests
from annotator.services.ingest import sources as syncing
from annotator.services.ingest.excluded_photos import left_out
from annotator.services.ingest.walking import list_folder
from annotator.services.photos import trash
from annotator.views.guards import LibraryRequest, done, library_view
from annotator.views.params import page_of

SUBFOLDERS = 200
SECONDS_TO_COUNT = 3


def _asked(fields: QueryDict) -> str:
    """A typed `path`, or the `at` of a link, which can name a folder that is not UTF-8."""
    return os.fsdecode(unquote_to_bytes(fields.get("at", ""))) or fields.get("path", "").strip()


def _link(path: str | Path) -> dict[str, str]:
    return {
        "at": quote(os.fsencode(path)),
        "name": printable(Path(path).name or "/"),
        "path": printable(str(path)),
    }


def _excludes(fields: QueryDict) -> list[str]:
    return fields.get("excludes", "").strip().splitlines()


@library_view(Role.ADMINISTRATOR)
def sources(request: LibraryRequest, library: Library) -> HttpResponse:
    require_server_administrator(request.user)
    scans = library.jobs.filter(kind=Job.Kind.SCAN, state=Job.State.OPEN)
    scanning = {job.arguments.get("source"): job for job in scans}
    rows = [(source, scanning.get(source.pk)) for source in library.sources.order_by("id")]
    if "live" in request.GET:
        return render(request, "curate/sources_live.html", {"sources": rows})
    remaining = [(source, count) for source, _ in rows if (count := len(left_out(source)))]
    return render(request, "curate/sources.html", {"sources": rows, "remaining": remaining})


@library_view(Role.ADMINISTRATOR)
def choose_source(request: LibraryRequest, library: Library) -> HttpResponse:
    require_server_administrator(request.user)
    latest = library.sources.filter(online=True).order_by("id").last()
    asked = _asked(request.GET) or str(Path(latest.path).parent if latest else Path.home())
    try:
        path = syncing.resolve(asked)
    except Refused as error:
        context = {"here": {"path": printable(asked)}, "error": str(error)}
        return render(request, "curate/choose_source.html", context)
    listing, folders = list_folder(path)
    page = page_of(request, sorted(folders, key=lambda entry: entry.name.lower()), SUBFOLDERS)
    pictures = sum(Path(name).suffix.lower() in MEDIA_SUFFIXES for name in listing.files)
    return render(
        request,
        "curate/choose_source.html",
        {
            "here": _link(path),
            "above": [_link(parent) for parent in reversed(Path(path).parents)],
            "folders": [_link(entry.path) for entry in page],
            "page": page,
            "pictures": pictures,
        },
    )


@library_view(Role.ADMINISTRATOR, ["GET", "POST"])
def add_source(request: LibraryRequest, library: Library) -> HttpResponse:
    require_server_administrator(request.user)
    if request.method == "POST":
        return _add(request, library)
    path = syncing.resolve(_asked(request.GET))
    context: dict[str, object] = {"here": _link(path)}
    try:
        typed = _excludes(request.GET)
        context["estimate"] = syncing.estimate(library, path, typed, SECONDS_TO_COUNT)
        context["notice"] = exclusions.idle_notice(exclusions.understood(typed, path), path)
    except Refused as error:
        context["notice"] = str(error)
    return render(request, "curate/add_source.html", context)


def _add(request: LibraryRequest, library: Library) -> HttpResponse:
    path, typed = syncing.resolve(_asked(request.POST)), _excludes(request.POST)
    known = set(library.sources.all())
    source = syncing.add(library, path, typed)
    scan_requests.request(source)
    if source in known:
        outcome = f"{source} is kept in sync already, with all below it."
    else:
        outcome = f"Added {source}. Its photos appear as they are read."
    notice = exclusions.idle_notice(exclusions.understood(typed, path), path)
    return done(request, f"{outcome} {notice}".strip(), reverse("sources", args=[library.pk]))


@library_view(Role.ADMINISTRATOR, ["POST"])
def change_source(request: LibraryRequest, library: Library, source_id: int) -> HttpResponse:
    require_server_administrator(request.user)
    source = get_object_or_404(library.sources, pk=source_id)
    match request.POST.get("action"):
        case "rescan":
            scan_requests.request(source)
            return done(request, f"Scanning {source}.")
        case "exclude":
            syncing.set_excludes(source, _excludes(request.POST))
            notice = exclusions.idle_notice(source.excludes, source.path)
            return done(request, f"Saved. {notice}".strip())
        case "trash":
            return done(request, trash.discard(library, request.user, left_out(source)))
        case "remove":
            syncing.remove(source)
            return done(request, f"{source} is no longer kept in sync. Its photos stay.")
    raise Refused("A folder can be rescanned, given exclusions or removed.")
