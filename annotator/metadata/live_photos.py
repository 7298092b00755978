"""The identifier that the still of a Live Photo shares with its video."""

import re

MAKER_NOTE = b"Apple iOS\0\0\x01MM"
# The entry of tag 0x0011: text of 37 bytes, and where in the note that is.
CONTENT_IDENTIFIER = re.compile(rb"\0\x11\0\x02\0\0\0\x25(....)", re.S)
ENTRIES_END = 2048


def live_id_in(picture: bytes) -> str:
    note = picture.find(MAKER_NOTE)
    entry = CONTENT_IDENTIFIER.search(picture, note, note + ENTRIES_END) if note >= 0 else None
    if entry is None:
        return ""
    start = note + int.from_bytes(entry[1])
    found = re.fullmatch(rb"[-0-9A-F]{36}", picture[start : start + 36].upper())
    return found[0].decode() if found else ""
