"""One photo, full screen, with all that is known of it."""

from contextlib import suppress

from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.cache import patch_vary_headers

from annotator.errors import Refused
from annotator.imaging.renditions import PREVIEW_EDGE
from annotator.models import File, Library, Photo, Role
from annotator.models.photo_fields import FIELDS
from annotator.models.photos import PICTURE_COLUMNS, picture_version
from annotator.queries.people.face_models import is_switched_on
from annotator.queries.photos import details_of
from annotator.queries.search.similar import By, like_photo
from annotator.queries.search.syntax import quote
from annotator.queries.tagger import encoder
from annotator.queries.work.pending import outstanding
from annotator.services.photos.playing import playable
from annotator.views.guards import LibraryRequest, from_script, library_view
from annotator.views.listing import Listing
from annotator.views.params import photo_at

SIMILAR_SHOWN = 6
NEIGHBOUR_COLUMNS = (*PICTURE_COLUMNS, "width", "height", "name", "rating", "picked", "label")
CREDITS = {
    "creator": "Add a name",
    "copyright": "Add a notice",
    "identifier": "Shelf mark or number",
}


@library_view(Role.VIEWER)
def photo(request: LibraryRequest, library: Library, photo_id: int) -> HttpResponse:
    shown = photo_at(library, photo_id)
    listing = Listing.of(request.GET)
    before = after = moment = None
    # The photo is still worth showing when the list it was opened from has gone.
    with suppress(Refused, Http404):
        results = listing.around(shown, library, request.user)
        before, after = results.neighbours(shown)
        moment = results.moment_in(shown) if shown.is_video else None
    neighbours = Photo.objects.only(*NEIGHBOUR_COLUMNS).in_bulk([before or 0, after or 0])
    [details] = details_of(library, [shown])
    path = details.vocabulary.path
    context = {
        "photo": shown,
        "details": details,
        "keywords": [(said.word, quote(path(said.word.id))) for said in details.keywords],
        "albums": library.albums.filter(entries__photo=shown),
        "previous": neighbours.get(before),
        "next": neighbours.get(after),
        "params": listing.params(),
        "list_url": listing.page_url(library.pk),
        "trashed": shown.state == Photo.State.TRASHED,
        "work": outstanding(shown),
        "full_size": full_size_url(shown, details.files),
        "finds_faces": is_switched_on(library),
        "playable": playable(shown),
        "moment": moment,
        "credits": [
            (name, getattr(shown, name), hint, FIELDS[name].max_length)
            for name, hint in CREDITS.items()
        ],
        "by_creator": f"creator:{quote(shown.creator)}",
    }
    template = "browse/photo_view.html" if from_script(request) else "browse/photo.html"
    response = render(request, template, context)
    patch_vary_headers(response, ["X-Requested-With"])
    return response


def full_size_url(photo: Photo, files: list[File]) -> str | None:
    """What zooming fetches, if the photo has more pixels than its preview."""
    if photo.offline or photo.is_video or max(photo.width, photo.height) <= PREVIEW_EDGE:
        return None
    address = [photo.library_id, photo.pk]
    if files and files[0].format == "jpeg" and not photo.damaged and photo.turn == 1:
        return reverse("original", args=address)
    version = picture_version(photo.fingerprint, photo.turn)
    return f"{reverse('full_size', args=address)}?v={version}"


@library_view(Role.VIEWER)
def nearest(request: LibraryRequest, library: Library, photo_id: int) -> HttpResponse:
    """A few similar photos for the viewer's panel."""
    shown = photo_at(library, photo_id)
    by = By.MEANING if encoder.is_ready() and outstanding(shown).is_analysed else By.LOOK
    try:
        hits = like_photo(library, shown, by, limit=SIMILAR_SHOWN).page().hits
    except Refused as error:
        return render(request, "browse/nearest.html", {"problem": error})
    params = Listing(like=str(shown.pk), by=by).params()
    return render(request, "browse/nearest.html", {"hits": hits, "params": params})
