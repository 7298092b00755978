"""Named faces in XMP: the regions of the MWG, Microsoft and IPTC, and `PersonInImage`.

All three kinds of region refer to the pixels as they are stored, before any EXIF turn.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice

from lxml import etree

from annotator.imaging.geometry import Size, turned
from annotator.imaging.rectangles import Box, as_displayed, overlaps
from annotator.metadata.record import Region
from annotator.metadata.xmp import NAMESPACES, Element, Packet, qualified
from annotator.wording import fold, tidy

MWG, MICROSOFT, IPTC = "mwg-rs:Regions", "MP:RegionInfo", "Iptc4xmpExt:ImageRegion"
PEOPLE, DETAILS = "Iptc4xmpExt:PersonInImage", "Iptc4xmpExt:PersonInImageWDetails"
MOST_REGIONS = 500
# A rectangle that reaches this far is in pixels, whatever unit it names.
PAST_THE_EDGE = 2
MOSTLY = 0.7
# What Picasa and digiKam call a face that has no name.
NAMELESS = ("ffffffffffffffff", "unknown", "ignored", "unconfirmed")


def struct_value(struct: Element, name: str) -> str:
    """A field at any depth, be it written as an attribute or as an element."""
    found = struct.xpath(
        "string((.//@*[local-name()=$name] | .//*[local-name()=$name])[1])", name=name
    )
    return tidy(str(found))


def _numbers(struct: Element, *names: str) -> list[float]:
    """Some programs write a decimal comma."""
    return [float(struct_value(struct, name).replace(",", ".")) for name in names]


def _items(packet: Packet, name: str) -> list[Element]:
    """The structures of the outermost list in a property."""
    lists = (next(found.iter("{*}Bag", "{*}Seq"), None) for found in packet.elements(name))
    return [item for found in lists if found is not None for item in found.iterchildren("{*}li")]


def _mwg_box(item: Element) -> Box:
    x, y, width, height = _numbers(item, "x", "y", "w", "h")
    return x - width / 2, y - height / 2, x + width / 2, y + height / 2


def _microsoft_box(item: Element) -> Box:
    x, y, width, height = map(float, struct_value(item, "Rectangle").split(","))
    return x, y, x + width, y + height


def _iptc_box(item: Element) -> Box:
    if struct_value(item, "rbShape") == "circle":
        x, y, radius = _numbers(item, "rbX", "rbY", "rbRx")
        return x - radius, y - radius, x + radius, y + radius
    x, y, width, height = _numbers(item, "rbX", "rbY", "rbW", "rbH")
    return x, y, x + width, y + height


def _is_face(item: Element) -> bool:
    return struct_value(item, "Type").lower() in ("face", "")


def _as_written(packet: Packet) -> Iterator[Region]:
    kinds = (
        (filter(_is_face, _items(packet, MWG)), "Name", _mwg_box),
        (_items(packet, MICROSOFT), "PersonDisplayName", _microsoft_box),
        (_items(packet, IPTC), "PersonInImage", _iptc_box),
    )
    for items, field, box_of in kinds:
        for item in islice(items, MOST_REGIONS):
            box = None
            # A name is worth having even when its rectangle cannot be read.
            with suppress(ValueError):
                box = box_of(item)
            box = box if box and all(map(math.isfinite, box)) else None
            yield Region(
                struct_value(item, field), box, bool(box) and max(box or ()) > PAST_THE_EDGE
            )
    yield from (Region(tidy(name)) for name in packet.items(PEOPLE)[:MOST_REGIONS])
    details = _items(packet, DETAILS)[:MOST_REGIONS]
    yield from (Region(struct_value(item, "PersonName")) for item in details)


def read_regions(packet: Packet) -> tuple[Region, ...] | None:
    """None if the packet says nothing of people."""
    if not any(map(packet.has, (MWG, MICROSOFT, IPTC, PEOPLE, DETAILS))):
        return None
    return tuple(one for one in _as_written(packet) if fold(one.name) not in ("", *NAMELESS))


def displayed_faces(
    people: Iterable[Region], displayed: Size, orientation: int
) -> list[tuple[str, Box]]:
    """Each named face once, from 0 to 1 in the upright picture. Programs write one several ways."""
    width, height = turned(displayed, orientation)
    found: list[tuple[str, Box]] = []
    for person in people:
        if person.box is None:
            continue
        scale = (width, height) * 2 if person.in_pixels else (1,) * 4
        left, top, right, bottom = (
            round(min(max(edge / by, 0), 1), 5) for edge, by in zip(person.box, scale, strict=True)
        )
        box = as_displayed((left, top, right, bottom), orientation)
        is_repeat = overlaps(box, [other for _, other in found]).max(initial=0) > MOSTLY
        if left < right and top < bottom and not is_repeat:
            found.append((person.name, box))
    return found


def write_regions(
    packet: Packet, faces: Sequence[Region], stored: Size, names: Iterable[str]
) -> None:
    """Named faces as MWG regions. Other kinds of region, and faces without a name, stay.

    `names` are the photo's keywords. A name that is not among them was taken off.
    """
    kept = set(map(fold, names))
    named = {MICROSOFT: "PersonDisplayName", IPTC: "PersonInImage", DETAILS: "PersonName"}
    for kind, field in named.items():
        for item in _items(packet, kind):
            if fold(struct_value(item, field)) not in ("", *NAMELESS, *kept):
                next(item.iterancestors()).remove(item)
    if (listed := packet.items(PEOPLE)) and not kept.issuperset(map(fold, listed)):
        packet.set_items(PEOPLE, [name for name in listed if fold(name) in kept])
    items = _items(packet, MWG)
    # A region that is right already may hold more, such as another program's own fields.
    faces_now = {face: [item for item in items if _says(item, face)] for face in faces}
    standing = [same[0] for same in faces_now.values() if same]
    others = [item for item in items if item in standing or not _is_replaced(item, faces, kept)]
    missing = [face for face, same in faces_now.items() if not same]
    if len(others) == len(items) and not missing:
        return
    regions = packet.emptied(MWG)
    regions.set(qualified("rdf:parseType"), "Resource")
    _add(regions, "mwg-rs:AppliedToDimensions", "stDim", w=stored[0], h=stored[1], unit="pixel")
    bag = etree.SubElement(_add(regions, "mwg-rs:RegionList", "mwg-rs"), qualified("rdf:Bag"))
    for face in missing:
        left, top, right, bottom = face.box or (0, 0, 0, 0)
        item = etree.SubElement(bag, qualified("rdf:li"))
        struct = _add(item, "rdf:Description", "mwg-rs", Name=face.name, Type="Face")
        area = ((left + right) / 2, (top + bottom) / 2, right - left, bottom - top)
        numbers = {name: f"{value:.5f}" for name, value in zip("xywh", area, strict=True)}
        _add(struct, "mwg-rs:Area", "stArea", **numbers, unit="normalized")
    bag.extend(others)
    etree.indent(regions, space=" ", level=3)


def _says(item: Element, face: Region) -> bool:
    with suppress(ValueError):
        edges = zip(_mwg_box(item), face.box or (), strict=True)
        return struct_value(item, "Name") == face.name and all(abs(a - b) < 1e-3 for a, b in edges)
    return False


def _is_replaced(item: Element, faces: Sequence[Region], kept: set[str]) -> bool:
    """By a face in its place or of its name, or because its name was taken off."""
    if not _is_face(item):
        return False
    with suppress(ValueError):
        if (
            overlaps(_mwg_box(item), [face.box for face in faces if face.box]).max(initial=0)
            > MOSTLY
        ):
            return True
    name = fold(struct_value(item, "Name"))
    return name not in ("", *NAMELESS, *kept) or name in {fold(face.name) for face in faces}


def _add(parent: Element, name: str, prefix: str, **fields: object) -> Element:
    attributes = {qualified(f"{prefix}:{field}"): str(value) for field, value in fields.items()}
    return etree.SubElement(parent, qualified(name), attributes, {prefix: NAMESPACES[prefix]})
