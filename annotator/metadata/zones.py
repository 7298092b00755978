"""Local time from UTC, by the time zone at a position. No network is used."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from annotator.metadata.moments import Moment


def local_moment(utc: datetime, position: tuple[float, float] | None) -> Moment:
    """`utc` has no zone. Without a position it stays UTC."""
    if position is None:
        return Moment(utc, 0)
    from tzfpy import get_tz

    zone = ZoneInfo(get_tz(position[1], position[0]) or "UTC")
    ahead = utc.replace(tzinfo=UTC).astimezone(zone).utcoffset() or timedelta()
    return Moment(utc + ahead, round(ahead.total_seconds() / 60))
