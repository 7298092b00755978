"""Carries an original's metadata over to a copy for strangers.

Only the standard fields go. Maker notes, thumbnails and other programs' namespaces can hold a
position, a folder's name or the picture before its crop, in forms that cannot all be known.
"""

from collections.abc import Sequence
from contextlib import suppress

import exiv2

from annotator.imaging.delivery import Bare
from annotator.imaging.errors import Unreadable
from annotator.metadata import addresses, copying, older_fields, regions
from annotator.metadata.embedded import FAULTS, Embedded, open_embedded
from annotator.metadata.writing import saved
from annotator.metadata.xmp import EMPTY, Packet, qualified

STANDARD_XMP = (
    *map(qualified, ("dc:", "xmp:", "photoshop:", "Iptc4xmpCore:", "Iptc4xmpExt:")),
    *map(qualified, ("exif:", "exifEX:", "aux:", "tiff:Make", "tiff:Model")),
    "{http://ns.adobe.com/xap/1.0/rights/}",
    "{http://ns.useplus.org/ldf/xmp/1.0/}",
    "{http://creativecommons.org/ns#}",
)
# These are of the original's pixels, or are its owner's notes.
OF_THE_ORIGINAL = (
    *("exif:Pixel", "exif:ColorSpace", "exif:MakerNote", "exif:UserComment", "exif:NativeDigest"),
    *("photoshop:ColorMode", "photoshop:ICCProfile", "photoshop:History", "xmp:Thumbnails"),
    *("photoshop:DocumentAncestors", "photoshop:SidecarForExtension", regions.IPTC),
)
LOCATION_XMP = (
    *("exif:GPS", "exifEX:GPS", "dc:coverage", "Iptc4xmpCore:CountryCode"),
    *addresses.PROPERTIES,
    *addresses.STRUCTURES,
)
LOCATION_IPTC = (*addresses.IPTC, "CountryCode", "LocationCode", "LocationName")
IMAGE_TAGS = (
    *("Make", "Model", "Software", "DateTime", "Artist", "Copyright", "ImageDescription"),
    *("XResolution", "YResolution", "ResolutionUnit"),
)
TAGS_LEFT_BEHIND = (
    *("MakerNote", "UserComment", "InteroperabilityTag", "SubjectArea", "SubjectLocation"),
    *("CFAPattern", "Gamma"),
)
# EXIF 2.32, for an sRGB picture in YCbCr.
REQUIRED_TAGS = {
    "Photo.ExifVersion": "48 50 51 50",
    "Photo.FlashpixVersion": "48 49 48 48",
    "Photo.ColorSpace": 1,
    "Photo.ComponentsConfiguration": "1 2 3 0",
    "Image.YCbCrPositioning": 1,
}


def carried(bare: Bare, file: bytes, sidecars: Sequence[bytes], location: bool) -> bytes:
    """`file` is the original, and `sidecars` are its XMP, weakest first."""
    original = open_embedded(file)
    packet, overruled = _xmp(original, sidecars, location)
    try:
        image = exiv2.ImageFactory.open(bare.data)
        image.readMetadata()
        if original.image is not None:
            _copy_tags(original, image, location)
            older_fields.keep_zones_unknown(image, file)
        for name, (data_set, *_) in copying.COUNTERPARTS.items():
            if qualified(name) in overruled:
                older_fields.set_iptc(image, data_set, packet.items(name))
        tags = image.exifData()
        for key, value in {**REQUIRED_TAGS, "Image.Orientation": bare.orientation}.items():
            tags[f"Exif.{key}"] = value
        tags["Exif.Photo.PixelXDimension"], tags["Exif.Photo.PixelYDimension"] = bare.size
        return saved(image, packet)
    except FAULTS as error:
        raise Unreadable("The file's metadata is damaged, or too much for a JPEG.") from error


def _xmp(original: Embedded, sidecars: Sequence[bytes], location: bool) -> tuple[Packet, set[str]]:
    """Also the names of the properties that a sidecar gave."""
    unwanted = tuple(map(qualified, (*OF_THE_ORIGINAL, *(() if location else LOCATION_XMP))))
    sources = [copying.as_xmp(original)]
    sources += (copying.without_copies(Packet(content)) for content in sidecars)
    packet, overruled = Packet(EMPTY), set()
    for source in sources:
        for name in source.names():
            if name.startswith(STANDARD_XMP) and not name.startswith(unwanted):
                packet.copy_from(source, name)
                overruled |= set() if source is sources[0] else {name}
    return packet, overruled


def _copy_tags(original: Embedded, image: "exiv2.Image", location: bool) -> None:
    for datum in original.image.exifData():
        group, name = datum.groupName(), datum.tagName()
        is_known = not name.startswith("0x")
        if (
            (group == "Image" and name in IMAGE_TAGS)
            or (group == "Photo" and is_known and name not in TAGS_LEFT_BEHIND)
            or (group == "GPSInfo" and location)
        ):
            with suppress(*FAULTS):
                image.exifData().add(datum)
    for datum in original.image.iptcData():
        name = datum.tagName()
        may_tell_place = name in LOCATION_IPTC or name.startswith("0x")
        if not name.startswith("Preview") and (location or not may_tell_place):
            with suppress(*FAULTS):
                image.iptcData().add(datum)
