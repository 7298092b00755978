"""The map of a list of photos, and what it and the place dialog load as they move."""

from dataclasses import asdict, replace

from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from annotator.errors import Refused
from annotator.metadata.places import MAX_NAME, place_name
from annotator.models import Library, Photo, Role
from annotator.models.photos import picture_version
from annotator.queries.catalogue.catalogue import catalogue_of
from annotator.queries.collections import FolderTree
from annotator.queries.map.areas import MAX_ZOOM, Area
from annotator.queries.map.clusters import clusters, extent
from annotator.queries.map.towns import towns_in, towns_starting
from annotator.queries.search.search import terms_of
from annotator.queries.search.syntax import BadQuery, Filter, joined
from annotator.services.photos.placing import checked_position, typed_position
from annotator.views.guards import LibraryRequest, library_view
from annotator.views.listing import Listing
from annotator.views.params import album_at, folder_at, whole_number


@library_view(Role.VIEWER)
def page(request: LibraryRequest, library: Library) -> HttpResponse:
    asked = Listing.of(request.GET)
    try:
        return render(request, "map/page.html", _page_context(request, library, asked))
    except BadQuery:
        # That page gives the hint, and keeps what was typed.
        return redirect(f"{reverse('search', args=[library.pk])}?{asked.params()}")


def _page_context(request: LibraryRequest, library: Library, asked: Listing) -> dict[str, object]:
    """The area of a search is outlined and not applied, so that another can be chosen."""
    terms = terms_of(catalogue_of(library), asked.q)
    areas = [term for term in terms if isinstance(term, Filter) and term.field == "area"]
    terms = [term for term in terms if term not in areas[-1:]]
    listing = replace(asked, q=joined(terms)) if areas else asked
    results = listing.results(library, request.user)
    count, everywhere = extent(results)
    within = _within(library, listing)
    return {
        "listing": listing,
        "list_url": asked.page_url(library.pk),
        "subject": " · ".join(filter(None, (*(one.value for one in within), listing.q))),
        "results": results,
        "unplaced": results.count - count,
        "unplaced_query": joined([*terms, *within, Filter("is", "unplaced")]),
        "start": {
            "revision": library.revision,
            "query": joined([*terms, *within]),
            "extent": everywhere,
            "chosen": Area.parse(areas[-1].value) if areas else None,
        },
    }


def _within(library: Library, listing: Listing) -> list[Filter]:
    """The album or folder as it would be typed, so that a search of an area can be saved."""
    found = []
    if listing.album:
        found.append(Filter("album", album_at(library, whole_number(listing.album)).name))
    if listing.folder:
        tree = FolderTree(library)
        if trail := tree.trail(folder_at(tree, listing.folder)):
            found.append(Filter("folder", "/".join(name for _, name in trail)))
    return found


def _view(request: LibraryRequest) -> tuple[Area, int]:
    zoom = whole_number(request.GET.get("zoom", "0"))
    if not 0 <= zoom <= MAX_ZOOM:
        raise Refused(f"The zoom runs from 0 to {MAX_ZOOM}.")
    return Area.parse(request.GET.get("area", "")), zoom


@library_view(Role.VIEWER)
def markers(request: LibraryRequest, library: Library) -> HttpResponse:
    found = clusters(Listing.of(request.GET).results(library, request.user), *_view(request))
    covers = Photo.objects.filter(pk__in=[one.cover_id for one in found])
    shown = {
        pk: {"place": place, "version": picture_version(fingerprint, turn)}
        for pk, place, fingerprint, turn in covers.values_list("id", "place", "fingerprint", "turn")
    }
    listed = [vars(one) | shown[one.cover_id] for one in found]
    return JsonResponse({"revision": library.revision, "clusters": listed})


@library_view(Role.VIEWER)
def labels(request: LibraryRequest, library: Library) -> HttpResponse:
    return JsonResponse({"towns": list(map(vars, towns_in(*_view(request))))})


@library_view(Role.VIEWER)
def towns(request: LibraryRequest, library: Library) -> HttpResponse:
    """Completes the name ?q=, or names the ?position=."""
    if position := typed_position(request.GET.get("position", "")):
        return JsonResponse({"name": place_name(*checked_position(position)), "position": position})
    options = [
        {"label": town.full_name, "value": town.full_name, "kind": "place", **asdict(town)}
        for town in towns_starting(request.GET.get("q", "")[:MAX_NAME])
    ]
    return JsonResponse({"options": options})
