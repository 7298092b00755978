"""XMP as an XML tree, so that an odd property spoils no other and unknown ones stay."""

from collections.abc import Iterator, Sequence
from typing import TypeAlias

from lxml import etree

from annotator.imaging.errors import Unreadable

Element: TypeAlias = etree._Element

NAMESPACES = {
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "xml": "http://www.w3.org/XML/1998/namespace",
    "dc": "http://purl.org/dc/elements/1.1/",
    "xmp": "http://ns.adobe.com/xap/1.0/",
    "exif": "http://ns.adobe.com/exif/1.0/",
    "exifEX": "http://cipa.jp/exif/1.0/",
    "aux": "http://ns.adobe.com/exif/1.0/aux/",
    "tiff": "http://ns.adobe.com/tiff/1.0/",
    "photoshop": "http://ns.adobe.com/photoshop/1.0/",
    "lr": "http://ns.adobe.com/lightroom/1.0/",
    "digiKam": "http://www.digikam.org/ns/1.0/",
    "darktable": "http://darktable.sf.net/",
    "MicrosoftPhoto": "http://ns.microsoft.com/photo/1.0/",
    "mediapro": "http://ns.iview-multimedia.com/mediapro/1.0/",
    "tagkin": "urn:tagkin:xmp:1.0/",
}
# Marks a packet that Tagkin wrote, in which an empty field was emptied on purpose.
VERSION = "tagkin:Version"
EMPTY = (
    f'<x:xmpmeta xmlns:x="adobe:ns:meta/">\n <rdf:RDF xmlns:rdf="{NAMESPACES["rdf"]}">\n'
    " </rdf:RDF>\n</x:xmpmeta>"
).encode()


def qualified(name: str) -> str:
    prefix, _, local = name.partition(":")
    return f"{{{NAMESPACES[prefix]}}}{local}"


LANGUAGE, ITEM, ABOUT = qualified("xml:lang"), qualified("rdf:li"), qualified("rdf:about")


class Packet:
    """Properties go by their usual prefix, such as dc:subject, whatever prefix the file uses."""

    def __init__(self, data: bytes, salvage: bool = False) -> None:
        parser = etree.XMLParser(
            resolve_entities=False, no_network=True, recover=salvage, strip_cdata=False
        )
        try:
            root = etree.fromstring(data.lstrip(), parser)
        except etree.XMLSyntaxError as error:
            raise Unreadable(f"The XMP is not well-formed XML: {error.msg}.") from error
        rdf = None if root is None else next(root.iter(qualified("rdf:RDF")), None)
        if rdf is None:
            raise Unreadable("The sidecar is not XMP.")
        self.tree, self.rdf = root.getroottree(), rdf
        if self.tree.docinfo.doctype:
            raise Unreadable("The XMP has a DOCTYPE, which XMP does not allow.")

    def to_bytes(self) -> bytes:
        return etree.tostring(self.tree, encoding="utf-8", xml_declaration=False) + b"\n"

    def _places(self, name: str) -> Iterator[tuple[Element, str]]:
        """Where a property may be. Windows writes its namespace without the last slash."""
        for description in self.rdf.iterchildren("{*}*"):
            for tag in dict.fromkeys([qualified(name), qualified(name).replace("/}", "}")]):
                yield description, tag

    def _elements(self, name: str) -> list[Element]:
        return [found for parent, tag in self._places(name) for found in parent.iterchildren(tag)]

    def _attributes(self, name: str) -> list[tuple[Element, str]]:
        return [(parent, tag) for parent, tag in self._places(name) if tag in parent.attrib]

    def has(self, name: str) -> bool:
        return bool(self._attributes(name) or self._elements(name))

    def items(self, name: str) -> list[str]:
        """The values of a list, or the one value of a plain property; default language first."""
        values = [parent.get(tag, "") for parent, tag in self._attributes(name)]
        for element in self._elements(name):
            items = sorted(element.iter(ITEM), key=lambda item: item.get(LANGUAGE) != "x-default")
            values += [item.xpath("string()") for item in items or [element]]
        return [str(value).strip() for value in values]

    def text(self, name: str) -> str:
        return next(iter(self.items(name)), "")

    def set_text(self, name: str, text: str) -> None:
        if attributes := self._attributes(name):
            for parent, tag in attributes:
                parent.set(tag, text)
        else:
            self._emptied(name).text = text

    def set_default_language(self, name: str, text: str) -> None:
        """Translations stay."""
        lists = [found for old in self._elements(name) for found in old.iterchildren("{*}Alt")]
        choices = lists[0] if lists else etree.SubElement(self._emptied(name), qualified("rdf:Alt"))
        for item in list(choices):
            if item.get(LANGUAGE, "x-default") == "x-default":
                choices.remove(item)
        item = etree.SubElement(choices, ITEM, {LANGUAGE: "x-default"})
        item.text = text
        choices.insert(0, item)

    def set_items(self, name: str, items: Sequence[str], kind: str = "Bag") -> None:
        element = self._emptied(name)
        container = etree.SubElement(element, qualified(f"rdf:{kind}"))
        for item in items:
            etree.SubElement(container, ITEM).text = item
        etree.indent(element, space=" ", level=3)

    def _emptied(self, name: str) -> Element:
        """The property's one element, without content, where it was or else at the end."""
        for parent, tag in self._attributes(name):
            del parent.attrib[tag]
        elements = self._elements(name)
        for repeat in elements[1:]:
            next(repeat.iterancestors()).remove(repeat)
        if elements:
            elements[0].clear(keep_tail=True)
            return elements[0]
        description = self._description(name.partition(":")[0])
        element = etree.SubElement(description, qualified(name))
        before = element.getprevious()
        if before is None:
            description.text = "\n   "
        else:
            before.tail = "\n   "
        element.tail = "\n  "
        return element

    def _description(self, prefix: str) -> Element:
        """One that declares this namespace. All of a packet's must be about the same thing."""
        descriptions = list(self.rdf.iterchildren(qualified("rdf:Description")))
        for description in descriptions:
            if NAMESPACES[prefix] in description.nsmap.values():
                return description
        about = descriptions[0].get(ABOUT, "") if descriptions else ""
        description = etree.SubElement(
            self.rdf, qualified("rdf:Description"), {ABOUT: about}, {prefix: NAMESPACES[prefix]}
        )
        description.tail = "\n "
        return description
