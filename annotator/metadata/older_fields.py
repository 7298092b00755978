"""Repeats a copy's XMP in IPTC and EXIF, which agencies and older programs read instead."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import astuple
from fractions import Fraction
from typing import Any

import exiv2

from annotator.metadata import addresses, keywords
from annotator.metadata.credits import BETWEEN_CREATORS
from annotator.metadata.embedded import Embedded
from annotator.metadata.exported import Exported
from annotator.metadata.moments import Moment, Precision, zone_text

RECORD = "Iptc.Application2."
UTF_8 = "\x1b%G"
# The most bytes that IPTC's Information Interchange Model 4.2 allows.
IPTC_BYTES = {
    "Keywords": keywords.IPTC_BYTES,
    "ObjectName": 64,
    "CountryName": 64,
    "Caption": 2000,
    "Copyright": 128,
    "Headline": 256,
    "SpecialInstructions": 256,
    "CountryCode": 3,
}
USUAL_BYTES = 32
# For each field: its IPTC data set, its EXIF tag, and the tag that Windows would show before both.
TEXTS = {
    "title": ("ObjectName", None, "Image.XPTitle"),
    "caption": ("Caption", "Image.ImageDescription", None),
    "creator": ("Byline", "Image.Artist", "Image.XPAuthor"),
    "copyright": ("Copyright", "Image.Copyright", None),
}
DATE_TAGS = tuple(f"Photo.{name}Original" for name in ("DateTime", "OffsetTime", "SubSecTime"))


def write(found: Embedded, exported: Exported, written: Collection[str]) -> None:
    """`written` names the fields that XMP speaks for. All others stay as they are."""
    image = found.image
    declare_utf_8(found)
    flat = found.xmp.items(keywords.FLAT_LIST)
    set_iptc(image, "Keywords", [word for word in flat if "|" not in word])
    _set_exif(image, "Image.XPKeywords", None)
    for field, (data_set, tag, windows) in TEXTS.items():
        if field in written:
            text = getattr(exported, field) or ""
            set_iptc(
                image, data_set, text.split(BETWEEN_CREATORS) if field == "creator" else [text]
            )
            if tag:
                _set_exif(image, tag, text)
            if windows:
                _set_exif(image, windows, None)
    if "rating" in written:
        erase(image.exifData(), lambda key: key.startswith("Exif.Image.Rating"))
    if "orientation" in written:
        _set_exif(image, "Image.Orientation", exported.orientation)
    if exported.taken and "taken" in written:
        _write_exif_date(image, exported.taken)
    if exported.taken and ("taken" in written or "DateCreated" not in found.iptc):
        _write_iptc_date(image, exported.taken)
    if "position" in written:
        _write_position(image, exported.position)
    if exported.address is not None:
        for name, text in zip(addresses.IPTC, astuple(exported.address), strict=True):
            set_iptc(image, name, [text])
        set_iptc(image, "CountryCode", [found.xmp.text("Iptc4xmpCore:CountryCode")])


def declare_utf_8(found: Embedded) -> None:
    """The fields that stay are converted, or the declaration would garble them."""
    tags = found.image.iptcData()
    texts = {name: iter(values) for name, values in found.iptc.items()}
    for datum in tags:
        text = next(texts.get(datum.tagName(), iter(())), "")
        if datum.typeId() == exiv2.TypeId.string and not text.isascii():
            datum.setValue(text)
    tags["Iptc.Envelope.CharacterSet"] = UTF_8
    tags["Iptc.Envelope.ModelVersion"] = tags[f"{RECORD}RecordVersion"] = 4


def set_iptc(image: Any, name: str, texts: Sequence[str]) -> None:
    tags, limit = image.iptcData(), IPTC_BYTES.get(name, USUAL_BYTES)
    erase(tags, lambda key: key == RECORD + name)
    for text in dict.fromkeys(text.encode()[:limit].decode(errors="ignore") for text in texts):
        if text:
            datum = exiv2.Iptcdatum(exiv2.IptcKey(RECORD + name))
            datum.setValue(text)
            tags.add(datum)


def erase(tags: Any, is_unwanted: Callable[[str], bool]) -> None:
    position = tags.begin()
    while position != tags.end():
        if is_unwanted(position.key()):
            position = tags.erase(position)
        else:
            next(position)


def _set_exif(image: Any, tag: str, value: object) -> None:
    erase(image.exifData(), lambda key: key == f"Exif.{tag}")
    if value:
        image.exifData()[f"Exif.{tag}"] = value


def _write_exif_date(image: Any, moment: Moment) -> None:
    """EXIF has no way to leave out the time of day, so a vaguer date is in XMP alone."""
    values = (
        moment.clock.isoformat(" ").replace("-", ":"),
        None if moment.offset is None else zone_text(moment.offset),
        moment.millisecond and f"{moment.millisecond:03}",
    )
    for tag, value in zip(DATE_TAGS, values, strict=True):
        _set_exif(image, tag, moment.has_time and value)
    _set_exif(image, "Image.DateTimeOriginal", None)


def _write_iptc_date(image: Any, moment: Moment) -> None:
    day = moment.clock.date().isoformat() if moment.precision <= Precision.DAY else ""
    set_iptc(image, "DateCreated", [day])
    # IPTC's time needs a zone, and none is made up.
    zone = zone_text(moment.offset) if moment.has_time and moment.offset is not None else ""
    set_iptc(image, "TimeCreated", [zone and f"{moment.clock:%H:%M:%S}{zone}"])


def keep_zones_unknown(image: Any, file: bytes) -> None:
    """exiv2 takes an IPTC time without a zone for UTC, and would write it back so."""
    for datum in image.iptcData():
        if datum.typeId() == exiv2.TypeId.time:
            time = datum.toString()[:8].replace(":", "")
            if bytes([0x1C, datum.record(), datum.tag(), 0, len(time)]) + time.encode() in file:
                datum.setValue(exiv2.StringValue(time))


def _write_position(image: Any, position: tuple[float, float] | None) -> None:
    """The altitude, direction and so on belonged to the old position."""
    erase(image.exifData(), lambda key: key.startswith("Exif.GPSInfo.") or "GPSTag" in key)
    if position is None:
        return
    _set_exif(image, "GPSInfo.GPSVersionID", "2 3 0 0")
    for axis, degrees, sides in zip(("Latitude", "Longitude"), position, ("NS", "EW"), strict=True):
        minutes, seconds = divmod(Fraction(round(abs(degrees) * 3600e5), 10**5), 60)
        ratios = ((minutes // 60, 1), (minutes % 60, 1), seconds.as_integer_ratio())
        _set_exif(image, f"GPSInfo.GPS{axis}Ref", sides[degrees < 0])
        text = " ".join(f"{top}/{bottom}" for top, bottom in ratios)
        _set_exif(image, f"GPSInfo.GPS{axis}", text)
