"""Aperture, shutter speed, ISO and focal length, from EXIF or XMP."""

import math
import re
from collections.abc import Iterable
from contextlib import suppress

import exiv2

from annotator.metadata.embedded import FAULTS, Embedded

RATIONAL = re.compile(r"(-?[0-9]{1,12}(?:\.[0-9]{1,20})?)(?:/([0-9]{1,12}))?")
# EXIF's ISO has 16 bits, and holds this when the true value is larger or unknown.
ISO_OVERFLOW = 65_535
# In stops. Cameras write far larger APEX values for "unknown".
MOST_STOPS = 24


def aperture(source: Embedded) -> float | None:
    """The f-number."""
    from_apex = (2 ** (stops / 2) for stops in _stops(source, "ApertureValue"))
    found = _first([*_numbers(source, "FNumber"), *from_apex], 0.5, 1000)
    return found and round(found, 2)


def shutter(source: Embedded) -> float | None:
    """In seconds."""
    from_apex = (2**-stops for stops in _stops(source, "ShutterSpeedValue"))
    found = _first([*_numbers(source, "ExposureTime"), *from_apex], 1e-7, 1e6)
    return found and float(f"{found:.6g}")


def iso(source: Embedded) -> int | None:
    stated = [
        *_numbers(source, "ISOSpeedRatings"),
        _number(source.xmp.text("exifEX:PhotographicSensitivity")),
        _number(source.exif("Photo.RecommendedExposureIndex")),
    ]
    speeds = (speed for speed in stated if speed != ISO_OVERFLOW)
    found = _first(speeds, 1, 1e7) or _first([_makers_iso(source)], 1, ISO_OVERFLOW - 1)
    return round(found) if found else None


def focal_length(source: Embedded) -> float | None:
    """In millimetres: the lens's own, not its equivalent on 35 mm film."""
    found = _first(_numbers(source, "FocalLength"), 0.1, 50_000)
    return found and round(found, 2)


def _number(text: str) -> float:
    """The first of a tag's values. NaN, which is in no range, if it is malformed."""
    found = RATIONAL.fullmatch(text.partition(" ")[0])
    divisor = int(found[2] or 1) if found else 0
    return float(found[1]) / divisor if found and divisor else math.nan


def _numbers(source: Embedded, tag: str) -> list[float]:
    # Some RAW formats keep these tags in the main directory.
    texts = (*map(source.exif, (f"Photo.{tag}", f"Image.{tag}")), source.xmp.text(f"exif:{tag}"))
    return [*map(_number, texts)]


def _stops(source: Embedded, tag: str) -> list[float]:
    """APEX values. Phones write 0 for one that they do not know."""
    return [stops for stops in _numbers(source, tag) if 0 < abs(stops) < MOST_STOPS]


def _makers_iso(source: Embedded) -> float:
    """Older cameras give it only in their maker notes."""
    with suppress(*FAULTS):
        if source.image is not None:
            tags = source.image.exifData()
            if (found := exiv2.isoSpeed(tags)) is not None:
                return _number(found.print(tags))
    return math.nan


def _first(numbers: Iterable[float], least: float, most: float) -> float | None:
    return next((number for number in numbers if least <= number <= most), None)
