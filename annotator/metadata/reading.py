"""A picture's metadata, with each sidecar laid over it field by field."""

from collections.abc import Sequence
from dataclasses import replace

from annotator.imaging.errors import Unreadable
from annotator.metadata import keywords, takeout
from annotator.metadata.embedded import Embedded, open_embedded
from annotator.metadata.fields import Fields, first, read_fields
from annotator.metadata.record import Metadata
from annotator.metadata.values import Moment
from annotator.metadata.xmp import Packet


def read_metadata(data: bytes, sidecars: Sequence[tuple[str, bytes]], name: str = "") -> Metadata:
    """`sidecars` are names and contents, weakest first. `name` is the picture's file name."""
    records, packets, unread = [], [], []
    for sidecar, content in sidecars:
        try:
            if not sidecar.lower().endswith(".json"):
                packets.append(Packet(content))
            elif record := takeout.parse(content):
                records.append((sidecar, record))
        except Unreadable:
            unread.append(sidecar)
    fields = read_fields(open_embedded(data))
    if record := takeout.choose(records, name):
        fields = _overlay(fields, takeout.read_fields(record, _moment(fields)))
    for packet in packets:
        fields = _overlay(fields, read_fields(Embedded(packet)))
    return _metadata(fields, tuple(unread))


def _moment(fields: Fields) -> Moment | None:
    return first(each for each in (fields.taken, fields.digitised) if each and each.has_time)


def _overlay(weak: Fields, strong: Fields) -> Fields:
    fields = replace(weak, **{name: it for name, it in vars(strong).items() if it is not None})
    old, new = _moment(weak), strong.taken
    if new is None:
        return fields
    # The same moment, told less exactly, is no disagreement.
    if old and not new.has_time and old.clock.date() == new.clock.date():
        return replace(fields, taken=old)
    if old and old.clock == new.clock and new.offset is None:
        return replace(fields, taken=old)
    # A bare day in a sidecar is someone dating a scan, so it counts.
    return replace(fields, taken=replace(new, has_time=True))


def _metadata(fields: Fields, unread: tuple[str, ...]) -> Metadata:
    moment = _moment(fields)
    guess = None if moment else fields.taken or fields.digitised or fields.edited
    latitude, longitude = fields.position or (None, None)
    return Metadata(
        taken=moment.clock if moment else None,
        offset=moment.offset if moment else None,
        latitude=latitude,
        longitude=longitude,
        camera=fields.camera or "",
        lens=fields.lens or "",
        title=fields.title or "",
        caption=fields.caption or "",
        label=fields.label or "",
        rating=fields.rating,
        favourite=bool(fields.favourite),
        keywords=tuple(keywords.without(fields.keywords or (), fields.predicted or ())),
        guessed=guess.clock if guess else None,
        unread_sidecars=unread,
    )
