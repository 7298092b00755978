"""What an export notes in a sidecar, so that later changes on either side can be told from it.

Values are noted as short digests, called facts. A keyword that was removed is thus not spelled out.
"""

import hashlib
import re
from typing import Any

from annotator.metadata import keywords, moments
from annotator.metadata.record import Fields, KeywordPath, Stamp
from annotator.metadata.xmp import VERSION, Packet

PICTURE, SEEN, WRITTEN, UNCUT = "tagkin:Picture", "tagkin:Seen", "tagkin:Written", "tagkin:Uncut"
IDENTITY = re.compile(r"(\w+) (\w+) (\w+) (-?\d{1,19}) ?([\dT:-]*)")


def digest(*parts: object) -> str:
    return hashlib.blake2b("\n".join(map(str, parts)).encode(), digest_size=5).hexdigest()


def fact(name: str, value: Any) -> str:
    if name == "taken":
        return digest(name, value.isoformat(), value.offset)
    if name == "position":
        return digest(name, *(f"{degrees:.5f}" for degrees in value))
    if name == "people":
        places = ([one.name, *(f"{edge:.3f}" for edge in one.box or ())] for one in value)
        return digest(name, *sorted(places))
    return digest(name, value)


def keyword_fact(path: KeywordPath) -> str:
    return digest("keyword", "|".join(path).casefold())


def single_values(fields: Fields) -> dict[str, Any]:
    """All but the keywords. None is silence."""
    names = (
        "position",
        "camera",
        "lens",
        "title",
        "caption",
        "label",
        "rating",
        "picked",
        "favourite",
        "creator",
        "copyright",
        "identifier",
        "orientation",
        "people",
    )
    is_typed = fields.taken and not fields.taken.has_time
    return {
        "taken": fields.taken if is_typed else fields.moment,
        **{name: getattr(fields, name) for name in names},
    }


def facts(fields: Fields) -> frozenset[str]:
    singles = (fact(name, it) for name, it in single_values(fields).items() if it is not None)
    return frozenset([*singles, *map(keyword_fact, fields.keywords or ())])


def read(packet: Packet) -> Stamp | None:
    """None unless Tagkin wrote the packet."""
    if not packet.has(VERSION):
        return None
    identity = IDENTITY.fullmatch(packet.text(PICTURE))
    format, sha256, fingerprint, bits, taken = identity.groups() if identity else ("",) * 5
    return Stamp(
        fingerprint=fingerprint,
        perceptual_hash=int(bits or 0),
        shot=moment.clock if (moment := moments.moment(taken)) else None,
        format=format,
        sha256=sha256,
        seen=frozenset(packet.text(SEEN).split()),
        written=frozenset(packet.text(WRITTEN).split()),
        uncut=tuple(map(keywords.split, packet.items(UNCUT))),
    )


def write(packet: Packet, stamp: Stamp) -> None:
    shot = stamp.shot.isoformat() if stamp.shot else ""
    identity = (stamp.format, stamp.sha256, stamp.fingerprint, stamp.perceptual_hash, shot)
    for name, words in (
        (PICTURE, map(str, identity) if stamp.fingerprint else ()),
        (SEEN, sorted(stamp.seen)),
        (WRITTEN, sorted(stamp.written)),
    ):
        if text := " ".join(words).strip():
            packet.set_text(name, text)
        else:
            packet.remove(name)
    if stamp.uncut:
        packet.set_items(UNCUT, ["|".join(path) for path in stamp.uncut])
    else:
        packet.remove(UNCUT)
