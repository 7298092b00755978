"""What the library knows of a photo, written where other programs look for it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

from annotator.imaging.decoding import Source, read_picture
from annotator.imaging.errors import Unreadable, Unsupported
from annotator.imaging.formats import is_video, sniff
from annotator.metadata import (
    copying,
    curation,
    field_writing,
    iptc_digest,
    keyword_lists,
    keywords,
    older_fields,
    stamps,
)
from annotator.metadata.embedded import FAULTS, Embedded, open_embedded
from annotator.metadata.exported import Exported, Original
from annotator.metadata.field_writing import PROPERTIES
from annotator.metadata.fields import FLAGS, read_fields
from annotator.metadata.reading import sidecar_fields
from annotator.metadata.record import Fields, KeywordPath, Stamp
from annotator.metadata.regions import write_regions
from annotator.metadata.values import prose
from annotator.metadata.xmp import EMPTY, VERSION, Packet, qualified

PACKET_START = '<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?>\n'
PACKET_END = '<?xpacket end="w"?>'
# 2 had no credits, flags or curation, and its stamp does not say what the picture had of them.
CURRENT_VERSION = "3"
MERGED = frozenset(
    qualified(name)
    for names in (keyword_lists.NAMES, FLAGS, *PROPERTIES.values())
    for name in names
)


def merge_sidecar(
    existing: bytes | None, exported: Exported, original: Original | None = None
) -> bytes:
    packet = Packet(existing if existing and existing.strip() else EMPTY)
    stamp, inside = stamps.read(packet) or Stamp(), Fields()
    if original and (original.sha256 != stamp.sha256 or packet.text(VERSION) != CURRENT_VERSION):
        found, inside, format = read_original(original.source)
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
    _, paths = _merge(packet, replace(exported, flat=None), said, stamp, inside.keywords or ())
    cut = {keywords.key(left) for path in paths if (left := keywords.cut_at_comma(path)) != path}
    uncut = tuple(path for path in paths if keywords.key(keywords.cut_at_comma(path)) in cut)
    stamps.write(packet, replace(stamp, written=stamps.facts(sidecar_fields(packet)), uncut=uncut))
    return packet.to_bytes()


def read_original(source: Source) -> tuple[Embedded, Fields, str]:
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
    # A text that only IPTC or EXIF has so far goes into XMP too.
    kept = {
        field: getattr(inside, field)
        for field in older_fields.TEXTS
        if not getattr(exported, field) and field not in exported.cleared
    }
    # What is left is a camera's boilerplate, which would now read as typed.
    blank = [name for name in kept if not kept[name] and found.xmp.has(PROPERTIES[name][0])]
    exported = replace(exported, **kept, cleared=[*exported.cleared, *blank])
    written, _ = _merge(found.xmp, exported, inside, Stamp(), inside.keywords or ())
    found.xmp.remove("photoshop:LegacyIPTCDigest")
    try:
        older_fields.keep_zones_unknown(image, data)
        older_fields.write(found, exported, written)
        copy = saved(image, found.xmp)
        if format == "tiff":
            return iptc_digest.in_tiff(copy)
        return iptc_digest.in_jpeg(copy) if format == "jpeg" else copy
    except FAULTS as error:
        raise Unreadable(
            "The keywords could not be embedded: the file is damaged, or has no room for so much."
        ) from error


def saved(image: Any, packet: Packet) -> bytes:
    """The file of one of exiv2's images, with this XMP. It raises one of `FAULTS`."""
    image.setXmpPacket(PACKET_START + packet.to_bytes().decode() + PACKET_END)
    image.writeXmpFromPacket(True)
    image.writeMetadata()
    return bytes(image.data())


def _merge(
    packet: Packet,
    exported: Exported,
    said: Fields,
    stamp: Stamp,
    in_picture: Sequence[KeywordPath],
) -> tuple[list[str], list[KeywordPath]]:
    """Returns the names of the fields that the packet now speaks for, and its keywords."""
    paths = keyword_lists.write(
        packet, exported.keywords, exported.predicted, in_picture, exported.flat
    )
    written, old = ["keywords"], stamps.single_values(said)

    def is_due(field: str) -> bool:
        """Whether an empty value must be written, too."""
        return field in exported.cleared or stamps.fact(field, old[field]) in stamp.written

    # Lightroom keeps a reject's stars beside its flag.
    is_flagged = exported.rating == said.rating == -1
    for field in PROPERTIES:
        value = getattr(exported, field)
        text = "" if value is None else prose(str(value))
        if (text or is_due(field)) and not (field == "rating" and is_flagged):
            written.append(field)
            field_writing.write_text(packet, field, text or ("0" if field == "rating" else ""))
    flag = -1 if exported.rating == -1 else int(exported.picked)
    field_writing.write_flag(packet, flag, exported.picked or is_due("picked"))
    if exported.favourite or is_due("favourite") or packet.has(curation.FAVOURITE):
        packet.set_text(curation.FAVOURITE, str(exported.favourite))
    curation.write(packet, exported.curation)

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
    packet.set_text(VERSION, CURRENT_VERSION)
    return written, paths
