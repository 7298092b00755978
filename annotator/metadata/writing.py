"""Keywords, title, caption, label and rating, written where other programs look for them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from annotator.imaging.errors import Unreadable, Unsupported
from annotator.imaging.formats import sniff
from annotator.metadata import keywords
from annotator.metadata.record import KeywordPath
from annotator.metadata.values import prose
from annotator.metadata.xmp import EMPTY, VERSION, Packet

PACKET_START = '<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?>\n'
PACKET_END = '<?xpacket end="w"?>'
# Older fields for the same things. Readers would bring a removed value back from them.
OLDER_FIELDS = {
    "keywords": ("Iptc.Application2.Keywords", "Exif.Image.XPKeywords"),
    "title": ("Iptc.Application2.ObjectName", "Exif.Image.XPTitle"),
    "caption": ("Iptc.Application2.Caption", "Exif.Image.ImageDescription"),
    "rating": ("Exif.Image.Rating", "Exif.Image.RatingPercent"),
}


@dataclass(frozen=True)
class Exported:
    """An empty title, caption, label or rating leaves the file's alone, unless it is `cleared`."""

    keywords: Sequence[KeywordPath] = ()
    predicted: Sequence[KeywordPath] = ()
    title: str | None = None
    caption: str | None = None
    label: str | None = None
    rating: int | None = None
    cleared: Collection[str] = ()  # the names of the fields that a person emptied


def merge_sidecar(existing: bytes | None, exported: Exported) -> bytes:
    packet = Packet(existing if existing and existing.strip() else EMPTY)
    _merge(packet, exported)
    return packet.to_bytes()


def embed(data: bytes, exported: Exported) -> bytes:
    """A copy of the file with new metadata. The compressed picture is not touched."""
    from annotator.imaging.frames import count_frames
    from annotator.imaging.raw import is_dng_or_plain
    from annotator.metadata.embedded import FAULTS, open_embedded

    format = sniff(data)
    if format not in ("jpeg", "png", "webp") and not (format == "tiff" and is_dng_or_plain(data)):
        raise Unsupported("Keywords can be embedded only in JPEG, TIFF, DNG, PNG and WebP.")
    if format == "tiff" and count_frames(data, format) > 1:  # exiv2 would drop pages
        raise Unsupported("Keywords cannot be embedded in a TIFF with several pages.")
    found = open_embedded(data)
    if not found.complete:
        raise Unreadable("The file's metadata is damaged, so it cannot be rewritten.")
    image, written = found.image, _merge(found.xmp, exported)
    stale = {key for name in written for key in OLDER_FIELDS.get(name, ())}
    try:
        for tags in (image.exifData(), image.iptcData()):
            position = tags.begin()
            while position != tags.end():
                if position.key() in stale:
                    position = tags.erase(position)
                else:
                    next(position)
        packet = found.xmp.to_bytes().decode()
        image.setXmpPacket(PACKET_START + packet + PACKET_END)
        image.writeXmpFromPacket(True)
        image.writeMetadata()
        return bytes(image.data())
    except FAULTS as error:
        detail = getattr(error, "message", error)
        raise Unreadable(f"The keywords could not be embedded: {detail}.") from error


def _merge(packet: Packet, exported: Exported) -> list[str]:
    """Returns the names of the fields that the packet now speaks for."""
    _merge_keywords(packet, exported)
    written = ["keywords"]
    rating = None if exported.rating is None else str(exported.rating)
    for field, name, value, empty, write in (
        ("title", "dc:title", exported.title, "", packet.set_default_language),
        ("caption", "dc:description", exported.caption, "", packet.set_default_language),
        ("label", "xmp:Label", exported.label, "", packet.set_text),
        ("rating", "xmp:Rating", rating, "0", packet.set_text),
    ):
        text = prose(value or "")
        if text or field in exported.cleared:
            written.append(field)
            if not packet.has(name) or prose(packet.text(name)) != (text or empty):
                write(name, text or empty)
    packet.set_text(VERSION, "1")
    return written


def _merge_keywords(packet: Packet, exported: Exported) -> None:
    given, predicted = (
        keywords.distinct(keywords.split("|".join(path)) for path in paths)
        for paths in (exported.keywords, exported.predicted)
    )
    predicted = keywords.without(predicted, given)
    paths = given + predicted
    internal = [path for path in keywords.merged(packet) if keywords.is_internal(path)]
    internal_words = keywords.levels(internal)

    def write(name: str, items: list[str], separator: str, kind: str = "Bag") -> None:
        kept = [
            item
            for item in packet.items(name)
            if keywords.is_internal(path := keywords.split(item, separator))
            or (name == keywords.FLAT_LIST and path and keywords.levels([path]) <= internal_words)
        ]
        packet.set_items(name, list(dict.fromkeys(kept + items)), kind)

    write(keywords.FLAT_LIST, [leaf for (leaf,) in keywords.distinct(p[-1:] for p in paths)], "|")
    for names, separator in ((keywords.PIPED_LISTS, "|"), (keywords.SLASHED_LISTS, "/")):
        for name in names:
            # All programs read Lightroom's list, but prefer their own if it is there.
            if name == "lr:hierarchicalSubject" or packet.has(name):
                kind = "Seq" if name == "digiKam:TagsList" else "Bag"
                write(name, [separator.join(path) for path in paths], separator, kind)
    if predicted or packet.has(keywords.PREDICTED_LIST):
        packet.set_items(keywords.PREDICTED_LIST, ["|".join(path) for path in predicted])
