"""Other programs read a sidecar in place of the picture's metadata, so ours starts as a copy of it.

Each copied property is listed with a digest. While nobody has changed it, it follows the picture.
"""

import re
from collections.abc import Collection

from annotator.metadata import stamps
from annotator.metadata.embedded import Embedded
from annotator.metadata.values import prose
from annotator.metadata.xmp import Packet, qualified

COPIED = "tagkin:Copied"
QUALIFIED = re.compile(r"\{[^{}*]+\}[A-Za-z_][\w.-]*", re.ASCII)
# These describe the file's own bytes, or edits that its pixels have had already.
LEFT_BEHIND = (
    qualified("tagkin:"),
    qualified("darktable:"),
    qualified("xmp:Thumbnails"),
    "{http://ns.adobe.com/xmp/note/",
    "{http://ns.adobe.com/hdr-gain-map/",
    "{http://ns.apple.com/HDRGainMap/",
    "{http://ns.google.com/photos/",
)
# XMP's counterparts of IPTC and EXIF fields, as the Metadata Working Group maps them.
COUNTERPARTS = {
    "dc:creator": ("Byline", "Image.Artist", "Image.XPAuthor"),
    "dc:rights": ("Copyright", "Image.Copyright"),
    "photoshop:AuthorsPosition": ("BylineTitle",),
    "photoshop:CaptionWriter": ("Writer",),
    "photoshop:City": ("City",),
    "photoshop:Country": ("CountryName",),
    "photoshop:Credit": ("Credit",),
    "photoshop:Headline": ("Headline",),
    "photoshop:Instructions": ("SpecialInstructions",),
    "photoshop:Source": ("Source",),
    "photoshop:State": ("ProvinceState",),
    "photoshop:TransmissionReference": ("TransmissionReference",),
    "Iptc4xmpCore:CountryCode": ("CountryCode",),
    "Iptc4xmpCore:Location": ("SubLocation",),
}


def as_xmp(picture: Embedded) -> Packet:
    """All that the picture says which belongs in a sidecar."""
    packet = Packet(picture.xmp.to_bytes(), salvage=True)
    for name in packet.names():
        if name.startswith(LEFT_BEHIND):
            packet.remove(name)
    for name, (iptc, *exif) in COUNTERPARTS.items():
        older = [*picture.iptc.get(iptc, [])] or [*filter(None, map(picture.exif, exif))][:1]
        texts = [*filter(None, map(prose, older))]
        if not texts or packet.text(name):
            continue
        if name == "dc:creator":
            packet.set_items(name, texts, "Seq")
        elif name == "dc:rights":
            packet.set_default_language(name, texts[0])
        else:
            packet.set_text(name, texts[0])
    return packet


def follow(sidecar: Packet, picture: Packet, merged_later: Collection[str]) -> None:
    """Copy the picture's properties, but none that was changed or deleted in the sidecar."""
    copied = {name: it for name, it in _copied(sidecar).items() if name not in merged_later}
    for name in dict.fromkeys([*picture.names(), *copied]):
        was, now = _digest(sidecar, name), _digest(picture, name)
        if name in merged_later or was != copied.get(name, ""):
            continue
        if now != was:
            sidecar.copy_from(picture, name)
        copied[name] = now
    sidecar.set_items(COPIED, [f"{digest} {name}" for name, digest in copied.items() if digest])


def without_copies(sidecar: Packet) -> Packet:
    """What the sidecar says of its own."""
    copies = [name for name, digest in _copied(sidecar).items() if digest == _digest(sidecar, name)]
    own = Packet(sidecar.to_bytes()) if copies else sidecar
    for name in copies:
        own.remove(name)
    return own


def _copied(sidecar: Packet) -> dict[str, str]:
    known = (item.partition(" ") for item in sidecar.items(COPIED))
    return {name: digest for digest, _, name in known if QUALIFIED.fullmatch(name)}


def _digest(packet: Packet, name: str) -> str:
    return stamps.digest(*packet.contents(name)) if packet.has(name) else ""
