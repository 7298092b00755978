"""The EXIF, IPTC and XMP inside a picture, found by exiv2."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import exiv2

from annotator.imaging import jpeg
from annotator.imaging.errors import Unreadable
from annotator.imaging.formats import sniff
from annotator.metadata import values
from annotator.metadata.xmp import EMPTY, Packet

exiv2.LogMsg.setLevel(exiv2.LogMsg.Level.mute)

# What exiv2's bindings raise for a bad file or field.
FAULTS = (exiv2.Exiv2Error, RuntimeError, ValueError, IndexError, OverflowError)
XMP_ROOT = re.compile(rb"<(x:x[am]pmeta|rdf:RDF)[\s>]")
LONGEST_SCANNED = 1 << 22


@dataclass
class Embedded:
    """Empty for a sidecar, apart from `xmp`."""

    xmp: Packet
    image: Any = None  # exiv2's, which owns the EXIF
    complete: bool = True  # whether exiv2 read it without a fault
    iptc: dict[str, list[str]] = field(default_factory=dict)

    def datum(self, key: str) -> Any:
        if self.image is None:
            return None
        tags = self.image.exifData()
        found = tags.findKey(exiv2.ExifKey(f"Exif.{key}"))
        return None if found == tags.end() else found

    def exif(self, key: str) -> str:
        """A tag such as Image.Make, as text."""
        with suppress(*FAULTS):
            if (datum := self.datum(key)) is not None:
                if key.startswith("Image.XP"):
                    return _bytes(datum).decode("utf-16-le", "ignore").partition("\0")[0].strip()
                return _text(datum.toString()).partition("\0")[0].strip()
        return ""

    def maker_lens(self) -> str:
        """Older cameras give only a lens code, in their maker notes."""
        with suppress(*FAULTS):
            if self.image is not None:
                tags = self.image.exifData()
                if (found := exiv2.lensName(tags)) is not None:
                    name = _text(found.print(tags))
                    return name if re.search(r"\d ?mm", name) else ""
        return ""

    def first_iptc(self, name: str) -> str:
        return next(iter(self.iptc.get(name, [])), "")


def open_embedded(data: bytes) -> Embedded:
    """Whatever can be read: exiv2 keeps what it found before a fault."""
    format = sniff(data)
    image, complete = _read(data) if format else (None, True)
    if not complete and format == "jpeg":
        image, complete = _read(jpeg.parse(data).whole)
    found = Embedded(Packet(EMPTY), image, complete)
    packet = b""
    if image is not None:
        for datum in image.iptcData():
            with suppress(*FAULTS):
                found.iptc.setdefault(datum.tagName(), []).append(_text(datum.toString()))
        # Otherwise exiv2 rebuilds the packet, with namespaces remembered from earlier files.
        image.writeXmpFromPacket(True)
        packet = image.xmpPacket().encode(errors="surrogateescape")
        if not packet and (datum := found.datum("Image.XMLPacket")) is not None:
            packet = _bytes(datum)
    # XMP is made to be found by scanning. exiv2 misses it in GIF, and in some HEIC and AVIF.
    if not packet and (format in ("gif", "heic", "avif") or not complete):
        start = data.find(b"<x:xmpmeta")
        packet = data[start : start + LONGEST_SCANNED] if start >= 0 else b""
    # Cut off the padding, and whatever a scan or a careless writer left after the XML.
    if (root := XMP_ROOT.search(packet)) and (end := packet.find(b"</%b>" % root[1])) > 0:
        with suppress(Unreadable):
            xml = values.text(packet[root.start() : end + len(root[1]) + 3])
            found.xmp = Packet(xml.encode(), salvage=True)
    return found


def _read(data: bytes) -> tuple[Any, bool]:
    image = None
    try:
        image = exiv2.ImageFactory.open(data)
        image.readMetadata()
    except FAULTS:
        return image, False
    return image, True


def _bytes(datum: Any) -> bytes:
    value = datum.value()
    return bytes(value.data()) if isinstance(value, exiv2.DataValue) else b""


def _text(escaped: str) -> str:
    return values.text(escaped.encode(errors="surrogateescape"))
