"""Turns a photo's entries into its record: what is compared, applied and kept for the next import.

A record is JSON. It has the editable fields by name, and:

    date               [seconds, millisecond, offset, precision]
    offset             of the photo's own time
    place              [latitude, longitude, name], each perhaps empty; null if all are
    position           null, to take it away and leave the place's name
    turn               null for none
    trashed            yes or no
    keywords rejected  paths, with "|" between their levels
    faces              [path, left, top, right, bottom], before the photo's turn
    albums             keys

A name that is absent is silence. There are no ids, which a restored backup may change.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from annotator.errors import Refused
from annotator.imaging.geometry import Size, turned
from annotator.imaging.rectangles import as_stored
from annotator.imaging.turns import combined, inverse
from annotator.importers.entries import Entry, Frame, NamedFace, Omission
from annotator.keyword_limits import within_limits
from annotator.metadata.record import KeywordPath
from annotator.models.photo_fields import FIELDS, REJECTED
from annotator.models.photos import wall_clock_seconds
from annotator.queries.catalogue.vocabulary import LEVEL_SEPARATOR
from annotator.services.imports.report import subject_of
from annotator.services.photos.photo_edits import checked
from annotator.wording import tidy

Record = dict[str, Any]
LISTS = ("keywords", "rejected", "faces", "albums")


class Picture(NamedTuple):
    """Of the file that an entry names."""

    # After its own orientation, which is None if an earlier release did not note it.
    upright: Size
    orientation: int | None
    is_video: bool
    # Whether the photo has these from elsewhere, so that a guess or a bare name is no gain.
    has_date: bool
    has_position: bool


def record_of(entries: Sequence[tuple[Entry, Picture]], omissions: list[Omission]) -> Record:
    first, *others = records = [_record(*one, omissions) for one in entries]
    if not others:
        return first
    merged: Record = {}
    for name in {name for record in records for name in record}:
        stated = [record[name] for record in records if name in record]
        if name in LISTS:
            merged[name] = [*{repr(it): it for items in stated for it in items}.values()]
        elif name == "trashed" or (name == "rating" and REJECTED in stated):
            # People discard one of two copies, or a RAW's JPEG, and keep the photo.
            kept = [value for value in stated if value != (REJECTED if name == "rating" else True)]
            merged[name] = next(filter(None, kept), (kept or stated)[0])
        else:
            merged[name] = next(filter(None, stated), stated[0])
    return merged


@lru_cache(maxsize=1 << 17)
def path_text(path: KeywordPath) -> str:
    levels = (tidy(level.replace(LEVEL_SEPARATOR, "/")) for level in path)
    return LEVEL_SEPARATOR.join(within_limits([level for level in levels if level]))


def _record(entry: Entry, picture: Picture, omissions: list[Omission]) -> Record:
    record: Record = {}
    for name, value in entry.values.items():
        try:
            record[name] = checked(FIELDS[name], value) if value else value
        except Refused as error:
            omissions.append(Omission(str(error), subject_of(entry)))
    if (moment := entry.moment) and not (entry.is_date_guessed and picture.has_date):
        clock = wall_clock_seconds(moment.clock)
        record["date"] = [clock, moment.millisecond, moment.offset, int(moment.precision)]
    elif entry.offset is not None:
        record["offset"] = entry.offset
    if place := entry.placement:
        stated = place.position or tidy(place.name)
        if not stated:
            record["place"] = None
        elif place.position or not picture.has_position:
            record["place"] = [*(place.position or (None, None)), tidy(place.name)]
    if entry.clears_position and not (place and place.position):
        record["position"] = None
    if (turn := _turn(entry, picture)) is not None:
        record["turn"] = None if turn == 1 else turn
    if entry.trashed is not None:
        record["trashed"] = entry.trashed
    people = [face.person for face in entry.faces or ()]
    keywords = [*(entry.keywords or ()), *people] if people else entry.keywords
    for name, paths in (("keywords", keywords), ("rejected", entry.rejected)):
        if paths is not None:
            record[name] = [*dict.fromkeys(filter(None, map(path_text, paths)))]
    if entry.faces is not None and not picture.is_video:
        faces = (_face(face, picture, turn or 1) for face in entry.faces)
        record["faces"] = sorted(filter(None, faces))
    if entry.albums is not None:
        record["albums"] = sorted(entry.albums)
    return record


def _turn(entry: Entry, picture: Picture) -> int | None:
    if entry.turn is not None or entry.orientation is None:
        return entry.turn
    # A video's own rotation is no EXIF orientation, and catalogues do not agree on counting it.
    if picture.is_video or picture.orientation is None:
        return None
    (width, height), said = turned(picture.upright, picture.orientation), entry.stored_size
    if said and (said[0] - said[1]) * (width - height) < 0:
        return 1
    return combined(inverse(picture.orientation), entry.orientation)


def _face(face: NamedFace, picture: Picture, turn: int) -> list[Any] | None:
    from_upright = turn if face.frame is Frame.SHOWN else 1
    width, height = turned(picture.upright, from_upright) if face.in_pixels else (1, 1)
    left, top, right, bottom = face.box
    box = as_stored((left / width, top / height, right / width, bottom / height), from_upright)
    left, top, right, bottom = (round(min(max(edge, 0), 1), 5) for edge in box)
    person = path_text(face.person)
    return [person, left, top, right, bottom] if person and left < right and top < bottom else None
