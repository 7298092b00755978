"""Changes to photos themselves. Ids of other libraries' photos are ignored."""

import json
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from django.contrib.auth.models import User

from annotator.errors import Refused
from annotator.imaging.geometry import turned
from annotator.imaging.turns import NAMED, combined
from annotator.models import Change, Library, Photo
from annotator.models.photo_fields import EDITABLE, FIELDS, FREE_TEXT, PhotoField, group_of
from annotator.queries.bulk import chunks
from annotator.services.editing import Edit, editing, photos_phrase
from annotator.services.photos import turned_photos
from annotator.services.upserts import update_rows
from annotator.wording import storable

SHARED_BY = 20
LEADERS = {name: group_of(name)[0] for name in FIELDS}
NEEDED_TO_ASSIGN = ("edited", *FREE_TEXT, "width", "height", "picked", "rating")


class EditedMeanwhile(Refused):
    def __init__(self, name: str, value: Any) -> None:
        super().__init__(f"The {name} was changed meanwhile, so yours has not been saved.")
        self.value = value


def set_details(
    library: Library,
    user: User,
    photo_ids: Iterable[int],
    expected: dict[str, Any] | None = None,
    **values: Any,
) -> Change:
    """Set any of the editable fields.

    `expected` is what the person saw in some of them. If a photo has something else there by now,
    other than the new value, nothing is set.
    """
    if not values or not {*values, *(expected or ())} <= set(EDITABLE):
        raise Refused(f"What can be set is {', '.join(EDITABLE)}.")
    values = {name: checked(FIELDS[name], value) for name, value in values.items()}
    with editing(library, user) as edit:
        photos = edit.own(photo_ids)
        for name, seen in (expected or {}).items():
            _require_among(photos, name, [seen, values.get(name, seen)])
        changed = assign(edit, dict.fromkeys(photos, values), by_person=True)
        return edit.record(_summary(values, photos_phrase(len(changed))))


def turn(library: Library, user: User, photo_ids: Iterable[int], way: str) -> Change:
    """From how each photo is now."""
    if way not in NAMED:
        raise Refused(f"A turn is one of {', '.join(NAMED)}.")
    with editing(library, user) as edit:
        values = {
            pk: {"turn": combined(now, NAMED[way])}
            for chunk in chunks(edit.own(photo_ids))
            for pk, now in Photo.objects.filter(pk__in=chunk).values_list("id", "turn")
        }
        count = len(assign(edit, values, by_person=True))
        done = "Flipped" if way in ("horizontal", "vertical") else "Turned"
        return edit.record(f"{done} {photos_phrase(count)}")


def _require_among(photo_ids: list[int], name: str, allowed: list[Any]) -> None:
    def comparable(value: Any) -> Any:
        # A browser's fields drop and convert line breaks.
        return "".join(value.split()) if isinstance(value, str) else value

    for chunk in chunks(photo_ids):
        for value in Photo.objects.filter(pk__in=chunk).values_list(name, flat=True).distinct():
            if comparable(value) not in map(comparable, allowed):
                raise EditedMeanwhile(name, value)


def _summary(values: dict[str, Any], photos: str) -> str:
    match list(values.items()):
        case [("favourite", True)]:
            return f"Added {photos} to the favourites"
        case [("favourite", False)]:
            return f"Removed {photos} from the favourites"
        case [("picked", picked)]:
            return f"Picked {photos}" if picked else f"Removed the pick from {photos}"
        case [("hidden", hidden)]:
            return f"Hid {photos}" if hidden else f"Stopped hiding {photos}"
        case [("rating", int(stars))] if stars > 0:
            return f"Rated {photos} with {stars} star{'s' * (stars > 1)}"
        case [("rating", -1)]:
            return f"Rejected {photos}"
        case [("label", str(label))] if label:
            return f"Labelled {photos} {label}"
        case [(name, None | "" | 0)]:
            return f"Removed the {name} of {photos}"
    return f"Set the {' and '.join(values)} of {photos}"


def checked(field: PhotoField, value: Any) -> Any:
    if field.allowed and value is not None and value not in field.allowed:
        raise Refused(f"A {field.name} runs from {field.allowed[0]} to {field.allowed[-1]}.")
    if field.max_length:
        value = storable(value).replace("\r\n", "\n").strip()
        if len(value) > field.max_length:
            raise Refused(f"The {field.name} can have at most {field.max_length:,} characters.")
    return value


def assign(edit: Edit, values: dict[int, dict[str, Any]], by_person: bool = False) -> list[int]:
    """Set fields by photo id, so that it can be undone. Returns the photos that now differ."""
    # One UPDATE for each distinct result.
    groups: dict[str, tuple[dict[str, Any], list[int]]] = {}
    changed = []
    for chunk in chunks(values):
        names = {name for pk in chunk for name in values[pk]}
        for photo in Photo.objects.filter(pk__in=chunk).only(*names, *NEEDED_TO_ASSIGN):
            new = _difference(photo, values[photo.pk], by_person)
            if "turn" in new:
                turned_photos.follow(edit, photo, new["turn"])
            if new.keys() - {"edited"}:
                _remember(edit, photo, new)
                changed.append(photo.pk)
            if new := new | _derived(photo, new):
                groups.setdefault(repr(new), (new, []))[1].append(photo.pk)
    _write(edit, groups.values())
    return changed


def _difference(photo: Photo, values: dict[str, Any], by_person: bool) -> dict[str, Any]:
    wanted = photo.with_pick_settled(values)
    if by_person:
        leaders = {LEADERS.get(name, name) for name in wanted}
        others = (name for name in photo.edited if LEADERS.get(name, name) not in leaders)
        wanted["edited"] = sorted({*others, *leaders})
    return {name: value for name, value in wanted.items() if value != getattr(photo, name)}


def _remember(edit: Edit, photo: Photo, new: dict[str, Any]) -> None:
    old = {name: getattr(photo, name) for name in new}
    edit.remember("photos", [photo.pk, old, {name: new[name] for name in new if name != "edited"}])


def _derived(photo: Photo, new: dict[str, Any]) -> dict[str, Any]:
    """The columns that follow from the new values. It may change `photo`."""
    derived: dict[str, Any] = {}
    if "turn" in new:
        upright = turned((photo.width, photo.height), photo.turn)
        derived["width"], derived["height"] = turned(upright, new["turn"])
    if new.keys() & set(FREE_TEXT):
        vars(photo).update(new)
        derived["searchable"] = photo.searchable_text()
    return derived


def _write(edit: Edit, groups: Iterable[tuple[dict[str, Any], list[int]]]) -> None:
    """Values that few photos share, such as shifted dates, go in one statement."""
    singly: dict[tuple[str, ...], list[Any]] = defaultdict(list)
    for new, photo_ids in groups:
        if len(photo_ids) >= SHARED_BY:
            edit.touch(photo_ids, **new)
        else:
            cells = [json.dumps(it) if isinstance(it, list) else it for it in new.values()]
            singly[tuple(new)] += [(pk, *cells) for pk in photo_ids]
    for names, rows in singly.items():
        update_rows(Photo, names, rows, revision=edit.revision)
