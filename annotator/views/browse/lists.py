"""The timeline, and the other fixed lists of photos."""

from dataclasses import replace

from django.http import HttpResponse

from annotator.errors import Refused
from annotator.models import Library, Role
from annotator.queries.collections import FolderTree
from annotator.services.editing import photos_phrase
from annotator.services.photos import trash
from annotator.views.browse.grids import grid_page
from annotator.views.browse.shell import LAST_LIBRARY
from annotator.views.guards import LibraryRequest, done, drawn_at, library_view
from annotator.views.listing import FAVOURITES, HIDDEN, TRASH, Listing
from annotator.views.params import folder_at

RATINGS = {
    "1..": "All rated",
    **{str(stars): f"{stars} ★" for stars in range(5, 0, -1)},
    "0": "Unrated",
}
YEAR = 365 * 86_400


def sorted_as_asked(request: LibraryRequest) -> Listing:
    return Listing(order=request.GET.get("order", ""))


@library_view(Role.VIEWER)
def timeline(request: LibraryRequest, library: Library) -> HttpResponse:
    response = grid_page(request, "timeline", sorted_as_asked(request))
    response.set_cookie(LAST_LIBRARY, str(library.pk), YEAR, httponly=True, samesite="Lax")
    return response


@library_view(Role.VIEWER)
def favourites(request: LibraryRequest, library: Library) -> HttpResponse:
    return grid_page(request, "favourites", replace(sorted_as_asked(request), q=FAVOURITES))


@library_view(Role.VIEWER)
def ratings(request: LibraryRequest, library: Library) -> HttpResponse:
    stars = request.GET.get("stars", "")
    stars = stars if stars in RATINGS else "1.."
    listing = replace(sorted_as_asked(request), q=f"rating:{stars}")
    return grid_page(request, "ratings", listing, {"ratings": RATINGS, "stars": stars})


@library_view(Role.VIEWER)
def folders(request: LibraryRequest, library: Library) -> HttpResponse:
    tree = FolderTree(library)
    listing = replace(sorted_as_asked(request), folder=request.GET.get("folder") or FolderTree.TOP)
    folder = folder_at(tree, listing.folder)
    context = {"trail": tree.trail(folder), "children": tree.children(folder)}
    return grid_page(request, "folders", listing, context)


@library_view(Role.EDITOR)
def hidden(request: LibraryRequest, library: Library) -> HttpResponse:
    return grid_page(request, "hidden", replace(sorted_as_asked(request), q=HIDDEN))


@library_view(Role.EDITOR)
def trashed(request: LibraryRequest, library: Library) -> HttpResponse:
    listing = replace(sorted_as_asked(request), q=TRASH)
    return grid_page(request, "trash", listing, {"contents": trash.contents(library)})


@library_view(Role.ADMINISTRATOR, methods=["POST"])
def empty_trash(request: LibraryRequest, library: Library) -> HttpResponse:
    seen = drawn_at(request)
    if seen is None:
        raise Refused("Reload the trash, to see what it holds before you empty it.")
    removed, staying = trash.empty(library, seen), trash.contents(library).count
    told = f"Removed {photos_phrase(removed)} for good" if removed else "Nothing was removed"
    if staying:
        told += f". Kept {photos_phrase(staying)} trashed or changed since you looked"
    return done(request, told)
