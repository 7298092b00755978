"""The server's folders that a library keeps in sync. For server administrators only."""

import os
from pathlib import Path
from urllib.parse import quote, unquote_to_bytes

from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from annotator.errors import Refused
from annotator.imaging.formats import PICTURE_SUFFIXES
from annotator.models import Job, Library, Role
from annotator.models.paths import printable
from annotator.queries.access import require_server_administrator
from annotator.services.ingest import sources as syncing
from annotator.services.ingest.walking import list_folder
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
    return fields.get("excludes", "").splitlines()


@library_view(Role.ADMINISTRATOR)
def sources(request: LibraryRequest, library: Library) -> HttpResponse:
    require_server_administrator(request.user)
    scans = library.jobs.filter(kind=Job.Kind.SCAN, state=Job.State.OPEN)
    scanning = {job.arguments.get("source"): job for job in scans}
    rows = [(source, scanning.get(source.pk)) for source in library.sources.order_by("id")]
    template = "curate/sources_live.html" if "live" in request.GET else "curate/sources.html"
    return render(request, template, {"sources": rows})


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
    pictures = sum(Path(name).suffix.lower() in PICTURE_SUFFIXES for name in listing.files)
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
        source = syncing.add(library, _asked(request.POST), _excludes(request.POST))
        syncing.request_scan(source)
        outcome = f"Added {source}. Its photos appear as they are read."
        return done(request, outcome, reverse("sources", args=[library.pk]))
    path = syncing.resolve(_asked(request.GET))
    estimate = syncing.estimate(library, path, _excludes(request.GET), SECONDS_TO_COUNT)
    return render(request, "curate/add_source.html", {"here": _link(path), "estimate": estimate})


@library_view(Role.ADMINISTRATOR, ["POST"])
def change_source(request: LibraryRequest, library: Library, source_id: int) -> HttpResponse:
    require_server_administrator(request.user)
    source = get_object_or_404(library.sources, pk=source_id)
    match request.POST.get("action"):
        case "rescan":
            syncing.request_scan(source)
            return done(request, f"Scanning {source}.")
        case "exclude":
            syncing.set_excludes(source, _excludes(request.POST))
            return done(request, "Saved. Photos that were imported already stay in the library.")
        case "remove":
            syncing.remove(source)
            return done(request, f"{source} is no longer kept in sync. Its photos stay.")
    raise Refused("A folder can be rescanned, given exclusions or removed.")
