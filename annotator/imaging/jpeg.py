"""The segments of a JPEG file: what is picture, what is metadata, and what does not belong."""

import re
from dataclasses import dataclass

START, END = b"\xff\xd8", b"\xff\xd9"
START_OF_SCAN, END_OF_IMAGE, COMMENT = 0xDA, 0xD9, 0xFE
LONGEST_TABLE = 1024
HEADER_MARKER = re.compile(rb"\xff[\xc0-\xcf\xd9-\xef\xfe]")
# In compressed data, FF is only ever followed by 00, a restart marker or more padding.
SCAN_MARKER = re.compile(rb"\xff[^\x00\xd0-\xd7\xff]")
# What may follow a scan: a table, a restart interval or another scan (all short), or the end.
AFTER_SCAN = re.compile(rb"\xff(?:[\xc4\xcc\xda\xdb\xdc\xdd][\x00-\x02]|\xd9)")


@dataclass(frozen=True)
class Jpeg:
    whole: bytes  # the file itself, or a mended copy if it is damaged
    coded: list[memoryview]  # tables and compressed pixels, which saving metadata leaves alone
    damaged: bool


def parse(data: bytes) -> Jpeg:
    """Read up to the end of the first picture; a video or more frames may follow it."""
    view = memoryview(data)
    position = data.find(START) + 2
    damaged, ended = position != 2, False
    kept: list[memoryview] = []
    coded: list[memoryview] = []
    while found := HEADER_MARKER.search(data, position):
        start = found.start()
        stray = bool(data[position:start].strip(b"\xff"))
        damaged |= stray
        marker = data[start + 1]
        if marker == END_OF_IMAGE:
            ended = True
            break
        position = start + 2 + max(2, int.from_bytes(data[start + 2 : start + 4]))
        if stray and position - start > LONGEST_TABLE and not HEADER_MARKER.match(data, position):
            position = start + 1  # stray bytes that only look like a segment
            continue
        if position > len(data):
            break
        parts = [view[start:position]]
        if marker == START_OF_SCAN:
            runs, position = _scan(data, position)
            damaged |= len(runs) > 1
            parts += runs
        kept += parts
        if marker < 0xE0:
            coded += parts
    damaged |= not ended
    return Jpeg(b"".join([START, *kept, END]) if damaged else data, coded, damaged)


def _scan(data: bytes, position: int) -> tuple[list[memoryview], int]:
    """The runs of compressed data between any stray markers, and where the scan ends."""
    view = memoryview(data)
    runs = []
    for found in SCAN_MARKER.finditer(data, position):
        runs.append(view[position : found.start()])
        if AFTER_SCAN.match(data, found.start()):
            return runs, found.start()
        position = found.end()
    return [*runs, view[position:]], len(data)
