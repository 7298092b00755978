"""The EXIF, IPTC and XMP inside a picture, found by exiv2."""

import json
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import brotli
import exiv2

from annotator.imaging import jpeg
from annotator.imaging.boxes import boxes
from annotator.imaging.errors import Unreadable
from annotator.imaging.formats import sniff
from annotator.metadata import values
from annotator.metadata.xmp import EMPTY, Packet

exiv2.LogMsg.setLevel(exiv2.LogMsg.Level.mute)

# What exiv2's bindings raise for a bad file or field.
FAULTS = (exiv2.Exiv2Error, RuntimeError, ValueError, IndexError, OverflowError)
XMP_ROOT = re.compile(rb"<(x:x[am]pmeta|rdf:RDF)[\s>]")
MOST_PACKETS = 16
# Programs write a PNG's text before its pixels, or else after them.
PNG_HEAD = 1 << 16


@dataclass
class Embedded:
    """Empty for a sidecar, apart from `xmp`."""

    xmp: Packet
    image: Any = None  # exiv2's, which owns the EXIF
    complete: bool = True  # whether exiv2 read it without a fault
    iptc: dict[str, list[str]] = field(default_factory=dict)
    png: bytes = b""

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

    def user_comment(self) -> str:
        """Its first eight bytes name an encoding."""
        # A value of a numeric type has no data().
        with suppress(*FAULTS, AttributeError):
            if (datum := self.datum("Photo.UserComment")) is not None:
                raw, order = bytes(datum.value().data()), self.image.byteOrder()
                if not raw.startswith(b"UNICODE"):
                    codec = "iso2022_jp" if raw.startswith(b"JIS") else None
                    is_named = raw.startswith((b"ASCII", b"JIS", bytes(8), b" " * 8))
                    content = raw[8 * is_named :].rstrip(b"\0 ")
                    return content.decode(codec) if codec else values.text(content)
                return _utf_16(raw[8:], order == exiv2.ByteOrder.bigEndian)
        return ""

    def jpeg_comment(self) -> str:
        with suppress(*FAULTS):
            if self.image is not None and not self.png:
                return _text(self.image.comment())
        return ""

    def png_text(self, keyword: str) -> str:
        found = re.search(rb"(?s)(.{4})(tE|zT|iT)Xt%b\0" % keyword.encode(), self.png)
        if found is None:
            return ""
        content = self.png[found.end() : found.start() + 8 + int.from_bytes(found[1])]
        is_packed = found[2] == b"zT" or (found[2] == b"iT" and content.startswith(b"\1"))
        # After a method, or after a flag, a method, a language and a translated keyword.
        start = {b"zT": content[1:], b"iT": content[2:].split(b"\0", 2)[-1]}
        content = start.get(found[2], content)
        with suppress(zlib.error):
            return values.text(
                zlib.decompressobj().decompress(content, PNG_HEAD) if is_packed else content
            )
        return ""

    def first_iptc(self, name: str) -> str:
        return next(iter(self.iptc.get(name, [])), "")


def open_embedded(data: bytes) -> Embedded:
    """Whatever can be read: exiv2 keeps what it found before a fault."""
    format = sniff(data)
    if format == "jxl":
        data = _jxl_metadata(data)
    image, complete = _read(data) if format else (None, True)
    if not complete and format == "jpeg":
        image, complete = _read(jpeg.parse(data).whole)
    found = Embedded(Packet(EMPTY), image, complete, png=_ends(data) if format == "png" else b"")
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
        if (encoding := json.detect_encoding(packet)) != "utf-8":
            packet = packet.decode(encoding, "ignore").encode()
    # XMP is made to be found by scanning, and exiv2 does not hand it over from these formats.
    if not packet and (format in ("gif", "heic", "avif", "jxl") or not complete):
        packet = data
    found.xmp = packet_in(packet)
    return found


def packet_in(data: bytes) -> Packet:
    packet, *others = list(islice(_packets(data), MOST_PACKETS)) or [Packet(EMPTY)]
    # A phone writes one more for each gain map or depth map, in no fixed order.
    for other in others:
        packet.rdf.extend(list(other.rdf))
    return packet


def _packets(data: bytes) -> Iterator[Packet]:
    """Without their padding, or whatever a careless writer left around the XML."""
    end = 0
    while root := XMP_ROOT.search(data, end):
        end = data.find(closing := b"</%b>" % root[1], root.end())
        if end < 0:
            return
        with suppress(Unreadable):
            yield Packet(values.text(data[root.start() : end] + closing).encode(), salvage=True)


def _jxl_metadata(data: bytes) -> bytes:
    """A JPEG XL container with only the metadata, which encoders compress and exiv2 cannot."""
    parts = []
    for kind, start, end in boxes(data):
        if kind in (b"JXL ", b"ftyp", b"Exif", b"xml ", b"brob"):
            content = data[start:end]
            if kind == b"brob":
                with suppress(brotli.error):
                    kind, content = content[:4], brotli.decompress(content[4:])
            parts += [(len(content) + 8).to_bytes(4), kind, content]
    return b"".join(parts)


def _read(data: bytes) -> tuple[Any, bool]:
    image = None
    if not data:
        return None, True
    try:
        image = exiv2.ImageFactory.open(data)
        image.readMetadata()
    except FAULTS:
        return image, False
    return image, True


def _ends(png: bytes) -> bytes:
    return png[:PNG_HEAD] + png[PNG_HEAD:][-PNG_HEAD:]


def _utf_16(raw: bytes, is_big_endian: bool) -> str:
    """Windows writes it little-endian whatever the file's order, which Latin letters betray."""
    high, low = raw[0::2].count(0), raw[1::2].count(0)
    is_big_endian = high > low if abs(high - low) > 1 else is_big_endian
    has_mark = raw.startswith((b"\xff\xfe", b"\xfe\xff"))
    codec = "utf-16" if has_mark else "utf-16-be" if is_big_endian else "utf-16-le"
    return raw[: len(raw) // 2 * 2].decode(codec).rstrip("\0")


def _bytes(datum: Any) -> bytes:
    value = datum.value()
    return bytes(value.data()) if isinstance(value, exiv2.DataValue) else b""


def _text(escaped: str) -> str:
    return values.text(escaped.encode(errors="surrogateescape"))
