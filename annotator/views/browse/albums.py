"""Albums."""

from dataclasses import replace

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from annotator.models import Library, Role
from annotator.queries.collections import albums_of
from annotator.services.accounts.sharing import shared_albums
from annotator.services.photos import albums
from annotator.views.browse.grids import grid_page
from annotator.views.browse.lists import sorted_as_asked
from annotator.views.guards import LibraryRequest, done, library_view
from annotator.views.params import album_at


@library_view(Role.VIEWER)
def index(request: LibraryRequest, library: Library) -> HttpResponse:
    context = {
        "albums": albums_of(library),
        "shared": shared_albums(library),
        "searches": library.saved_searches.all(),
    }
    return render(request, "browse/albums.html", context)


@library_view(Role.VIEWER)
def album(request: LibraryRequest, library: Library, album_id: int) -> HttpResponse:
    shown = album_at(library, album_id)
    listing = replace(sorted_as_asked(request), album=str(album_id))
    context = {"album": shown, "is_shared": shown.pk in shared_albums(library)}
    return grid_page(request, "album", listing, context)


@library_view(Role.EDITOR, methods=["POST"])
def create(request: LibraryRequest, library: Library) -> HttpResponse:
    made = albums.create_new(library, request.POST.get("name", ""))
    return redirect("album", library.pk, made.pk)


@library_view(Role.EDITOR, methods=["POST"])
def rename(request: LibraryRequest, library: Library, album_id: int) -> HttpResponse:
    albums.rename(album_at(library, album_id), request.POST.get("name", ""))
    return redirect("album", library.pk, album_id)


@library_view(Role.EDITOR, methods=["POST"])
def delete(request: LibraryRequest, library: Library, album_id: int) -> HttpResponse:
    change = albums.delete(album_at(library, album_id), request.user)
    return done(request, change, reverse("albums", args=[library.pk]))
