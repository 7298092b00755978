"""Groups of near-copies to choose from, and photos with identical files."""

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render

from annotator.models import Library, Role
from annotator.queries.duplicates import copies_in, open_groups, repeated_files
from annotator.queries.near_hashes import has_uncompared
from annotator.queries.photos import details_of
from annotator.queries.selections import selected
from annotator.services.photos import duplicates
from annotator.views.guards import LibraryRequest, done, library_view
from annotator.views.params import whole_number

PER_PAGE = 20


@library_view(Role.EDITOR)
def near_copies(request: LibraryRequest, library: Library) -> HttpResponse:
    page = Paginator(open_groups(library), PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "page": page,
        "groups": copies_in(library, list(page)),
        "comparing": has_uncompared(library),
    }
    return render(request, "browse/duplicates.html", context)


@library_view(Role.EDITOR)
def identical(request: LibraryRequest, library: Library) -> HttpResponse:
    page = Paginator(repeated_files(library), PER_PAGE).get_page(request.GET.get("page"))
    photos = list(library.photos.filter(pk__in=list(page)).order_by("-id"))
    context = {"page": page, "photos": details_of(library, photos)}
    return render(request, "browse/identical.html", context)


@library_view(Role.EDITOR, methods=["POST"])
def settle(request: LibraryRequest, library: Library) -> HttpResponse:
    """Keeps the photo that `keep` names, or else all."""
    ids = selected(library, request.POST.get("photos", ""))
    if kept := request.POST.get("keep"):
        return done(request, duplicates.keep_one(library, request.user, whole_number(kept), ids))
    return done(request, duplicates.keep_all(library, request.user, ids))
