"""Setting where photos were taken."""

import re
from collections.abc import Iterable
from typing import Any

from django.contrib.auth.models import User

from annotator.errors import Refused
from annotator.metadata import values
from annotator.metadata.places import MAX_NAME, place_name
from annotator.models import Change, Library
from annotator.queries.map.towns import locate
from annotator.services.editing import editing, photos_phrase
from annotator.services.photos.photo_edits import assign
from annotator.wording import tidy

Position = tuple[float, float]
COORDINATE = r"([-+]?[0-9]{1,3}(?:\.[0-9]+)?) ?°? ?([NSEW]?)"
POSITION = re.compile(rf"\(?{COORDINATE}(?: ?[,;] ?| ){COORDINATE}\)?", re.IGNORECASE)


def typed_position(text: str) -> Position | None:
    """Of text such as "51.05, 3.72" or "33.9° S 151.2° E"; None if it is empty."""
    if not text.strip():
        return None
    found = POSITION.fullmatch(tidy(text).replace("−", "-").upper())
    if not found or found[2] in ("E", "W") or found[4] in ("N", "S"):
        raise Refused("Write the latitude and then the longitude in degrees, as in 51.05, 3.72.")
    north, east = float(found[1]), float(found[3])
    return -abs(north) if found[2] == "S" else north, -abs(east) if found[4] == "W" else east


def checked_position(position: Position) -> Position:
    if values.position(*position) is None:
        raise Refused("Latitudes run from -90 to 90 and longitudes from -180 to 180; 0, 0 is none.")
    return position


def set_place(
    library: Library,
    user: User,
    photo_ids: Iterable[int],
    name: str = "",
    position: Position | None = None,
) -> Change:
    """A position alone is named after its town, and a town's name alone gives its position.

    Any other name alone leaves the photos' positions as they are.
    """
    name = ", ".join(filter(None, map(str.strip, tidy(name).split(","))))
    if len(name) > MAX_NAME:
        raise Refused(f"A place can have at most {MAX_NAME} characters.")
    if POSITION.fullmatch(name):
        name, position = "", typed_position(name)
    if position is None and (town := locate(name)):
        position = town.latitude, town.longitude
        is_more_than_town = not town.is_named(name.partition(",")[0])
        name = name if is_more_than_town else town.full_name
    if position is None:
        if not name:
            raise Refused("Type a place, or choose a position on the map.")
        why = "No one town is known by that name, so nothing has moved on the map"
        return _set(
            library, user, photo_ids, {"place": name}, "Set the place of", f" to {name}. {why}"
        )
    latitude, longitude = checked_position(position)
    name = name or place_name(latitude, longitude)
    new = {"latitude": latitude, "longitude": longitude, "place": name}
    where = name or f"{latitude:.5f}, {longitude:.5f}"
    return _set(library, user, photo_ids, new, "Set the place of", f" to {where}")


def remove_place(library: Library, user: User, photo_ids: Iterable[int]) -> Change:
    nowhere = {"latitude": None, "longitude": None, "place": ""}
    return _set(library, user, photo_ids, nowhere, "Removed the place of")


def _set(
    library: Library,
    user: User,
    photo_ids: Iterable[int],
    new: dict[str, Any],
    done: str,
    more: str = "",
) -> Change:
    with editing(library, user) as edit:
        changed = assign(edit, dict.fromkeys(edit.own(photo_ids), new), by_person=True)
        return edit.record(f"{done} {photos_phrase(len(changed))}{more}")
