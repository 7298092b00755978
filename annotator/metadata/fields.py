"""Which field is read from where. docs/formats.md has the same as a table."""

import re
from collections.abc import Iterable
from typing import TypeVar

from annotator.metadata import (
    addresses,
    captions,
    credits,
    curation,
    dating,
    exposure,
    keywords,
    stamps,
    values,
)
from annotator.metadata.embedded import Embedded
from annotator.metadata.record import Fields, KeywordPath
from annotator.metadata.regions import read_regions
from annotator.metadata.xmp import VERSION, Packet
from annotator.wording import fold, tidy

T = TypeVar("T")

SIZES = (("tiff:ImageWidth", "tiff:ImageLength"), ("exif:PixelXDimension", "exif:PixelYDimension"))
DIGIKAM_LABELS = dict(
    enumerate(["Red", "Orange", "Yellow", "Green", "Blue", "Purple", "Gray", "Black", "White"], 1)
)
DARKTABLE_LABELS = dict(enumerate(["Red", "Yellow", "Green", "Blue", "Purple"]))
# Each program's flag, with 1 for a pick and -1 for a reject. digiKam's 2 is "pending".
FLAGS = {
    "xmpDM:pick": {"1": 1, "0": 0, "-1": -1},
    "xmpDM:good": {"true": 1, "false": -1},
    "digiKam:PickLabel": {"3": 1, "2": 0, "0": 0, "1": -1},
}


def first(candidates: Iterable[T | None]) -> T | None:
    return next((found for found in candidates if found is not None and found != ""), None)


def read_fields(source: Embedded) -> Fields:
    xmp, exif, iptc = source.xmp, source.exif, source.first_iptc
    make = exif("Image.Make") or xmp.text("tiff:Make")
    model = exif("Image.Model") or xmp.text("tiff:Model")
    ours, position, flag = xmp.has(VERSION), _position(source), _flag(xmp)

    def described(name: str, *older: str) -> str | None:
        is_copied = xmp.text(name) and xmp.text(name) in older and not xmp.has_own_twins
        if ours and xmp.has(name) and not is_copied:
            return values.prose(xmp.text(name))
        return first(values.description(text, make, model) for text in (xmp.text(name), *older))

    twins = (iptc("Caption"), exif("Image.ImageDescription"), exif("Image.XPComment"))
    caption = described("dc:description", *twins)
    return Fields(
        taken=dating.taken(source),
        digitised=dating.digitised(source),
        by_satellite=dating.by_satellite(source, position),
        edited=dating.saved(source),
        position=position,
        typed_place=addresses.typed_place(source),
        placement=addresses.placement(xmp, position),
        orientation=_orientation(source),
        stored_size=_stored_size(xmp),
        camera=values.camera(make, model) or None,
        lens=_lens(source),
        aperture=exposure.aperture(source),
        shutter=exposure.shutter(source),
        iso=exposure.iso(source),
        focal_length=exposure.focal_length(source),
        title=described("dc:title", iptc("ObjectName"), exif("Image.XPTitle")),
        caption=captions.in_comments(source, make, model) if caption is None else caption,
        label=_exported_label(xmp) if ours and xmp.has("xmp:Label") else _label(xmp),
        picked=None if flag is None else flag > 0,
        creator=credits.creator(source, (make, model)),
        copyright=credits.copyright_notice(source, (make, model)),
        identifier=credits.identifier(source),
        rating=first(
            [
                flag if flag == -1 else None,
                values.rating(xmp.text("xmp:Rating")),
                values.rating(exif("Image.Rating")),
                values.rating_from_percent(xmp.text("MicrosoftPhoto:Rating")),
            ]
        ),
        keywords=_keywords(source),
        people=read_regions(xmp),
        favourite=curation.yes_or_no(xmp, curation.FAVOURITE),
        curation=curation.read(xmp),
        predicted=keywords.predicted(xmp) if ours or xmp.has(keywords.PREDICTED_LIST) else None,
    )


def _orientation(source: Embedded) -> int | None:
    """Decoders go by EXIF alone, so only a sidecar's XMP counts."""
    text = source.exif("Image.Orientation") if source.image else source.xmp.text("tiff:Orientation")
    return int(text) if text in set("12345678") else None


def _stored_size(xmp: Packet) -> tuple[int, int] | None:
    for names in SIZES:
        width, height = map(xmp.text, names)
        if re.fullmatch("[0-9]{1,9} [0-9]{1,9}", f"{width} {height}"):
            return int(width), int(height)
    return None


def _position(source: Embedded) -> tuple[float, float] | None:
    for read, prefix in ((source.exif, "GPSInfo.GPS"), (source.xmp.text, "exif:GPS")):
        latitude, longitude = (
            values.coordinate(read(prefix + axis), read(f"{prefix}{axis}Ref"))
            for axis in ("Latitude", "Longitude")
        )
        if position := values.position(latitude, longitude):
            return position
    return None


def _lens(source: Embedded) -> str | None:
    names = (
        source.exif("Photo.LensModel"),
        *map(source.xmp.text, ("exifEX:LensModel", "aux:Lens")),
    )
    # With a manual lens, cameras write dashes or zeros.
    named = first(tidy(name) for name in names if name.strip("-0.mf/ "))
    return named or tidy(source.maker_lens()) or None


def _flag(xmp: Packet) -> int | None:
    return first(codes.get(xmp.text(name).lower()) for name, codes in FLAGS.items())


def _label(xmp: Packet) -> str | None:
    def named(name: str, labels: dict[int, str]) -> str | None:
        return first(label for code, label in labels.items() if str(code) == xmp.text(name))

    return first(
        [
            tidy(xmp.text("xmp:Label")),
            named("digiKam:ColorLabel", DIGIKAM_LABELS),
            named("darktable:colorlabels", DARKTABLE_LABELS),
        ]
    )


def _exported_label(xmp: Packet) -> str:
    """darktable changes only its own list, which an export leaves in line with the label."""
    label, stamp = tidy(xmp.text("xmp:Label")), stamps.read(xmp)
    codes = xmp.items("darktable:colorlabels")
    theirs = [name for code, name in DARKTABLE_LABELS.items() if str(code) in codes]
    is_as_written = stamp and stamps.fact("label", label) in stamp.written
    is_changed = theirs and is_as_written and fold(label) not in map(fold, theirs)
    return theirs[0] if is_changed else label


def _keywords(source: Embedded) -> list[KeywordPath] | None:
    older = [*source.iptc.get("Keywords", []), *source.exif("Image.XPKeywords").split(";")]
    found = keywords.merged(source.xmp, older)
    given = [path for path in found if not keywords.is_internal(path)]
    # An empty list says "none". A list of internal tags alone says nothing.
    emptied = source.xmp.has(VERSION) or (source.xmp.has(keywords.FLAT_LIST) and not found)
    return given if given or emptied else None
