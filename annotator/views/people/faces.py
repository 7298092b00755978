"""What can be done to faces, and a face's picture."""

from django.http import Http404, HttpResponse
from django.urls import reverse

from annotator.errors import Refused
from annotator.models import Change, Face, Library, Role
from annotator.queries.catalogue.vocabulary import vocabulary_of
from annotator.services.people import naming, portraits
from annotator.services.photos.pictures import Offline
from annotator.views.browse.grids import grid_page
from annotator.views.guards import LibraryRequest, done, library_view
from annotator.views.listing import Listing
from annotator.views.params import (
    face_at,
    faces_in,
    ids,
    photo_at,
    rectangle,
    whole_number,
    word_at,
)


def portrait_response(face: Face) -> HttpResponse:
    try:
        data = portraits.portrait(face)
    except Offline as error:
        raise Http404(str(error)) from error
    return HttpResponse(data, "image/jpeg", headers={"Cache-Control": "private, max-age=3600"})


@library_view(Role.VIEWER)
def portrait(request: LibraryRequest, library: Library, face_id: int) -> HttpResponse:
    return portrait_response(face_at(library, face_id))


@library_view(Role.EDITOR, ["POST"])
def change(request: LibraryRequest, library: Library) -> HttpResponse:
    outcome = _apply(request, library)
    # A group that has been named or ignored as a whole has no page to go back to.
    is_finished = request.POST.get("do") in ("name", "ignore") and not request.POST.get("face")
    to = reverse("people", args=[library.pk]) if is_finished and "group" in request.POST else None
    return done(request, outcome, to)


def _apply(request: LibraryRequest, library: Library) -> Change:
    """`do` names the change. It is to each `face`, or without any to the whole `group`."""
    user, fields = request.user, request.POST
    action, _, value = fields.get("do", "").partition(" ")
    if action == "draw":
        photo = photo_at(library, whole_number(fields.get("photo")))
        box = rectangle(fields.get("box", ""))
        return naming.draw(library, user, photo, box, fields.get("name", ""))
    if action == "accept":
        pairs = [value] if value else fields.getlist("offer")
        offered = [[whole_number(number) for number in pair.partition(":")[::2]] for pair in pairs]
        return naming.accept_offers(
            library, user, [(word_at(library, k).id, g) for k, g in offered]
        )
    if action == "decline":
        keyword_id, number = map(whole_number, value.partition(":")[::2])
        return naming.deny(
            library, user, faces_in(library, [], number), word_at(library, keyword_id).id
        )
    if action == "merge":
        others = faces_in(library, [], whole_number(value))
        return naming.merge(library, user, others, whole_number(fields.get("group")))

    chosen = ids(fields, "face") or (ids(fields, "shown") if action == "confirm" else [])
    needs_choice = action in ("split", "take-out", "deny") or "group" not in fields
    if needs_choice and not chosen:
        raise Refused("Select some faces first.")
    faces = faces_in(library, chosen, None if chosen else whole_number(fields["group"]))
    match action:
        case "name":
            return naming.name(library, user, faces, fields.get("name", ""))
        case "confirm":
            path = vocabulary_of(library).path(word_at(library, whole_number(value)).id)
            return naming.name(library, user, faces, path)
        case "deny":
            return naming.deny(library, user, faces, word_at(library, whole_number(value)).id)
        case "split" | "take-out":
            return naming.split(library, user, faces, together=action == "split")
        case "ignore" | "show":
            return naming.ignore(library, user, faces, action == "ignore")
    raise Refused("That is not something that can be done to faces.")


@library_view(Role.VIEWER)
def similar(request: LibraryRequest, library: Library, face_id: int) -> HttpResponse:
    listing = Listing.of(request.GET, face=face_id)
    return grid_page(request, "similar_faces", listing, {"face_id": face_id})
