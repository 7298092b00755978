"""Which of a file's many dates says when the photo was taken."""

import re
from contextlib import suppress
from fractions import Fraction

from annotator.metadata.embedded import Embedded
from annotator.metadata.moments import Moment, is_long_before, moment, moment_in_words
from annotator.metadata.typed_dates import NoDate, typed_date
from annotator.metadata.zones import local_moment

CIRCA = "Iptc4xmpExt:CircaDateCreated"


def taken(source: Embedded) -> Moment | None:
    exif, xmp = source.exif, source.xmp.text
    with suppress(NoDate):
        circa = typed_date(xmp(CIRCA))
        # Another program may have set a date since, and left this field.
        if circa.holds(moment(xmp("photoshop:DateCreated")) or circa):
            return circa
    return _best(
        _of_exif(source, "Original"),
        moment(exif("Image.DateTimeOriginal")),
        moment(xmp("exif:DateTimeOriginal")),
        moment(xmp("photoshop:DateCreated")),
        _of_iptc(source, "DateCreated", "TimeCreated"),
    )


def digitised(source: Embedded) -> Moment | None:
    xmp = source.xmp.text
    return _best(
        _of_exif(source, "Digitized"),
        *(moment(xmp(name)) for name in ("xmp:CreateDate", "exif:DateTimeDigitized")),
        _of_iptc(source, "DigitizationDate", "DigitizationTime"),
        moment_in_words(source.png_text("Creation Time")),
    )


def saved(source: Embedded) -> Moment | None:
    names = ("tiff:DateTime", "xmp:ModifyDate", "MicrosoftPhoto:DateAcquired")
    texts = (source.exif("Image.DateTime"), *map(source.xmp.text, names))
    return _best(*map(moment, texts))


def by_satellite(source: Embedded, position: tuple[float, float] | None) -> Moment | None:
    parts = re.findall(r"\d{1,10}/[1-9]\d{0,9}", source.exif("GPSInfo.GPSTimeStamp"))
    time = ":".join(f"{int(Fraction(part)):02}" for part in parts)
    utc = moment(f"{source.exif('GPSInfo.GPSDateStamp')} {time}")
    return local_moment(utc.clock, position) if utc and utc.has_time else None


def _of_exif(source: Embedded, which: str) -> Moment | None:
    tags = (f"Photo.{name}{which}" for name in ("DateTime", "OffsetTime", "SubSecTime"))
    return moment(*map(source.exif, tags))


def _of_iptc(source: Embedded, *names: str) -> Moment | None:
    return moment(" ".join(map(source.first_iptc, names)))


def _best(*moments: Moment | None) -> Moment | None:
    """The first with a time of day, unless someone has typed a date that is long before it."""
    known = [one for one in moments if one]
    timed = next((one for one in known if one.has_time), None)
    typed = (one for one in known if not one.has_time)
    return next((one for one in typed if not timed or is_long_before(one, timed)), timed)
