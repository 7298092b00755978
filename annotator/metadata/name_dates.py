"""The dates that phones, messengers and people put in a file's name."""

import re
from datetime import datetime, timedelta

from annotator.metadata.moments import EPOCH, Moment, Precision, moment
from annotator.metadata.zones import local_moment

YEAR, MONTH, DAY = r"(?P<year>(?:18|19|20)\d\d)", r"(?P<month>[01]\d)", r"(?P<day>[0-3]\d)"
TIME = (
    r"(?:(?:[-_ T.]|,? [^\W\d]{1,3}(?: las)? )?"
    r"(?P<hour>[0-2]?\d)(?P<mark>[-_.: ]?)(?P<minute>[0-5]\d)(?P=mark)(?P<second>[0-5]\d)"
    r"(?:[-_.]?(?P<fraction>\d{3}))?(?:\s?(?P<half>[AP])M\b)?)?"
)
YEAR_FIRST = re.compile(rf"(?<!\d){YEAR}(?P<gap>[-_. ]?){MONTH}(?P=gap){DAY}{TIME}(?!\d)", re.I)
YEAR_LAST = re.compile(rf"(?<!\d){DAY}(?P<gap>[-_.]){MONTH}(?P=gap){YEAR}{TIME}(?!\d)", re.I)
# Milliseconds from 1970, as Facebook, WeChat and Android's galleries write them.
UNIX = re.compile(r"(?:FB_IMG_|mmexport|wx_camera_|IMG_|image_)?(1[2-9]\d{8})\d{3}(?![\d_])", re.I)
HASH = re.compile(r"(?=[-0-9]*[a-f])[-0-9a-f]{24}", re.I)
# Google's camera names its files in UTC.
IN_UTC = ("PXL_",)


def date_in_name(name: str, position: tuple[float, float] | None = None) -> Moment | None:
    """A bare year does not count, since a camera's counter looks the same."""
    if HASH.search(name):
        return None
    if found := UNIX.match(name):
        read: Moment | None = local_moment(EPOCH + timedelta(seconds=int(found[1])), position)
    else:
        matches = (*YEAR_FIRST.finditer(name), *filter(_is_day_first, YEAR_LAST.finditer(name)))
        read = next(filter(None, map(_moment, matches)), None)
        if read and read.has_time and name.startswith(IN_UTC):
            read = local_moment(read.clock, position)
    return read if read and read.clock < datetime.now() + timedelta(days=2) else None


def _is_day_first(found: re.Match[str]) -> bool:
    """Without dots, 03-04-2018 may be American."""
    return found["gap"] == "." or int(found["day"]) > 12 or found["day"] == found["month"]


def _moment(found: re.Match[str]) -> Moment | None:
    day = moment("{year}-{month}-{day}".format_map(found))
    # Eight digits that start with 18 are far likelier a number than a day.
    if day is None or day.precision > Precision.DAY or (not found["gap"] and day.clock.year < 1900):
        return None
    if not found["hour"] or (len(found["hour"]) == 1 and not found["mark"]):
        return day
    hour = int(found["hour"])
    if found["half"]:
        hour = hour % 12 + 12 * (found["half"].upper() == "P")
    written = f"{day.isoformat()} {hour}:{found['minute']}:{found['second']}"
    return moment(written, fraction=found["fraction"] or "") or day
