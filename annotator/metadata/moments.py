"""When a photo was taken, and how exactly that is known."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from email.utils import parsedate_to_datetime
from enum import IntEnum, StrEnum

from annotator.wording import tidy

DATE = re.compile(
    r"(\d{4})(?:[-:/.](\d\d?)(?:[-:/.](\d\d?))?)?"
    r"(?:[T ]+(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)?|[ :]+)? ?(?:GMT|UTC)?(Z|[-+]\d\d?:?\d*)?"
)
OFFSET = re.compile(r"([-+])(\d\d?):?([0-5]\d)?")
EPOCH = datetime(1970, 1, 1)
# A date of zero, as Unix, QuickTime and Windows count.
UNSET_CLOCKS = (EPOCH, datetime(1904, 1, 1), datetime(1601, 1, 1))
YEARS = range(1000, 2201)


class Precision(IntEnum):
    TIME = 0
    DAY = 1
    MONTH = 2
    YEAR = 3
    # A year, give or take a few.
    ABOUT = 4
    DECADE = 5


class DatedBy(StrEnum):
    METADATA = ""
    NAME = "name"
    GPS = "gps"
    PERSON = "person"
    # A duplicate that was put in the trash.
    COPY = "copy"
    # When a program last saved the picture, and the file's own time.
    SAVED = "saved"
    FILE = "file"

    @property
    def is_guess(self) -> bool:
        return self in (DatedBy.SAVED, DatedBy.FILE)


MONTHS_IN = {Precision.MONTH: 1, Precision.YEAR: 12, Precision.ABOUT: 12, Precision.DECADE: 120}


@dataclass(frozen=True)
class Moment:
    # The camera's wall clock, or the start of the day, month, year or decade.
    clock: datetime
    # In minutes east of UTC.
    offset: int | None
    precision: Precision = Precision.TIME
    millisecond: int = 0

    @property
    def has_time(self) -> bool:
        return self.precision == Precision.TIME

    @property
    def end(self) -> datetime:
        if self.precision not in MONTHS_IN:
            return self.clock + (timedelta(seconds=1) if self.has_time else timedelta(days=1))
        years, month = divmod(self.clock.month - 1 + MONTHS_IN[self.precision], 12)
        return datetime(self.clock.year + years, month + 1, 1)

    def holds(self, other: "Moment") -> bool:
        return self.clock <= other.clock and other.end <= self.end

    def isoformat(self) -> str:
        """ISO 8601, with as many parts as are known."""
        return self.clock.isoformat()[: (19, 10, 7, 4, 4, 4)[self.precision]]

    def __str__(self) -> str:
        """Without the time of day."""
        year = self.clock.year
        day, month = f"{self.clock.day} {self.clock:%B} {year}", f"{self.clock:%B} {year}"
        return (day, day, month, str(year), f"about {year}", f"{year}s")[self.precision]


def moment(value: str, zone: str = "", fraction: str = "") -> Moment | None:
    """As EXIF, XMP or IPTC has it, or None. Parts that are missing or zero are unknown."""
    found = DATE.fullmatch(tidy(value))
    if not found:
        return None
    year, month, day, hour, minute, second = (int(part or 0) for part in found.groups()[:6])
    precision = Precision.TIME if found[4] else Precision.DAY
    if not (month and day):
        precision = Precision.MONTH if month else Precision.YEAR
        month, day, hour, minute, second = month or 1, 1, 0, 0, 0
    try:
        # Some cameras count the hours from 1 to 24.
        clock = datetime(year, month, day, 0 if hour == 24 else hour, minute, second)
    except ValueError:
        return None
    if year not in YEARS or (clock in UNSET_CLOCKS and precision <= Precision.DAY):
        return None
    if precision != Precision.TIME:
        return Moment(clock, None, precision)
    digits = re.match("[0-9]{0,3}", found[7] or fraction.strip())
    millisecond = int(digits[0].ljust(3, "0")) if digits else 0
    return Moment(clock, offset(found[8] or zone), precision, millisecond)


def moment_in_words(value: str) -> Moment | None:
    """Also as in "Sat, 17 Mar 2018 10:00:00 +0100" or "Sat Mar 17 10:00:00 2018"."""
    with suppress(ValueError, OverflowError):
        value = parsedate_to_datetime(value).isoformat()
    return moment(value)


def offset(zone: str) -> int | None:
    if zone == "Z":
        return 0
    found = OFFSET.fullmatch(zone.strip())
    if not found or int(found[2]) > 14:
        return None
    return (int(found[2]) * 60 + int(found[3] or 0)) * (-1 if found[1] == "-" else 1)


def zone_text(minutes: int) -> str:
    """Such as +05:30."""
    hours, rest = divmod(abs(minutes), 60)
    return f"{'-' if minutes < 0 else '+'}{hours:02}:{rest:02}"


def is_long_before(typed: Moment, clock: Moment) -> bool:
    """Then the clock is that of the scanner, or of the camera that copied a print."""
    return typed.end + timedelta(days=1) < clock.clock
