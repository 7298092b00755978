"""What the library knows of a photo, written where other programs look for it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from annotator.imaging.decoding import Source, read_picture
from annotator.imaging.errors import Unreadable, Unsupported
from annotator.imaging.formats import is_video, sniff
from annotator.metadata import addresses, copying, field_writing, keyword_lists, keywords, stamps
from annotator.metadata.embedded import FAULTS, Embedded, open_embedded
from annotator.metadata.exported import Exported, Original
from annotator.metadata.field_writing import PROPERTIES
from annotator.metadata.fields import read_fields
from annotator.metadata.reading import sidecar_fields
from annotator.metadata.record import Fields, KeywordPath, Stamp
from annotator.metadata.regions import write_regions
from annotator.metadata.values import prose
from annotator.metadata.xmp import EMPTY, VERSION, Packet, qualified

PACKET_START = '<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?>\n'
PACKET_END = '<?xpacket end="w"?>'
# Older fields for the same things. Readers would bring a removed value back from them.
OLDER_FIELDS = {
    "keywords": ("Iptc.Application2.Keywords", "Exif.Image.XPKeywords"),
    "title": ("Iptc.Application2.ObjectName", "Exif.Image.XPTitle"),
    "caption": ("Iptc.Application2.Caption", "Exif.Image.ImageDescription"),
    "rating": ("Exif.Image.Rating", "Exif.Image.RatingPercent"),
    "taken": (
        *("Exif.Photo.DateTimeOriginal", "Exif.Photo.OffsetTimeOriginal"),
        *("Exif.Image.DateTimeOriginal", "Iptc.Application2.DateCreated"),
        *("Iptc.Application2.TimeCreated", "Exif.Photo.SubSecTimeOriginal"),
    ),
    "address": tuple(f"Iptc.Application2.{name}" for name in (*addresses.IPTC, "CountryCode")),
    "position": tuple(
        f"Exif.GPSInfo.GPS{axis}{part}"
        for axis in ("Latitude", "Longitude")
        for part in ("", "Ref")
    ),
}
MERGED = frozenset(
    qualified(name) for names in (keyword_lists.NAMES, *PROPERTIES.values()) for name in names
)


def merge_sidecar(
    existing: bytes | None, exported: Exported, original: Original | None = None
) -> bytes:
    packet = Packet(existing if existing and existing.strip() else EMPTY)
    stamp, inside = stamps.read(packet) or Stamp(), Fields()
    if original and original.sha256 != stamp.sha256:
        found, inside, format = _read_original(original.source)
        _start_from(packet, copying.as_xmp(found), exported)
        stamp = Stamp(
            fingerprint=original.fingerprint,
            perceptual_hash=original.perceptual_hash,
            shot=inside.moment.clock if inside.moment else None,
            format=format,
            sha256=original.sha256,
            seen=stamps.facts(inside),
            written=stamp.written,
        )
    said = sidecar_fields(packet)
    _, paths = _merge(packet, exported, said, stamp, inside.keywords or ())
    cut = {keywords.key(left) for path in paths if (left := keywords.cut_at_comma(path)) != path}
    uncut = tuple(path for path in paths if keywords.key(keywords.cut_at_comma(path)) in cut)
    stamps.write(packet, replace(stamp, written=stamps.facts(sidecar_fields(packet)), uncut=uncut))
    return packet.to_bytes()


def _read_original(source: Source) -> tuple[Embedded, Fields, str]:
    if isinstance(source, Path) and is_video(source):
        from annotator.imaging.video.reading import open_video
        from annotator.metadata.video_fields import read_video_metadata

        with open_video(source) as video:
            said = read_video_metadata(video, source)
            return said.embedded, said.dated(source.name), video.format
    data = read_picture(source)
    found = open_embedded(data)
    return found, read_fields(found), sniff(data) or ""


def _start_from(sidecar: Packet, picture: Packet, exported: Exported) -> None:
    """A sidecar that another program started is that program's to keep complete."""
    names = [name for name in sidecar.names() if not name.startswith(qualified("tagkin:"))]
    is_bare = not names or (sidecar.has(VERSION) and MERGED.issuperset(names))
    if not (is_bare or sidecar.has(copying.COPIED)):
        return
    if not sidecar.has(copying.COPIED):
        # What the library has no value for here is a camera's boilerplate.
        fields = [field for field in PROPERTIES if getattr(exported, field) not in ("", None)]
        for name in chain(keyword_lists.NAMES, *(PROPERTIES[field] for field in fields)):
            if not sidecar.has(name):
                sidecar.copy_from(picture, name)
    copying.follow(sidecar, picture, MERGED)


