"""XMP as an XML tree, so that an odd property spoils no other and unknown ones stay."""

import copy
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
    "xmpDM": "http://ns.adobe.com/xmp/1.0/DynamicMedia/",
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
    "acdsee": "http://ns.acdsee.com/iptc/1.0/",
    "Iptc4xmpCore": "http://iptc.org/std/Iptc4xmpCore/1.0/xmlns/",
    "Iptc4xmpExt": "http://iptc.org/std/Iptc4xmpExt/2008-02-29/",
    "MP": "http://ns.microsoft.com/photo/1.2/",
    "mwg-rs": "http://www.metadataworkinggroup.com/schemas/regions/",
    "stArea": "http://ns.adobe.com/xmp/sType/Area#",
    "stDim": "http://ns.adobe.com/xap/1.0/sType/Dimensions#",
    "tagkin": "urn:tagkin:xmp:1.0/",
}
# Marks a packet that Tagkin wrote, in which an empty field was emptied on purpose.
VERSION = "tagkin:Version"
EMPTY = (
    f'<x:xmpmeta xmlns:x="adobe:ns:meta/">\n <rdf:RDF xmlns:rdf="{NAMESPACES["rdf"]}">\n'
    " </rdf:RDF>\n</x:xmpmeta>"
).encode()


def qualified(name: str) -> str:
    if name.startswith("{"):
        return name
    prefix, _, local = name.partition(":")
    return f"{{{NAMESPACES[prefix]}}}{local}"


LANGUAGE, ITEM, ABOUT = qualified("xml:lang"), qualified("rdf:li"), qualified("rdf:about")


def _is_property(tag: str) -> bool:
    return tag.startswith("{") and not tag.startswith((qualified("rdf:"), qualified("xml:")))


class Packet:
    """Properties go by their usual prefix, such as dc:subject, whatever prefix the file uses.

    Any property can also be named as {namespace}name.
    """

    def __init__(self, data: bytes, salvage: bool = False) -> None:
        parser = etree.XMLParser(
            resolve_entities=False, no_network=True, recover=salvage, strip_cdata=False
        )
        try:
            root = etree.fromstring(data.lstrip(), parser)
        except etree.XMLSyntaxError as error:
            raise Unreadable("The sidecar is cut short or damaged.") from error
        rdf = None if root is None else next(root.iter(qualified("rdf:RDF")), None)
        if rdf is None:
            raise Unreadable("The sidecar is not XMP.")
        self.tree, self.rdf = root.getroottree(), rdf
        if self.tree.docinfo.doctype:
            raise Unreadable("The sidecar has a DOCTYPE, which XMP does not allow.")

    def to_bytes(self) -> bytes:
        return etree.tostring(self.tree, encoding="utf-8", xml_declaration=False) + b"\n"

    def _places(self, name: str) -> Iterator[tuple[Element, str]]:
        """Where a property may be. Windows writes its namespace without the last slash."""
        for description in self.rdf.iterchildren("{*}*"):
            for tag in dict.fromkeys([qualified(name), qualified(name).replace("/}", "}")]):
                yield description, tag

    def elements(self, name: str) -> list[Element]:
        return [found for parent, tag in self._places(name) for found in parent.iterchildren(tag)]

    def _attributes(self, name: str) -> list[tuple[Element, str]]:
        return [(parent, tag) for parent, tag in self._places(name) if tag in parent.attrib]

    def has(self, name: str) -> bool:
        return bool(self._attributes(name) or self.elements(name))

    @property
    def has_own_twins(self) -> bool:
        """Whether Tagkin wrote its texts into IPTC and EXIF too. It once erased them there."""
        return self.text(VERSION) not in ("", "1", "2")

    def names(self) -> list[str]:
        """Of every property, as {namespace}name."""
        tags = [
            str(tag)
            for description in self.rdf.iterchildren("{*}*")
            for tag in (*description.attrib, *(one.tag for one in description.iterchildren("{*}*")))
        ]
        return [tag for tag in dict.fromkeys(tags) if _is_property(tag)]

    def contents(self, name: str) -> list[str]:
        """All the text in a property, however a program has laid out its structure."""
        found = [parent.get(tag, "") for parent, tag in self._attributes(name)]
        for element in self.elements(name):
            for part in element.iter("{*}*"):
                found += [part.text or ""]
                found += [str(it) for tag, it in part.attrib.items() if _is_property(str(tag))]
        return sorted(filter(None, map(str.strip, found)))

    def remove(self, name: str) -> None:
        for parent, tag in self._attributes(name):
            del parent.attrib[tag]
        for element in self.elements(name):
            next(element.iterancestors()).remove(element)

    def copy_from(self, other: "Packet", name: str) -> None:
        """Have this property as the other packet has it, or not at all."""
        self.remove(name)
        for parent, tag in other._attributes(name)[:1]:
            self._description(tag, parent).set(tag, parent.get(tag, ""))
        for element in other.elements(name)[:1]:
            self._description(str(element.tag), element).append(copy.deepcopy(element))

    def items(self, name: str) -> list[str]:
        """The values of a list, or the one value of a plain property; default language first."""
        values = [parent.get(tag, "") for parent, tag in self._attributes(name)]
        for element in self.elements(name):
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
            self.emptied(name).text = text or None

    def set_default_language(self, name: str, text: str) -> None:
        """Translations stay."""
        lists = [found for old in self.elements(name) for found in old.iterchildren("{*}Alt")]
        choices = lists[0] if lists else etree.SubElement(self.emptied(name), qualified("rdf:Alt"))
        for item in list(choices):
            if item.get(LANGUAGE, "x-default") == "x-default":
                choices.remove(item)
        item = etree.SubElement(choices, ITEM, {LANGUAGE: "x-default"})
        item.text = text or None
        choices.insert(0, item)

    def set_items(self, name: str, items: Sequence[str], kind: str = "Bag") -> None:
        element = self.emptied(name)
        container = etree.SubElement(element, qualified(f"rdf:{kind}"))
        for item in items:
            etree.SubElement(container, ITEM).text = item
        etree.indent(element, space=" ", level=3)

    def emptied(self, name: str) -> Element:
        """The property's one element, without content, where it was or else at the end."""
        for parent, tag in self._attributes(name):
            del parent.attrib[tag]
        elements = self.elements(name)
        for repeat in elements[1:]:
            next(repeat.iterancestors()).remove(repeat)
        if elements:
            elements[0].clear(keep_tail=True)
            return elements[0]
        description = self._description(qualified(name))
        element = etree.SubElement(description, qualified(name))
        before = element.getprevious()
        if before is None:
            description.text = "\n   "
        else:
            before.tail = "\n   "
        element.tail = "\n  "
        return element

    def _description(self, tag: str, source: Element | None = None) -> Element:
        """One that declares the tag's namespace. All must be about the same thing."""
        namespace = tag[1:].partition("}")[0]
        prefixes = NAMESPACES if source is None else source.nsmap
        declared = {prefix: uri for prefix, uri in prefixes.items() if prefix and uri == namespace}
        descriptions = list(self.rdf.iterchildren(qualified("rdf:Description")))
        for description in descriptions:
            if namespace in description.nsmap.values():
                return description
        about = descriptions[0].get(ABOUT, "") if descriptions else ""
        description = etree.SubElement(
            self.rdf, qualified("rdf:Description"), {ABOUT: about}, declared
        )
        description.tail = "\n "
        return description
