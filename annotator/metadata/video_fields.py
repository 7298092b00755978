"""Which of a video's fields is read from where. docs/videos.md has the same as a table."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from pathlib import Path

from annotator.imaging.video.reading import DEMUXERS, Video
from annotator.metadata import captions, credits, keywords, moments, values, video_boxes
from annotator.metadata.embedded import Embedded, open_embedded, packet_in
from annotator.metadata.fields import first, read_fields
from annotator.metadata.moments import Moment, moment
from annotator.metadata.name_dates import date_in_name
from annotator.metadata.reading import with_sidecars
from annotator.metadata.record import Fields, Layer, Layers
from annotator.metadata.zones import local_moment
from annotator.wording import tidy

# What makers put before the names of their tags.
PREFIX = re.compile(r"com\.(apple\.quicktime|android|samsung\.android)\.")
ISO_6709 = re.compile(r"([-+]\d{1,2}(?:\.\d+)?)([-+]\d{1,3}(?:\.\d+)?)(?![\d.])")
ZONE_STEP, WIDEST_ZONE = 15 * 60, 14 * 3600
# Between a phone's naming a file and its noting the time.
SLACK_SECONDS = 60


@dataclass(frozen=True)
class VideoMetadata:
    embedded: Embedded
    # Without the date, if `created` is all that there is.
    fields: Fields
    # The container's clock: UTC on phones, and local on many cameras.
    created: datetime | None
    # In minutes, if the file tells how local time differs from that clock.
    offset: int | None
    is_utc: bool
    duration: float
    # Shared with the still of a Live Photo.
    live_id: str

    def dated(self, name: str, position: tuple[float, float] | None = None) -> Fields:
        """`position` is a sidecar's."""
        if self.fields.taken or self.created is None:
            return self.fields
        position, offset = self.fields.position or position, self.offset
        if offset is None:
            offset = _offset_by_name(name, self.created, self.duration)
        if offset is not None:
            taken = Moment(self.created + timedelta(minutes=offset), offset)
        elif position or self.is_utc:
            taken = local_moment(self.created, position)
        else:
            taken = Moment(self.created, None)
        return replace(self.fields, taken=taken)


def read_video_metadata(video: Video, path: Path) -> VideoMetadata:
    tags = {PREFIX.sub("", name.lower()): text for name, text in video.container.metadata.items()}
    extras, notes = video_boxes.Extras(), {}
    if DEMUXERS[video.format] == "mov":
        with path.open("rb") as file:
            extras = video_boxes.quicktime_extras(file)
    elif video.format == "mts":
        notes = video_boxes.avchd_notes(bytes(next(video.packets_from(0), b"")))
    embedded = open_embedded(extras.jpeg)
    if extras.xmp:
        embedded.xmp = packet_in(extras.xmp)
    said, own = read_fields(embedded), _own_fields(tags, notes, extras.keywords)
    clock = moment(tags.get("creation_time", ""))
    created = clock.clock if clock else None
    if not extras.jpeg:
        said = _without_copy_of(created, said)
    fields = replace(own, **{name: it for name, it in vars(said).items() if it is not None})
    fields = replace(fields, orientation=video.orientation, stored_size=None)
    if video.format == "avi" and created:
        fields = replace(fields, taken=fields.taken or Moment(created, None))
    return VideoMetadata(
        embedded,
        fields,
        created,
        offset=moments.offset(tags.get("utc_offset", "")),
        is_utc=DEMUXERS[video.format] == "matroska"
        or "com.android.version" in video.container.metadata,
        duration=video.duration,
        live_id=tidy(tags.get("content.identifier", "")).upper()[:64],
    )


def _own_fields(tags: dict[str, str], notes: dict[int, bytes], tagged: list[str]) -> Fields:
    def tag(*names: str) -> str:
        return first(tags.get(name, "").strip() for name in names) or ""

    make, model = video_boxes.avchd_camera(notes)
    make, model = make or tag("make", "manufacturer"), model or tag("model")
    place = ISO_6709.match(tag("location.iso6709", "location"))
    position = values.position(float(place[1]), float(place[2])) if place else None
    words = [*re.split("[,;]", tag("keywords")), *tagged]
    return Fields(
        taken=moment(tag("creationdate")) or video_boxes.avchd_moment(notes),
        digitised=moment(tag("date")),
        position=position or video_boxes.avchd_position(notes),
        camera=values.camera(make, model) or None,
        title=values.description(tag("title", "displayname"), make, model) or None,
        caption=values.description(tag("description"), make, model)
        or captions.first_typed(
            map(tag, ("caption", "comment", "synopsis", "subject")), make, model
        ),
        creator=credits.unless_unfilled([tag("author"), tag("artist")], (make, model)),
        copyright=credits.unless_unfilled([tag("copyright")], (make, model)),
        keywords=keywords.distinct(filter(None, map(keywords.split, words))) or None,
    )


def _offset_by_name(name: str, created: datetime, duration: float) -> int | None:
    """Android names a video by the local time of its start, and notes UTC at its start or end."""
    named = date_in_name(name)
    if named is None or not named.has_time:
        return None
    for length in (0, duration):
        ahead = (named.clock - created).total_seconds() + length
        zone = round(ahead / ZONE_STEP) * ZONE_STEP
        if abs(ahead - zone) <= SLACK_SECONDS and abs(zone) <= WIDEST_ZONE:
            # Pixel phones name files by UTC, so agreement says nothing of the zone.
            return zone // 60 or None
    return None


def _without_copy_of(created: datetime | None, fields: Fields) -> Fields:
    """digiKam and Adobe's programs copy the container's clock into XMP as if it were local."""

    def own(said: Moment | None) -> Moment | None:
        return None if said and said.clock == created and not said.offset else said

    return replace(fields, taken=own(fields.taken), digitised=own(fields.digitised))


def video_layers(
    found: VideoMetadata, format: str, sidecars: Sequence[tuple[str, bytes]], name: str
) -> Layers:
    read = with_sidecars(found.dated(name), format, sidecars, name).sidecars
    # Setting a place leaves the date alone, and so must reading that back.
    position = first(one.fields.position for one in reversed(read) if not one.fields.placement)
    layers = with_sidecars(found.dated(name, position), format, sidecars, name)

    def corrected(layer: Layer) -> Layer:
        fields = layer.fields if layer.stamp else _without_copy_of(found.created, layer.fields)
        # Programs that know nothing of a video's turn write 1, and mean to leave it as it is.
        orientation = None if fields.orientation == 1 else fields.orientation
        return replace(layer, fields=replace(fields, orientation=orientation))

    return replace(layers, sidecars=tuple(map(corrected, layers.sidecars)))