def embed(data: bytes, exported: Exported) -> bytes:
    """A copy of the file with new metadata. The compressed picture is not touched."""
    from annotator.imaging.frames import count_frames
    from annotator.imaging.raw import is_dng_or_plain

    format = sniff(data)
    if format not in ("jpeg", "png", "webp") and not (format == "tiff" and is_dng_or_plain(data)):
        raise Unsupported("Keywords can be embedded only in JPEG, TIFF, DNG, PNG and WebP.")
    if format == "tiff" and count_frames(data, format) > 1:  # exiv2 would drop pages
        raise Unsupported("Keywords cannot be embedded in a TIFF with several pages.")
    found = open_embedded(data)
    if not found.complete:
        raise Unreadable("The file's metadata is damaged, so it cannot be rewritten.")
    image, inside = found.image, read_fields(found)
    written, _ = _merge(found.xmp, exported, inside, Stamp(), inside.keywords or ())
    stale = {key for name in written for key in OLDER_FIELDS.get(name, ())}
    try:
        for tags in (image.exifData(), image.iptcData()):
            position = tags.begin()
            while position != tags.end():
                if position.key() in stale:
                    position = tags.erase(position)
                else:
                    next(position)
        if "orientation" in written:
            image.exifData()["Exif.Image.Orientation"] = exported.orientation
        packet = found.xmp.to_bytes().decode()
        image.setXmpPacket(PACKET_START + packet + PACKET_END)
        image.writeXmpFromPacket(True)
        image.writeMetadata()
        return bytes(image.data())
    except FAULTS as error:
        raise Unreadable(
            "The keywords could not be embedded: the file is damaged, or has no room for so much."
        ) from error


def _merge(
    packet: Packet,
    exported: Exported,
    said: Fields,
    stamp: Stamp,
    in_picture: Sequence[KeywordPath],
) -> tuple[list[str], list[KeywordPath]]:
    """Returns the names of the fields that the packet now speaks for, and its keywords."""
    paths = keyword_lists.write(packet, exported.keywords, exported.predicted, in_picture)
    written, old = ["keywords"], stamps.single_values(said)
    for field in PROPERTIES:
        value = getattr(exported, field)
        text = "" if value is None else prose(str(value))
        is_outdated = stamps.fact(field, old[field]) in stamp.written
        if text or field in exported.cleared or is_outdated:
            written.append(field)
            field_writing.write_text(packet, field, text or ("0" if field == "rating" else ""))

    def differs(field: str) -> bool:
        fact = stamps.fact(field, getattr(exported, field))
        return fact != stamps.fact(field, old[field]) if old[field] else fact not in stamp.seen

    is_vaguer = (
        exported.taken and old["taken"] and exported.taken.precision != old["taken"].precision
    )
    if exported.taken and (differs("taken") or is_vaguer):
        written.append("taken")
        field_writing.write_moment(packet, exported.taken)
    if exported.address is not None:
        written += ["position", "address"]
        field_writing.write_place(packet, exported.position, exported.address)
    elif exported.position and differs("position"):
        written.append("position")
        field_writing.write_position(packet, exported.position)
    if exported.orientation and exported.orientation != said.orientation:
        written.append("orientation")
        field_writing.write_orientation(packet, exported.orientation, exported.stored_size)
    write_regions(packet, exported.faces, exported.stored_size, chain(*exported.keywords))
    packet.set_text(VERSION, "2")
    return written, paths
