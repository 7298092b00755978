"""One list of keyword paths from the several lists that a file holds."""

import re
from collections.abc import Iterable, Sequence

from annotator.metadata import categories
from annotator.metadata.record import KeywordPath
from annotator.metadata.xmp import VERSION, Packet
from annotator.wording import fold, tidy

FLAT_LIST = "dc:subject"
PIPED_LISTS = ("lr:hierarchicalSubject", "mediapro:CatalogSets")
SLASHED_LISTS = ("digiKam:TagsList", "MicrosoftPhoto:LastKeywordXMP")
PREDICTED_LIST = "tagkin:Predicted"
# The flat keywords of a copy that are only synonyms of its keywords.
SYNONYM_LIST = "tagkin:Synonyms"
INTERNAL_ROOTS = ("darktable", "_digikam_internal_tags_")
IPTC_BYTES = 64
# Some programs write a whole list as one IPTC or EXIF keyword. "Smith, John" and "1,000" are names.
JOINT = re.compile(r";|,(?=[^\s\d])")


def split(text: str, separator: str = "|") -> KeywordPath:
    return tuple(level for part in text.split(separator) if (level := tidy(part)))


def key(path: KeywordPath) -> KeywordPath:
    return tuple(map(fold, path))


def distinct(paths: Iterable[KeywordPath]) -> list[KeywordPath]:
    """The first spelling of each."""
    first: dict[KeywordPath, KeywordPath] = {}
    for path in filter(None, paths):
        first.setdefault(key(path), path)
    return list(first.values())


def without(paths: Iterable[KeywordPath], unwanted: Iterable[KeywordPath]) -> list[KeywordPath]:
    keys = set(map(key, unwanted))
    return [path for path in paths if key(path) not in keys]


def levels(paths: Iterable[KeywordPath]) -> set[str]:
    return {fold(level) for path in paths for level in path}


def is_internal(path: KeywordPath) -> bool:
    return len(path) > 1 and fold(path[0]) in INTERNAL_ROOTS


def predicted(packet: Packet) -> list[KeywordPath]:
    return distinct(map(split, packet.items(PREDICTED_LIST)))


def merged(packet: Packet, older: Sequence[str] = ()) -> list[KeywordPath]:
    """Every keyword, internal and predicted too. `older` are those in IPTC and EXIF."""
    flat = [split(word) for word in packet.items(FLAT_LIST)]
    paths = [split(path) for name in PIPED_LISTS for path in packet.items(name)]
    paths += [path for path in flat if len(path) > 1] + predicted(packet)
    # The first release's exports left these as they were.
    if packet.text(VERSION) != "1":
        paths += [split("|".join(path)) for path in categories.read(packet)]
    joined = {fold("/".join(path)) for path in paths}
    whole = levels([*paths, *flat, *map(split, older)])
    for name in SLASHED_LISTS:
        paths += [_unslash(path, whole) for path in packet.items(name) if fold(path) not in joined]
    known = [level for path in paths + flat for level in path]
    flat += [split(part) for word in _beyond(older, known) for part in JOINT.split(word)]
    # A flat list repeats each path's leaf, and Lightroom's its parents too.
    covered = levels(paths + [path for path in flat if len(path) > 1])
    covered |= set(map(fold, packet.items(SYNONYM_LIST)))
    return distinct(paths + [path for path in flat if len(path) > 1 or levels([path]) - covered])


def cut_at_comma(path: KeywordPath) -> KeywordPath:
    """What darktable keeps of a keyword."""
    return split("|".join(path).partition(",")[0])


def made_whole(paths: Sequence[KeywordPath], known: Iterable[KeywordPath]) -> list[KeywordPath]:
    """Put the `known` keywords in place of what darktable has left of them."""
    wholes: dict[KeywordPath, list[KeywordPath]] = {}
    for path in without(known, (path for path in paths if path != cut_at_comma(path))):
        wholes.setdefault(key(cut_at_comma(path)), []).append(path)
    return distinct(whole for path in paths for whole in wholes.get(key(path), [path]))


def _unslash(text: str, whole: set[str]) -> KeywordPath:
    """Split at slashes, except inside a keyword that another list holds whole."""
    parts = text.split("/", 64)
    path: list[str] = []
    while parts:
        lengths = range(len(parts), 1, -1)
        length = next((n for n in lengths if fold("/".join(parts[:n])) in whole), 1)
        path += split("/".join(parts[:length]))
        del parts[:length]
    return tuple(path)


def _beyond(older: Sequence[str], known: Sequence[str]) -> list[str]:
    """Leave out the copies of XMP's keywords that an older field clipped, garbled or joined."""
    copies = set(map(fold, known))
    for word in known:
        copies.add(fold(word.encode()[:IPTC_BYTES].decode(errors="ignore")))
        copies.add(fold(word.encode("cp1252", "replace")[:IPTC_BYTES].decode("cp1252")))
    return [word for word in older if not _is_copy(word, copies)]


def _is_copy(word: str, copies: set[str]) -> bool:
    return fold(word) in copies or copies >= set(map(fold, word.split(",")))
