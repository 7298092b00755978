"""The MD5 of a file's IPTC, kept among Photoshop's resources. exiv2 does not write it.

While it matches, readers trust XMP. Otherwise they take IPTC's clipped texts for a later edit.
"""

import hashlib
import re
from collections.abc import Iterator
from typing import Literal

APP13, HEADER = b"\xff\xed", b"Photoshop 3.0\0"
IPTC, DIGEST = b"\x04\x04", b"\x04\x25"
DIGEST_START = b"8BIM" + DIGEST + b"\0\0" + (16).to_bytes(4)
TIFF_IPTC, TIFF_LONG = 33723, 4
SEGMENT_BYTES = 65_000
HEADER_SEGMENT = re.compile(rb"\xff+([\xc0-\xcf\xdb-\xfe])(..)", re.DOTALL)


def _resource(iptc: bytes) -> bytes:
    return DIGEST_START + hashlib.md5(iptc, usedforsecurity=False).digest()


def in_jpeg(data: bytes) -> bytes:
    """The resources may be spread over several segments, which exiv2 writes in a row."""
    position, spans = 2, []
    while found := HEADER_SEGMENT.match(data, position):
        position = found.start(2) + int.from_bytes(found[2])
        if found[1] == APP13[1:] and data.startswith(HEADER, found.end()):
            spans.append((found.start(), found.end() + len(HEADER), position))
    resources = list(_resources(b"".join(data[start:end] for _, start, end in spans)))
    iptc = b"".join(content for kind, content, _ in resources if kind == IPTC)
    if not iptc:
        return data
    block = b"".join(whole for kind, _, whole in resources if kind != DIGEST) + _resource(iptc)
    parts = [HEADER + block[at : at + SEGMENT_BYTES] for at in range(0, len(block), SEGMENT_BYTES)]
    segments = (APP13 + (len(part) + 2).to_bytes(2) + part for part in parts)
    return b"".join([data[: spans[0][0]], *segments, data[spans[-1][2] :]])


def in_tiff(data: bytes) -> bytes:
    """Only a digest that is there can be stale."""
    start = data.find(DIGEST_START)
    if start < 0:
        return data
    order: Literal["little", "big"] = "little" if data.startswith(b"II") else "big"

    def number(at: int, size: int) -> int:
        return int.from_bytes(data[at : at + size], order)

    entries = range(number(4, 4) + 2, number(4, 4) + 2 + 12 * number(number(4, 4), 2), 12)
    entry = next((at for at in entries if number(at, 2) == TIFF_IPTC), None)
    if entry is None:
        return data
    size = number(entry + 4, 4) * (4 if number(entry + 2, 2) == TIFF_LONG else 1)
    fresh = _resource(data[number(entry + 8, 4) :][:size])
    return data[:start] + fresh + data[start + len(fresh) :]


def _resources(block: bytes) -> Iterator[tuple[bytes, bytes, bytes]]:
    """The kind, content and whole of each. Names and contents are padded to an even length."""
    start = 0
    while start + 12 <= len(block):
        size_at = start + 6 + (block[start + 6] + 2) // 2 * 2
        size = int.from_bytes(block[size_at : size_at + 4])
        end = size_at + 4 + size
        whole = block[start:end] + bytes(size % 2)
        yield block[start + 4 : start + 6], block[size_at + 4 : end], whole
        start = end + size % 2
