"""Compares the single values of a record with a photo's columns, and turns them into those."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from annotator.metadata.moments import DatedBy, Moment, Precision
from annotator.metadata.places import MAX_NAME, place_name
from annotator.models import Photo
from annotator.models.photo_fields import EDITABLE, group_of
from annotator.models.photos import date_values, moment_of
from annotator.services.photos.placing import are_near, named_place

Row = Mapping[str, Any]
DATED = ("taken_seconds", "taken_millisecond", "offset_minutes", "taken_precision")
COLUMNS = (*EDITABLE, *group_of("taken_seconds"), *group_of("latitude"), "turn", "state")
# By a record's name, the one that `Photo.edited` has for it.
LEADERS = {
    "date": "taken_seconds",
    "offset": "taken_seconds",
    "place": "latitude",
    "position": "latitude",
}
# About ten centimetres.
SAME_DEGREES = 1e-6


def has(photo: Row, name: str, value: Any, is_typed: bool = False) -> bool:
    """Whether the photo has this value, or a more exact one that agrees with it."""
    match name:
        case "date":
            is_dated = value and not photo["taken_is_guess"]
            return bool(is_dated) and _agrees(_moment(value), moment_of(photo), is_typed)
        case "offset":
            has_time = not photo["taken_is_guess"] and photo["taken_precision"] == Precision.TIME
            return bool(not has_time or photo["offset_minutes"] == value)
        case "place":
            return _is_at(photo, value, is_typed)
        case "position":
            return photo["latitude"] is None
        case "turn":
            return bool(photo["turn"] == (value or 1))
        case "trashed":
            return bool(photo["state"] == Photo.State.TRASHED) == bool(value)
        case "rating" if is_typed:
            return bool(photo["rating"] == value)
    return (photo[name] or None) == (value or None)


def columns_for(photo: Row, name: str, value: Any, is_typed: bool) -> dict[str, Any]:
    match name:
        case "date":
            return date_values(_moment(value), DatedBy.PERSON)
        case "offset":
            return {"offset_minutes": value, "dated_by": DatedBy.PERSON.value}
        case "place":
            return _place(photo, value, is_typed)
        case "position":
            return {"latitude": None, "longitude": None}
        case "turn":
            return {"turn": value or 1}
        case "trashed":
            return {"state": int(Photo.State.TRASHED if value else Photo.State.LIVE)}
    return {name: value}


def in_own_zone(photo: Row, date: dict[str, Any]) -> dict[str, Any]:
    """A time that is typed without a zone leaves the photo its own, as on the site."""
    if date["offset_minutes"] is None and date["taken_precision"] == Precision.TIME:
        return date | {"offset_minutes": photo["offset_minutes"]}
    return date


def _moment(value: list[Any]) -> Moment:
    return moment_of(dict(zip(DATED, value, strict=True)))


def _agrees(said: Moment, own: Moment, is_typed: bool) -> bool:
    if said.offset not in (None, own.offset):
        return False
    if not is_typed:
        # Catalogues fill a bare year up with the first of January.
        return said.clock == own.clock
    if said.precision == Precision.DAY:
        return said.holds(own)
    # Spreadsheets drop the seconds.
    clocks = (own.clock, own.clock.replace(second=0))
    return said.precision == own.precision and said.clock in clocks


def _is_at(photo: Row, value: list[Any] | None, is_typed: bool) -> bool:
    if value is None:
        return photo["latitude"] is None and not photo["place"]
    latitude, longitude, name = value
    name = name[:MAX_NAME]
    if latitude is None:
        return bool(photo["place"] == name or (is_typed and photo["place"] == named_place(name)[0]))
    return (
        photo["latitude"] is not None
        and abs(photo["latitude"] - latitude) < SAME_DEGREES
        and abs(photo["longitude"] - longitude) < SAME_DEGREES
        and name in ("", photo["place"])
    )


def _place(photo: Row, value: list[Any] | None, is_typed: bool) -> dict[str, Any]:
    """A name alone gives its town's position only if it was typed for Tagkin, as on the site."""
    latitude, longitude, name = value or [None, None, ""]
    name = name[:MAX_NAME]
    if latitude is not None and longitude is not None:
        name = name or _town_at(round(latitude, 3), round(longitude, 3))
    elif name and is_typed:
        name, town, _ = named_place(name)
        # A name says less than the position that a photo has.
        own = photo["latitude"], photo["longitude"]
        latitude, longitude = town if town and not are_near(town, *own) else own
    return {"latitude": latitude, "longitude": longitude, "place": name}


# The photos of one outing lie within a few hundred metres, and naming a position is slow.
_town_at = lru_cache(maxsize=1 << 14)(place_name)
