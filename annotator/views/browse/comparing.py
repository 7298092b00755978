"""A few photos side by side."""

from django.http import HttpResponse
from django.shortcuts import render

from annotator.errors import Refused
from annotator.models import Library, Role
from annotator.queries import access
from annotator.queries.photos import files_of
from annotator.views.browse.viewer import full_size_url
from annotator.views.guards import LibraryRequest, library_view
from annotator.views.listing import Listing
from annotator.views.params import MAX_ID, whole_number

MOST_COMPARED = 4


@library_view(Role.VIEWER)
def compare(request: LibraryRequest, library: Library) -> HttpResponse:
    """?photos= has their ids, and the rest of the address says which list they are from."""
    asked = request.GET.get("photos", "").split(",")
    ids = list(dict.fromkeys(min(abs(whole_number(pk)), MAX_ID) for pk in asked if pk))
    if not 2 <= len(ids) <= MOST_COMPARED:
        raise Refused(f"Select from 2 to {MOST_COMPARED} photos to compare.")
    photos = sorted(
        access.photos_of(library).filter(pk__in=ids),
        key=lambda photo: (photo.taken_seconds, photo.taken_millisecond, photo.slot),
    )
    if not photos:
        raise Refused("These photos are no longer in the library.")
    files, listing = files_of(ids), Listing.of(request.GET)
    context = {
        "panes": [(photo, full_size_url(photo, files[photo.pk])) for photo in photos],
        "params": listing.params(),
        "list_url": listing.page_url(library.pk),
    }
    return render(request, "browse/compare.html", context)
