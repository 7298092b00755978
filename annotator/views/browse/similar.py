"""Similar photos, by meaning and by look, from a photo, an uploaded picture or part of either."""

from dataclasses import replace
from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render

from annotator.errors import Refused
from annotator.models import Library, Role
from annotator.queries.search.similar import By
from annotator.services.photos import query_pictures
from annotator.views.browse.grids import grid_page
from annotator.views.guards import LibraryRequest, library_view
from annotator.views.listing import Listing
from annotator.views.params import photo_at

SHOWN = 24


@library_view(Role.VIEWER)
def to_photo(request: LibraryRequest, library: Library, photo_id: int) -> HttpResponse:
    listing = replace(Listing.of(request.GET), like=str(photo_id), picture="")
    return _page(request, listing, {"photo": photo_at(library, photo_id)})


@library_view(Role.VIEWER, methods=["GET", "POST"])
def to_picture(request: LibraryRequest, library: Library) -> HttpResponse:
    if request.method == "POST":
        upload = request.FILES.get("picture")
        if upload is None:
            raise Refused("Choose a picture to search by.")
        token = query_pictures.hold(request.user, upload)
        return redirect(Listing(picture=token).page_url(library.pk))
    listing = replace(Listing.of(request.GET), like="")
    try:
        query_pictures.held(request.user, listing.picture)
    except Refused as error:
        return render(request, "browse/similar_start.html", {"problem": listing.picture and error})
    return _page(request, listing, {})


@library_view(Role.VIEWER)
def picture(request: LibraryRequest, library: Library, token: str) -> HttpResponse:
    try:
        data = query_pictures.held(request.user, token)
    except Refused as error:
        raise Http404(str(error)) from error
    return HttpResponse(data, "image/jpeg", headers={"Cache-Control": "private, max-age=3600"})


def _page(request: LibraryRequest, listing: Listing, context: dict[str, Any]) -> HttpResponse:
    library_id = request.library.pk
    if listing.by:
        both = replace(listing, by="").page_url(library_id)
        return grid_page(request, "similar_all", listing, {**context, "both_url": both})
    sides = []
    for by in (By.MEANING, By.LOOK):
        one = replace(listing, by=by)
        side: dict[str, Any] = {"by": by, "params": one.params(), "url": one.page_url(library_id)}
        try:
            side["hits"] = one.results(request.library, request.user).page(limit=SHOWN).hits
        except Refused as error:
            side["problem"] = error
        sides.append(side)
    whole = replace(listing, box="").page_url(library_id)
    context |= {"listing": listing, "sides": sides, "whole_url": whole}
    return render(request, "browse/similar.html", context)
