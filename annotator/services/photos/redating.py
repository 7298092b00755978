"""Setting photos' dates, shifting them, and saying which time zone they were taken in."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, available_timezones

from dateutil.relativedelta import relativedelta
from django.contrib.auth.models import User

from annotator.errors import Refused
from annotator.metadata import moments
from annotator.metadata.moments import DatedBy, Moment, Precision
from annotator.metadata.typed_dates import NoDate, typed_date
from annotator.models import Change, Library, Photo
from annotator.models.photo_fields import group_of
from annotator.models.photos import date_values
from annotator.queries.bulk import chunks
from annotator.services.editing import editing, photos_phrase
from annotator.services.photos.photo_edits import assign
from annotator.wording import fold

UNITS = {
    "years": "y yr year",
    "months": "mo month",
    "weeks": "w week",
    "days": "d day",
    "hours": "h hr hour",
    "minutes": "m min minute",
    "seconds": "s sec second",
}
UNIT_NAMED = {word: unit for unit, words in UNITS.items() for word in words.split()}
AMOUNT = re.compile(r"([0-9]{1,6}) ?([a-z]+?)s?(?:,? (?:and )?|$|(?=[0-9]))")
ON_THE_CLOCK = re.compile(r"([0-9]{1,3}):([0-5][0-9])(?::([0-5][0-9]))?")


def set_date(library: Library, user: User, photo_ids: Iterable[int], typed: str) -> Change:
    """A bare day leaves each photo its time of day, so that their order holds."""
    try:
        new = typed_date(typed)
    except NoDate as error:
        raise Refused(str(error)) from None

    def change(old: Moment | None) -> Moment:
        if old and old.has_time and new.precision == Precision.DAY:
            return replace(old, clock=datetime.combine(new.clock, old.clock.time()))
        keeps_zone = new.has_time and new.offset is None
        return replace(new, offset=old.offset) if old and keeps_zone else new

    return _redate(library, user, photo_ids, change, f"Dated {{}} to {new}")


def shift(library: Library, user: User, photo_ids: Iterable[int], typed: str) -> Change:
    """By an amount such as "+2 hours" or "-1y 3d". A date moves only by the parts that it has."""
    amount = _amount(typed)

    def change(old: Moment | None) -> Moment | None:
        if old is None:
            return None
        finer = ("seconds", "minutes", "hours", "days", "months")[
            : (0, 3, 4, 5, 5, 5)[old.precision]
        ]
        whole = amount - relativedelta(**{unit: getattr(amount, unit) for unit in finer})
        try:
            new = replace(old, clock=old.clock + whole)
            if new.clock.year in moments.YEARS:
                return new
        except (ValueError, OverflowError):
            pass
        raise Refused("That would move a date out of the years 1000 to 2200.")

    return _redate(library, user, photo_ids, change, "Shifted the date of {}")


def set_zone(
    library: Library, user: User, photo_ids: Iterable[int], typed: str, convert: bool = False
) -> Change:
    """With `convert`, a clock whose zone is known moves, so that the instant stays the same."""
    zone = _zone(typed)

    def change(old: Moment | None) -> Moment | None:
        if old is None or not old.has_time:
            return None
        local = old.clock.replace(tzinfo=zone)
        if convert and old.offset is not None:
            local = (old.clock - timedelta(minutes=old.offset)).replace(tzinfo=UTC).astimezone(zone)
        minutes = round((local.utcoffset() or timedelta()).total_seconds() / 60)
        return replace(old, clock=local.replace(tzinfo=None), offset=minutes)

    return _redate(library, user, photo_ids, change, "Set the time zone of {}")


def _redate(
    library: Library,
    user: User,
    photo_ids: Iterable[int],
    change: Callable[[Moment | None], Moment | None],
    summary: str,
) -> Change:
    """`change` gets None for a photo without a date, and gives None to leave one alone."""
    with editing(library, user) as edit:
        values, own = {}, edit.own(photo_ids)
        for chunk in chunks(own):
            for photo in Photo.objects.filter(pk__in=chunk).only(*group_of("taken_seconds")):
                old = None if photo.taken_is_guess else photo.moment
                if (new := change(old)) and new != old:
                    values[photo.pk] = date_values(new, DatedBy.PERSON)
        told = summary.format(photos_phrase(len(assign(edit, values, by_person=True))))
        if left := len(own) - len(values):
            told += f". Left {left:,} that had it already, or no date exact enough"
        return edit.record(told, "Nothing changed: it is so already, or no date is exact enough")


def _amount(typed: str) -> relativedelta:
    text = fold(typed).strip().replace("−", "-")
    sign, text = -1 if text.startswith("-") else 1, text.lstrip("+- ")
    if found := ON_THE_CLOCK.fullmatch(text):
        text = f"{found[1]}h {found[2]}m {found[3] or 0}s"
    parts = AMOUNT.findall(text)
    if not parts or AMOUNT.sub("", text) or any(word not in UNIT_NAMED for _, word in parts):
        raise Refused("Write an amount such as +2 hours, -1 day 30 minutes or +1 year.")
    amounts = (relativedelta(**{UNIT_NAMED[word]: sign * int(count)}) for count, word in parts)
    return sum(amounts, relativedelta())


def _zone(typed: str) -> tzinfo:
    text = fold(typed).strip().replace("−", "-").replace(" ", "_")
    minutes = moments.offset(re.sub("^(utc|gmt)|_", "", text) or "Z") if text else None
    if minutes is not None:
        return timezone(timedelta(minutes=minutes))
    names = sorted(available_timezones(), key=lambda name: (-name.count("/"), name))
    if name := next((one for one in names if f"/{one.lower()}".endswith(f"/{text}")), None):
        return ZoneInfo(name)
    raise Refused("Write a time zone such as +02:00, Europe/Paris or New York.")
