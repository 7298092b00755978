"""Changes to photos themselves. Ids of other libraries' photos are ignored."""

from collections.abc import Iterable
from typing import Any

from django.contrib.auth.models import User

from annotator.errors import Refused
from annotator.models import Change, Library, Photo
from annotator.models.photo_fields import EDITABLE, FIELDS, FREE_TEXT, PhotoField
from annotator.queries.bulk import chunks
from annotator.services.editing import Edit, editing, photos_phrase
from annotator.wording import storable


def set_details(library: Library, user: User, photo_ids: Iterable[int], **values: Any) -> Change:
    """Set any of the editable fields."""
    if not values or not set(values) <= set(EDITABLE):
        raise Refused(f"What can be set is {', '.join(EDITABLE)}.")
    values = {name: _checked(FIELDS[name], value) for name, value in values.items()}
    with editing(library, user) as edit:
        photos = edit.own(photo_ids)
        assign(edit, dict.fromkeys(photos, values), by_person=True)
        return edit.record(f"Set the {' and '.join(values)} of {photos_phrase(len(photos))}")


def _checked(field: PhotoField, value: Any) -> Any:
    if field.allowed and value is not None and value not in field.allowed:
        raise Refused(f"A {field.name} runs from {field.allowed[0]} to {field.allowed[-1]}.")
    if field.max_length:
        value = storable(value).replace("\r\n", "\n").strip()
        if len(value) > field.max_length:
            raise Refused(f"A {field.name} can have at most {field.max_length:,} characters.")
    return value


def assign(edit: Edit, values: dict[int, dict[str, Any]], by_person: bool = False) -> None:
    """Set fields by photo id, so that it can be undone, in one UPDATE for each distinct result."""
    groups: dict[str, tuple[dict[str, Any], list[int]]] = {}
    for chunk in chunks(values):
        names = {name for pk in chunk for name in values[pk]}
        rows = Photo.objects.filter(pk__in=chunk).only(*names, "edited", *FREE_TEXT)
        for photo in rows:
            new = dict(values[photo.pk])
            if by_person:
                new["edited"] = sorted({*photo.edited, *(set(new) & set(EDITABLE))})
            edit.remember("photos", [photo.pk, {name: getattr(photo, name) for name in new}])
            if new.keys() & set(FREE_TEXT):
                vars(photo).update(new)
                new["searchable"] = photo.searchable_text()
            groups.setdefault(repr(new), (new, []))[1].append(photo.pk)
    for new, photo_ids in groups.values():
        edit.touch(photo_ids, **new)
