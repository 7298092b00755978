"""What can be done to selected photos, be it one in the viewer or all results of a search."""

from django.http import HttpResponse, JsonResponse, StreamingHttpResponse
from django.shortcuts import render

from annotator.errors import Refused
from annotator.models import Change, Library, Role
from annotator.models.photo_fields import EDITABLE, FIELDS
from annotator.queries.collections import albums_of
from annotator.queries.search.completion import split_keywords
from annotator.services.accounts.sharing import shared_albums
from annotator.services.keywords import accepting, copying, tagging
from annotator.services.photos import (
    album_layout,
    albums,
    downloads,
    flagging,
    photo_edits,
    placing,
    redating,
    trash,
)
from annotator.views.attachments import attachment
from annotator.views.browse.selection_details import values_in
from annotator.views.guards import LibraryRequest, done, drawn_at, library_view
from annotator.views.params import album_at, photo_at, selected_photos, whole_number, word_at

TEXT_FIELDS = [name for name in EDITABLE if FIELDS[name].max_length]


@library_view(Role.EDITOR, methods=["POST"])
def change(request: LibraryRequest, library: Library) -> HttpResponse:
    try:
        made = _apply(request, library, selected_photos(library, request.POST))
        return done(request, made, revision=library.revision)
    except photo_edits.EditedMeanwhile as error:
        return JsonResponse({"message": str(error), "current": error.value}, status=409)


def _apply(request: LibraryRequest, library: Library, ids: list[int]) -> Change:
    """`do` names the change, and `value` is what it needs.

    `seen` is the text that the page showed, and `since` the revision that it was drawn at.
    """
    user, action, value = request.user, request.POST.get("do"), request.POST.get("value", "")
    match action:
        case "tag":
            return tagging.tag(library, user, ids, split_keywords(value))
        case "untag":
            return tagging.untag(library, user, ids, word_at(library, whole_number(value)).id)
        case "accept":
            return accepting.accept(library, user, ids, list(map(whole_number, value.split())))
        case "confirm" | "reject":
            word = word_at(library, whole_number(value))
            yes, no = (ids, []) if action == "confirm" else ([], ids)
            return tagging.answer(library, user, word.id, yes, no, drawn_at(request))
        case "give-to-all":
            return copying.give_to_all(library, user, ids, word_at(library, whole_number(value)).id)
        case "copy-keywords":
            return copying.copy_keywords(library, user, photo_at(library, whole_number(value)), ids)
        case "details":
            return photo_edits.set_details(library, user, ids, **values_in(request.POST))
        case "flag":
            return flagging.set_flag(library, user, ids, value)
        case str() if action in TEXT_FIELDS:
            seen = request.POST.get("seen")
            expected: dict[str, str] = {} if seen is None else {action: seen}
            return photo_edits.set_details(library, user, ids, expected, **{action: value})
        case "rate":
            rating = whole_number(value) if value else None
            return photo_edits.set_details(library, user, ids, rating=rating)
        case "favourite":
            return photo_edits.set_details(library, user, ids, favourite=bool(value))
        case "hide":
            return photo_edits.set_details(library, user, ids, hidden=bool(value))
        case "turn":
            return photo_edits.turn(library, user, ids, value)
        case "set-date":
            return redating.set_date(library, user, ids, value)
        case "shift-date":
            return redating.shift(library, user, ids, value)
        case "set-zone" | "convert-zone":
            return redating.set_zone(library, user, ids, value, convert=action == "convert-zone")
        case "set-place":
            position = placing.typed_position(request.POST.get("position", ""))
            return placing.set_place(library, user, ids, value, position)
        case "remove-place":
            return placing.remove_place(library, user, ids)
        case "add-to-album":
            return albums.add(album_at(library, whole_number(value)), user, ids)
        case "add-to-new-album":
            return albums.create_with(library, user, value, ids)
        case "remove-from-album":
            album = album_at(library, whole_number(value))
            return albums.remove(album, user, ids)
        case "album-cover":
            if len(ids) > 1:
                raise Refused("Select just one photo for the cover.")
            return album_layout.set_cover(album_at(library, whole_number(value)), user, ids[0])
        case "trash":
            return trash.discard(library, user, ids)
        case "restore":
            return trash.restore(library, user, ids)
    raise Refused("That is not something that can be done to photos.")


@library_view(Role.EDITOR, methods=["POST"])
def album_choices(request: LibraryRequest, library: Library) -> HttpResponse:
    context = {"albums": albums_of(library), "shared": shared_albums(library)}
    return render(request, "browse/album_choices.html", context)


@library_view(Role.VIEWER, methods=["POST"])
def download(request: LibraryRequest, library: Library) -> StreamingHttpResponse:
    ids = selected_photos(library, request.POST)
    return attachment(downloads.zipped(ids), "application/zip", f"Photos ({len(ids)}).zip")
