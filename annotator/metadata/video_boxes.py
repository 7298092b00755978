"""The metadata in a video that FFmpeg does not hand over, read without reading the video."""

import os
import re
import struct
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import IO

from annotator.metadata import values
from annotator.metadata.moments import Moment, moment

XMP_UUID = bytes.fromhex("be7acfcb97a942e89c71999491e3afac")
MOST_BOXES, LARGEST_BOX = 10_000, 8 << 20
EXIF_JPEG = re.compile(rb"\xff\xd8(\xff\xe0\0\x10.{14})?\xff\xe1..Exif\0\0", re.S)
# What precedes a camcorder's notes in an AVCHD picture.
MDPM = bytes.fromhex("17ee8c60f84d11d98cd60800200c9a66") + b"MDPM"
AVCHD_MAKES = {0x0103: "Panasonic", 0x0108: "Sony", 0x1011: "Canon", 0x1104: "JVC"}


@dataclass
class Extras:
    xmp: bytes = b""
    # Canon and Panasonic cameras keep their EXIF in a small JPEG.
    jpeg: bytes = b""
    # The tags of Windows Explorer.
    keywords: list[str] = field(default_factory=list)


def _boxes(file: IO[bytes], start: int, end: int) -> Iterator[tuple[bytes, int, int]]:
    for _ in range(MOST_BOXES):
        file.seek(start)
        head = file.read(16)
        if start + 8 > end or len(head) < 8:
            return
        size, content = int.from_bytes(head[:4]), start + 8
        if size == 1:
            size, content = int.from_bytes(head[8:]), start + 16
        start = min(max(content, start + size), end) if size else end
        yield head[4:8], content, start


def _described_in(file: IO[bytes], start: int, end: int, inside: bytes = b"") -> Iterator[bytes]:
    """The type and content of each box that may describe the whole video."""
    for kind, low, high in _boxes(file, start, end):
        if (inside, kind) in ((b"", b"moov"), (b"moov", b"udta")):
            yield from _described_in(file, low, high, kind)
        elif (kind == b"uuid" or inside == b"udta") and 0 < high - low <= LARGEST_BOX:
            file.seek(low)
            yield kind + file.read(high - low)


def quicktime_extras(file: IO[bytes]) -> Extras:
    found = Extras()
    for box in _described_in(file, 0, file.seek(0, os.SEEK_END)):
        if box.startswith((b"XMP_", b"uuid" + XMP_UUID)):
            found.xmp = box
        elif box.startswith(b"Xtra"):
            found.keywords = _windows_tags(box)
        elif jpeg := EXIF_JPEG.search(box):
            found.jpeg = box[jpeg.start() :]
    return found


def _windows_tags(box: bytes) -> list[str]:
    rest, tags = box.partition(b"\0\0\0\x0bWM/Category")[2], []
    with suppress(struct.error):
        position = 4
        for _ in range(min(struct.unpack_from(">I", rest)[0], MOST_BOXES)):
            (length,) = struct.unpack_from(">I", rest, position)
            tags.append(rest[position + 6 : position + length].decode("utf-16-le", "ignore"))
            position += length
    return [tag.rstrip("\0") for tag in tags]


def avchd_notes(picture: bytes) -> dict[int, bytes]:
    """Four bytes for each tag, from the first compressed picture."""
    notes = picture.partition(MDPM)[2][:2048].replace(b"\0\0\3", b"\0\0")
    starts = islice(range(1, len(notes) - 4, 5), notes[0] if notes else 0)
    return {notes[start]: notes[start + 1 : start + 5] for start in starts}


def avchd_moment(notes: dict[int, bytes]) -> Moment | None:
    if 0x18 not in notes or 0x19 not in notes:
        return None
    zone, digits = notes[0x18][0], (notes[0x18][1:] + notes[0x19]).hex()
    day = f"{digits[:4]}-{digits[4:6]}-{digits[6:8]}"
    offset = f"{'-' if zone & 0x20 else '+'}{zone >> 1 & 15:02}:{30 * (zone & 1):02}"
    # With the top bit set, the camcorder was not told its zone.
    return moment(
        f"{day} {digits[8:10]}:{digits[10:12]}:{digits[12:]}", "" if zone & 0x80 else offset
    )


def avchd_camera(notes: dict[int, bytes]) -> tuple[str, str]:
    model = b"".join(notes.get(tag, b"") for tag in (0xE4, 0xE5, 0xE6)).partition(b"\0")[0]
    return AVCHD_MAKES.get(int.from_bytes(notes.get(0xE0, b"")[:2]), ""), values.text(model)


def avchd_position(notes: dict[int, bytes]) -> tuple[float, float] | None:
    def coordinate(first: int) -> float | None:
        side, *parts = (notes.get(first + step, bytes(4)) for step in range(4))
        fractions = " ".join("{}/{}".format(*struct.unpack(">HH", part)) for part in parts)
        return values.coordinate(fractions, values.text(side[:1]))

    return values.position(coordinate(0xB1), coordinate(0xB5))
