"""What a request names or carries. Pages and the API both read it here, so that they agree."""

from typing import Any

from django.core.paginator import Page, Paginator
from django.http import Http404, HttpRequest, QueryDict
from django.shortcuts import get_object_or_404

from annotator.errors import Refused
from annotator.imaging.rectangles import Box
from annotator.models import Album, Face, Library, ModelVersion, Photo
from annotator.queries import access
from annotator.queries.catalogue.vocabulary import Word, vocabulary_of
from annotator.queries.collections import FolderTree, Levels
from annotator.queries.people.listing import members
from annotator.queries.people.roster import roster_of
from annotator.queries.selections import selected

# What JSON can carry exactly.
MAX_ID = 2**53
# Of ids that are listed one by one, and of photos that a query or runs of ids select.
MAX_IDS, MAX_SELECTED = 10_000, 1_000_000


def whole_number(text: str | None) -> int:
    try:
        return int(text or "")
    except ValueError:
        raise Http404("That is not a number.") from None


def ids(fields: QueryDict, name: str) -> list[int]:
    values = fields.getlist(name)
    if len(values) > MAX_IDS:
        raise Refused(f"Choose at most {MAX_IDS:,} photos.")
    if not all(value.isdecimal() and len(value) < 19 for value in values):
        raise Refused(f"{name} must be a whole number.")
    return list(dict.fromkeys(map(int, values)))


def check_selected(count: int) -> None:
    if count > MAX_SELECTED:
        raise Refused(f"That selects {count:,} photos; the limit is {MAX_SELECTED:,}.")


def selected_photos(library: Library, fields: QueryDict) -> list[int]:
    """The ids in a page's selection."""
    photo_ids = selected(library, fields.get("photos", ""))
    check_selected(len(photo_ids))
    return photo_ids


def rectangle(text: str) -> Box | None:
    if not text:
        return None
    try:
        left, top, right, bottom = map(float, text.split(","))
    except ValueError:
        raise Refused("A rectangle is four numbers, such as 0.1,0.2,0.6,0.9.") from None
    return left, top, right, bottom


def photo_at(library: Library, photo_id: int) -> Photo:
    return get_object_or_404(access.photos_of(library), pk=photo_id)


def album_at(library: Library, album_id: int) -> Album:
    return get_object_or_404(library.albums, pk=album_id)


def face_at(library: Library, face_id: int) -> Face:
    face = get_object_or_404(library.faces.defer("embedding"), pk=face_id)
    face.photo = photo_at(library, face.photo_id)
    return face


def faces_in(library: Library, face_ids: list[int], group: int | None) -> list[int]:
    """The faces that are listed, or else those of a group that still need a name."""
    if face_ids or group is None:
        return face_ids
    roster = roster_of(library)
    found: list[int] = roster.faces["id"][members(roster, group)].tolist()
    return found


def folder_at(tree: FolderTree, key: str) -> Levels:
    folder = tree.find(key)
    if folder is None:
        raise Http404("There is no such folder.")
    return folder


def word_at(library: Library, keyword_id: int) -> Word:
    """The id of a keyword that was merged leads to the one that it became."""
    word = vocabulary_of(library).current(keyword_id)
    if word is None:
        raise Http404("There is no such keyword.")
    return word


def word_to_arrange(library: Library, keyword_id: int) -> Word:
    """Deleting or renaming a keyword that was merged meanwhile must not hit the other one."""
    word = word_at(library, keyword_id)
    if word.id != keyword_id:
        raise Refused(f'That keyword has been merged into "{word.name}".')
    return word


def word_named(library: Library, name: str) -> Word:
    vocabulary = vocabulary_of(library)
    words = vocabulary.named(name)
    at_top = [word for word in words if word.parent_id is None]
    if not words:
        raise Refused(f'There is no keyword "{name.strip()}".')
    if len(words) > 1 and not at_top:
        paths = " and ".join(vocabulary.path(word.id) for word in words)
        raise Refused(f'"{name.strip()}" could mean {paths}. Type the whole path.')
    return (at_top or words)[0]


def version_at(library: Library, number: int) -> ModelVersion:
    version = library.versions.filter(number=number).first()
    if version is None:
        raise Http404("There is no such version.")
    return version


def page_of(request: HttpRequest, items: Any, size: int) -> "Page[Any]":
    return Paginator(items, size).get_page(request.GET.get("page"))
