"""Places in words: those typed in IPTC or XMP, and those that a person set in Tagkin."""

from dataclasses import astuple

from annotator.metadata import values
from annotator.metadata.embedded import Embedded
from annotator.metadata.record import Address, Placement
from annotator.metadata.regions import struct_value
from annotator.metadata.xmp import Packet
from annotator.wording import tidy

# Each in the order of an `Address`.
PROPERTIES = ("Iptc4xmpCore:Location", "photoshop:City", "photoshop:State", "photoshop:Country")
IPTC = ("SubLocation", "City", "ProvinceState", "CountryName")
IN_STRUCTURES = ("Sublocation", "City", "ProvinceState", "CountryName")
STRUCTURES = ("Iptc4xmpExt:LocationCreated", "Iptc4xmpExt:LocationShown")
# "latitude|longitude|name", of which any may be empty.
PLACEMENT = "tagkin:Place"


def listed(xmp: Packet) -> Address:
    return Address(*(tidy(xmp.text(name)) for name in PROPERTIES))


def typed_place(source: Embedded) -> str | None:
    """From the first set of fields that has anything, as a mix of two could name no real place."""
    structures = (
        next(found.iter("{*}li"), found)
        for name in STRUCTURES
        for found in source.xmp.elements(name)
    )
    addresses = (
        listed(source.xmp),
        Address(*(tidy(source.first_iptc(name)) for name in IPTC)),
        *(Address(*(struct_value(one, name) for name in IN_STRUCTURES)) for one in structures),
    )
    return next(filter(None, map(str, addresses)), None)


def placement(xmp: Packet, position: tuple[float, float] | None) -> Placement | None:
    """None once another program has put another position or place in the same source."""
    try:
        latitude, longitude, name = xmp.text(PLACEMENT).split("|", 2)
        ours = values.position(float(latitude), float(longitude)) if latitude else None
    except ValueError:
        return None
    is_moved = position and not is_same(position, ours)
    is_renamed = any(part not in name for part in astuple(listed(xmp)))
    return None if is_moved or is_renamed else Placement(ours, tidy(name))


def is_same(one: tuple[float, float] | None, other: tuple[float, float] | None) -> bool:
    if one is None or other is None:
        return one == other
    # Programs round a position when they save it again.
    return all(abs(a - b) < 1e-4 for a, b in zip(one, other, strict=True))
