"""What selected photos share, in the dialogs that edit it."""

from dataclasses import dataclass
from typing import Any

from django.http import HttpResponse, QueryDict
from django.shortcuts import render

from annotator.models import Library, Role
from annotator.models.photo_fields import FIELDS, REJECTED
from annotator.queries.catalogue.vocabulary import vocabulary_of
from annotator.queries.selections import Shared, given_keywords, shared_by
from annotator.views.guards import LibraryRequest, library_view
from annotator.views.params import selected_photos, whole_number

MOST_KEYWORDS_OFFERED = 200
LABELS = {
    **{name: name.capitalize() for name in ("title", "caption", "creator", "copyright")},
    **{name: name.capitalize() for name in ("identifier", "label", "rating")},
    "picked": "Pick",
    "favourite": "Favourite",
}
YES_OR_NO = {"": "No", "1": "Yes"}
RATINGS = {"": "None", **{str(n): "★" * n for n in range(1, 6)}, str(REJECTED): "Rejected"}


@dataclass(frozen=True)
class Field:
    name: str
    label: str
    is_mixed: bool
    value: str
    max_length: int
    # For one that is not text.
    options: dict[str, str] | None


def _field(name: str, shared: Shared) -> Field:
    is_mixed, length = name in shared.mixed, FIELDS[name].max_length
    value = "" if is_mixed else getattr(shared.photo, name) or ""
    if length:
        return Field(name, LABELS[name], is_mixed, value, length, None)
    options = RATINGS if FIELDS[name].allowed else YES_OR_NO
    return Field(name, LABELS[name], is_mixed, value and str(int(value)), 0, options)


def values_in(form: QueryDict) -> dict[str, Any]:
    """Of the fields that the form sent, which are those that were changed."""

    def value(name: str) -> Any:
        text = form.get(name, "")
        if FIELDS[name].allowed:
            return whole_number(text) if text else None
        return text if FIELDS[name].max_length else bool(text)

    return {name: value(name) for name in LABELS if name in form}


@library_view(Role.EDITOR, methods=["POST"])
def details(request: LibraryRequest, library: Library) -> HttpResponse:
    shared = shared_by(library, selected_photos(library, request.POST))
    context = {"shared": shared, "fields": [_field(name, shared) for name in LABELS]}
    return render(request, "browse/selection_details.html", context)


@library_view(Role.EDITOR, methods=["POST"])
def keywords(request: LibraryRequest, library: Library) -> HttpResponse:
    ids = selected_photos(library, request.POST)
    given = given_keywords(library, ids)
    words = vocabulary_of(library).words
    offered = [(words[pk], path, count) for pk, path, count in given[:MOST_KEYWORDS_OFFERED]]
    on_all = [one for one in offered if one[2] == len(ids)]
    context = {
        "count": len(ids),
        "groups": [
            ("On this photo" if len(ids) == 1 else f"On all {len(ids):,}", on_all),
            ("On some", offered[len(on_all) :]),
        ],
        "has_any": bool(given),
        "left_out": len(given) - len(offered),
    }
    return render(request, "browse/keyword_choices.html", context)
