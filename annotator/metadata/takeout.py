"""The JSON that Google Takeout writes beside each photo, and in each album's folder."""

import json
from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta
from typing import Any

from annotator.imaging.errors import Unreadable
from annotator.imaging.formats import MEDIA_SUFFIXES
from annotator.metadata import moments, values
from annotator.metadata.fields import first
from annotator.metadata.moments import EPOCH, Moment
from annotator.metadata.record import Fields, Region
from annotator.metadata.sidecars import NUMBERED, is_clipped, plain, stem, unedited
from annotator.metadata.takeout_folders import DAY_FOLDER, HIDDEN, TRASHED
from annotator.metadata.zones import local_moment
from annotator.wording import tidy

Record = dict[str, Any]

ZONE_STEP, WIDEST_ZONE, SLACK = 15 * 60, 14 * 3600, 2  # seconds


def parse(data: bytes) -> Record | None:
    """None for an album's JSON, or another program's."""
    try:
        record = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise Unreadable("The sidecar is cut short, or is not JSON.") from error
    return record if isinstance(record, dict) and _is_of_photo(record) else None


def _is_of_photo(record: Record) -> bool:
    """An album may have a position too."""
    is_album = record.keys() & {"date", "access"}
    return "photoTakenTime" in record or ("geoData" in record and not is_album)


def album_title(data: bytes) -> str | None:
    """None unless it is an album's JSON. An album need not have a title."""
    try:
        record = json.loads(data)
    except (ValueError, RecursionError):
        return None
    if not isinstance(record, dict) or _is_of_photo(record):
        return None
    album = record.get("albumData", record)
    title = album.get("title") if isinstance(album, dict) else None
    if not isinstance(title, str) or ("albumData" in record and DAY_FOLDER.fullmatch(title)):
        return None
    return None if title.lower().endswith(tuple(MEDIA_SUFFIXES)) else tidy(title)


def filing(record: Record) -> list[str]:
    """Whether Google Photos kept it out of the timeline, and how."""
    flags = {"archived": HIDDEN, "inLockedFolder": HIDDEN, "trashed": TRASHED, "inTrash": TRASHED}
    return sorted({where for flag, where in flags.items() if record.get(flag) is True})


def choose(records: Sequence[tuple[str, Record]], picture: str) -> Record | None:
    """Of named records. A clipped name may be another picture's, so its title has to agree."""
    if len(records) == 1 and (
        plain(stem(picture)) in plain(records[0][0]) or not is_clipped(stem(records[0][0]))
    ):
        return records[0][1]
    name = unedited(plain(picture))
    name = numbered[1] if (numbered := NUMBERED.fullmatch(name)) else name
    titles = [plain(str(record.get("title"))) for _, record in records]
    for matches in (
        [title == plain(picture) for title in titles],
        [_letters(title).startswith(_letters(name)) for title in titles],
    ):
        if sum(matches) == 1:
            return records[matches.index(True)][1]
    return None


def _letters(name: str) -> str:
    """Takeout replaces some punctuation in a file's name, but not in its title."""
    return "".join(filter(str.isalnum, name))


def read_fields(
    record: Record, inside: Moment | None, own_position: tuple[float, float] | None = None
) -> Fields:
    """`inside` is the picture's own date. Takeout's "title" is only the file's name."""
    caption = record.get("description")
    position = first(_position(record.get(name)) for name in ("geoData", "geoDataExif"))
    return Fields(
        taken=_taken(record, inside, position or own_position),
        position=position,
        caption=values.description(caption, "", "") or None if isinstance(caption, str) else None,
        favourite=record.get("favorited") is True,
        people=_people(record.get("people")),
    )


def _people(listed: Any) -> tuple[Region, ...] | None:
    entries = listed if isinstance(listed, list) else []
    names = (entry.get("name") for entry in entries if isinstance(entry, dict))
    return (
        tuple(Region(tidy(name)) for name in names if isinstance(name, str) and tidy(name)) or None
    )


def _position(place: Any) -> tuple[float, float] | None:
    with suppress(TypeError, KeyError, ValueError, OverflowError):
        return values.position(float(place["latitude"]), float(place["longitude"]))
    return None


def _taken(
    record: Record, inside: Moment | None, position: tuple[float, float] | None
) -> Moment | None:
    """Takeout keeps only UTC, so the picture's wall clock stands unless the date was changed."""
    try:
        utc = EPOCH + timedelta(seconds=int(record["photoTakenTime"]["timestamp"]))
    except (TypeError, KeyError, ValueError, OverflowError):
        return None
    if moments.moment(utc.isoformat()) is None:
        return None
    if inside is None or not inside.has_time:
        return local_moment(utc, position)
    ahead = (inside.clock - utc).total_seconds()
    zone = round(ahead / ZONE_STEP) * ZONE_STEP
    possible = (
        abs(zone) <= WIDEST_ZONE if inside.offset is None else zone in (0, inside.offset * 60)
    )
    if possible and abs(ahead - zone) <= SLACK:
        return inside
    if position or inside.offset is None:
        return local_moment(utc, position)
    return Moment(utc + timedelta(minutes=inside.offset), inside.offset)
