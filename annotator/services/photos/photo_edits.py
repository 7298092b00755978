"""Changes to photos themselves. Ids of other libraries' photos are ignored."""

from collections.abc import Iterable
from typing import Any

from django.contrib.auth.models import User

from annotator.errors import Refused
from annotator.models import Change, Library, Photo
from annotator.queries.bulk import chunks
from annotator.services.editing import Edit, editing, photos_phrase
from annotator.wording import storable

MAX_TEXT = {"title": 500, "caption": 5000, "label": 100}
EDITABLE = (*MAX_TEXT, "rating", "favourite")


def set_details(library: Library, user: User, photo_ids: Iterable[int], **values: Any) -> Change:
    """Set any of title, caption, label, rating (None, or -1 to 5) and favourite."""
    if not values or not set(values) <= set(EDITABLE):
        raise Refused(f"What can be set is {', '.join(EDITABLE)}.")
    if values.get("rating") not in (None, *range(-1, 6)):
        raise Refused("A rating runs from 0 to 5, or is -1 for rejected.")
    for name in MAX_TEXT.keys() & values.keys():
        values[name] = storable(values[name]).replace("\r\n", "\n").strip()
        if len(values[name]) > MAX_TEXT[name]:
            raise Refused(f"A {name} can have at most {MAX_TEXT[name]:,} characters.")
    with editing(library, user) as edit:
        photos = edit.own(photo_ids)
        assign(edit, dict.fromkeys(photos, values), by_person=True)
        return edit.record(f"Set the {' and '.join(values)} of {photos_phrase(len(photos))}")


def assign(edit: Edit, values: dict[int, dict[str, Any]], by_person: bool = False) -> None:
    """Set fields by photo id, so that it can be undone, in one UPDATE for each distinct result."""
    groups: dict[str, tuple[dict[str, Any], list[int]]] = {}
    for chunk in chunks(values):
        names = {name for pk in chunk for name in values[pk]}
        rows = Photo.objects.filter(pk__in=chunk).only(*names, "name", "edited", *MAX_TEXT)
        for photo in rows:
            new = dict(values[photo.pk])
            if by_person:
                new["edited"] = sorted({*photo.edited, *(set(new) & set(EDITABLE))})
            edit.remember("photos", [photo.pk, {name: getattr(photo, name) for name in new}])
            if new.keys() & {"title", "caption"}:
                vars(photo).update(new)
                new["searchable"] = photo.searchable_text()
            groups.setdefault(repr(new), (new, []))[1].append(photo.pk)
    for new, photo_ids in groups.values():
        edit.touch(photo_ids, **new)
