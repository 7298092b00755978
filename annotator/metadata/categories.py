"""`acdsee:categories`, a tree of keywords as XML inside XMP. digiKam writes it too."""

from collections.abc import Iterable

from lxml import etree

from annotator.metadata.record import KeywordPath
from annotator.metadata.xmp import Element, Packet

NAME = "acdsee:categories"


def read(packet: Packet) -> list[KeywordPath]:
    parser = etree.XMLParser(resolve_entities=False, no_network=True, recover=True)
    root = etree.fromstring(packet.text(NAME).encode() or b"<Categories/>", parser)
    return [
        tuple(level.text or "" for level in (*reversed([*one.iterancestors("Category")]), one))
        for one in (() if root is None else root.iter("Category"))
        if one.get("Assigned") == "1"
    ]


def write(packet: Packet, paths: Iterable[KeywordPath]) -> None:
    nodes: dict[KeywordPath, Element] = {(): etree.Element("Categories")}
    for path in paths:
        for start in (path[: depth + 1] for depth in range(len(path))):
            if start not in nodes:
                nodes[start] = etree.SubElement(nodes[start[:-1]], "Category", Assigned="0")
                nodes[start].text = start[-1]
        nodes[path].set("Assigned", "1")
    packet.set_text(NAME, etree.tostring(nodes[()], encoding="unicode"))
