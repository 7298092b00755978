"""Setting where photos were taken."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import compress
from typing import Any

import numpy as np
from django.contrib.auth.models import User

from annotator.errors import Refused
from annotator.metadata import values
from annotator.metadata.gazetteer import on_globe
from annotator.metadata.places import MAX_NAME, place_name
from annotator.models import Change, Library, Photo
from annotator.queries.bulk import chunks
from annotator.queries.map.towns import locate
from annotator.services.editing import editing, photos_phrase
from annotator.services.photos.photo_edits import assign
from annotator.wording import tidy

IN_TOWN_KM = 25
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


@lru_cache(maxsize=4096)
def named_place(name: str) -> tuple[str, Position | None, bool]:
    """The name to keep, the middle of the town in it, and whether it names only that town."""
    town = locate(name)
    if town is None:
        return name, None, False
    is_town = town.is_named(name.partition(",")[0])
    return town.full_name if is_town else name, (town.latitude, town.longitude), is_town


def are_near(middle: Position, latitudes: Any, longitudes: Any) -> Any:
    distances = np.linalg.norm(on_globe(latitudes, longitudes) - on_globe(*middle), axis=-1)
    # Without a position, the distance is NaN.
    return distances <= IN_TOWN_KM


def set_place(
    library: Library,
    user: User,
    photo_ids: Iterable[int],
    name: str = "",
    position: Position | None = None,
) -> Change:
    """A position alone is named after its town, and a town's name alone gives its position.

    A spot in a town, as "Barn, Ghent", moves only the photos that are not there yet. Any other
    name alone leaves their positions as they are.
    """
    name = ", ".join(filter(None, map(str.strip, tidy(name).split(","))))
    if len(name) > MAX_NAME:
        raise Refused(f"A place can have at most {MAX_NAME} characters.")
    if POSITION.fullmatch(name):
        name, position = "", typed_position(name)
    middle = None
    if not position:
        name, middle, is_town = named_place(name)
        position = middle if is_town else None
    if position:
        position = checked_position(position)
        name = name or place_name(*position)
    elif not name:
        raise Refused("Type a place, or choose a position on the map.")
    told = name or ", ".join(f"{degrees:.5f}" for degrees in position or ())
    with editing(library, user) as edit:
        own = edit.own(photo_ids)
        new = dict.fromkeys(own, _values(name, position) if position else {"place": name})
        if middle and not position:
            new |= dict.fromkeys(_not_near(middle, own), _values(name, middle))
        elif not position:
            told += ". No one town is known by that name, so no position has changed"
        count = len(assign(edit, new, by_person=True))
        return edit.record(f"Set the place of {photos_phrase(count)} to {told}")


def remove_place(library: Library, user: User, photo_ids: Iterable[int]) -> Change:
    with editing(library, user) as edit:
        new = dict.fromkeys(edit.own(photo_ids), _values("", (None, None)))
        count = len(assign(edit, new, by_person=True))
        return edit.record(f"Removed the place of {photos_phrase(count)}")


def _values(name: str, position: tuple[float | None, float | None]) -> dict[str, Any]:
    return {"latitude": position[0], "longitude": position[1], "place": name}


def _not_near(middle: Position, photo_ids: list[int]) -> Iterator[int]:
    for chunk in chunks(photo_ids):
        rows = Photo.objects.filter(pk__in=chunk).values_list("id", "latitude", "longitude")
        ids, latitudes, longitudes = zip(*rows, strict=True)
        yield from compress(ids, ~are_near(middle, latitudes, longitudes))
