"""Albums."""

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from annotator.models import Library, Role
from annotator.queries.collections import albums_of
from annotator.queries.search.results import Order
from annotator.queries.selections import selected
from annotator.services.accounts.sharing import shared_albums
from annotator.services.photos import album_layout, albums
from annotator.views.browse.grids import grid_page
from annotator.views.guards import LibraryRequest, done, library_view
from annotator.views.listing import Listing
from annotator.views.params import album_at, whole_number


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
    listing = Listing(album=str(album_id), order=request.GET.get("order") or Order.ALBUM)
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


@library_view(Role.EDITOR, methods=["POST"])
def sort(request: LibraryRequest, library: Library, album_id: int) -> HttpResponse:
    order = request.POST.get("order", "")
    return done(request, album_layout.set_order(album_at(library, album_id), request.user, order))


@library_view(Role.EDITOR, methods=["POST"])
def move(request: LibraryRequest, library: Library, album_id: int) -> HttpResponse:
    """To the `side`, before or after, of the photo `beside` or else of all the others."""
    shown, form = album_at(library, album_id), request.POST
    ids, after = selected(library, form.get("photos", "")), form.get("side") == "after"
    beside = whole_number(form["beside"]) if form.get("beside") else None
    return done(request, album_layout.move(shown, request.user, ids, beside, after))
