"""Dates as people write them: "July 2025", "été 2019", "5.3.2021", "last year"."""

import calendar
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np
from django.utils import timezone

from annotator.arrays import Mask
from annotator.metadata.typed_dates import ABOUT
from annotator.queries.catalogue.catalogue import Catalogue
from annotator.queries.search import languages, vague_dates
from annotator.queries.search.results import DAY
from annotator.queries.search.vague_dates import LEEWAY, Seconds
from annotator.wording import fold, spellings

# The first photograph.
FIRST_YEAR = 1826
LONGEST_DATE = 9
# A period says of each of these days whether it is inside.
DAYS = np.arange("1800", "2200", dtype="M8[D]")
_MONTHS = DAYS.astype("M8[M]")
MONTH_OF = (_MONTHS.astype(int) % 12 + 1).astype(np.int8)
DAY_OF = ((DAYS - _MONTHS).astype(int) + 1).astype(np.int8)

YEAR = r"([12][0-9]{3})"
YEAR_FIRST = re.compile(rf"{YEAR}[-/.年]([0-9]{{1,2}})(?:[-/.月]([0-9]{{1,2}})日?|月)?")
YEAR_LAST = re.compile(rf"(?:([0-9]{{1,2}})([-/.]))?([0-9]{{1,2}})[-/.]{YEAR}")
YEARS = re.compile(rf"{YEAR}(?:[-–/]|\.\.)([12][0-9]{{3}}|[0-9]{{2}})")
DECADE = re.compile(r"([12][0-9]{2}0)(?:['’]?s|er)")
ORDINAL = re.compile(r"([0-9]{1,2})(?:st|nd|rd|th|er|o)?")


@dataclass(frozen=True, eq=False)
class Period:
    label: str
    days: Mask
    # A season is half a year later south of the equator.
    southern_days: Mask | None = None
    # It comes every year, as "July" does.
    recurs: bool = False

    def photos(self, catalogue: Catalogue) -> Mask:
        columns = catalogue.columns
        if "days" not in catalogue.memo:
            days = columns["taken_seconds"] // DAY - DAYS[0].astype(int)
            catalogue.memo["days"] = days.clip(0, len(DAYS) - 1)
        found: Mask = self.days.take(catalogue.memo["days"])
        if self.southern_days is not None:
            # A photo without a position is taken to be where most of the others are.
            is_south, is_north = columns["latitude"] < 0, columns["latitude"] >= 0
            mostly_south = np.count_nonzero(is_south) > np.count_nonzero(is_north)
            south = np.flatnonzero(~is_north if mostly_south else is_south)
            found[south] = self.southern_days.take(catalogue.memo["days"][south])
        vague_dates.refine(catalogue, found, self._covers)
        # The month in which a file was copied says nothing of the picture.
        return found & ~columns["taken_is_guess"] if self.recurs else found

    def _covers(self, start: Seconds, stop: Seconds) -> Mask:
        first, last = (
            (one // DAY - DAYS[0].astype(int)).clip(0, len(DAYS)) for one in (start, stop)
        )
        inside = np.append(0, self.days.cumsum()) if len(start) else first
        return np.asarray((inside[last] - inside[first] == last - first) & (last > first))


def period_of(words: Sequence[str]) -> Period | None:
    """The period that exactly these words name."""
    folded = [fold(word).strip(",.") for word in words]
    return _single(folded) or _about(folded) or _bounded(folded) or _range(folded)


def _between(first: np.datetime64, stop: np.datetime64) -> Mask:
    days = np.zeros(len(DAYS), bool)
    days[slice(*DAYS.searchsorted(np.array([first, stop]).astype("M8[D]")))] = True
    return days


def _months(year: int, month: int, count: int) -> Mask:
    first = np.datetime64(str(year), "M") + (month - 1)
    return _between(first, first + count)


def _year(text: str) -> int | None:
    found = re.fullmatch(f"{YEAR}年?", text)
    is_possible = found and FIRST_YEAR <= int(found[1]) <= timezone.now().year + 1
    return int(found[1]) if found and is_possible else None


def _calendar(year: int | None, month: int, day: int | None = None) -> Period | None:
    """None for a day that no calendar has."""
    try:
        named = date(year or 2000, month, 1 if day is None else day)
    except ValueError:
        return None
    label = " ".join(str(one) for one in (day, calendar.month_name[named.month], year) if one)
    days = _months(year, month, 1) if year else month == MONTH_OF
    return Period(label, days & (day == DAY_OF) if day else days, recurs=not year)


def _season(label: str, month: int, year: int | None, into_next: bool = False) -> Period:
    def days(first: int) -> Mask:
        if year is None:
            return np.asarray((MONTH_OF - first) % 12 < 3)
        # "Winter 2019" is said of both winters that touch the year.
        earlier = first == 12 and not into_next
        return _months(year, first, 3) | _months(year - earlier, first, 3)

    return Period(label, days(month), days((month + 5) % 12 + 1), recurs=year is None)


def _numeric(word: str) -> Period | None:
    if year := _year(word):
        return Period(str(year), _months(year, 1, 12))
    if (found := DECADE.fullmatch(word)) and (year := _year(found[1])):
        return Period(f"{year}s", _months(year, 1, 120))
    if (found := YEAR_FIRST.fullmatch(word)) and (year := _year(found[1])) and int(found[2]) <= 12:
        return _calendar(year, int(found[2]), int(found[3]) if found[3] else None)
    if (found := YEARS.fullmatch(word)) and (year := _year(found[1])):
        last = int(found[1][: -len(found[2])] + found[2])
        if year < last < 2100:
            return Period(f"{year} to {last}", _months(year, 1, 12 * (last - year + 1)))
    if (found := YEAR_LAST.fullmatch(word)) and (year := _year(found[4])):
        first, second = int(found[1]) if found[1] else None, int(found[3])
        day_first = _calendar(year, second, first)
        # With slashes, Americans put the month first.
        month_first = _calendar(year, first, second) if first and found[2] == "/" else None
        if day_first and month_first and first != second:
            label = f"{day_first.label} or {month_first.label}"
            return Period(label, day_first.days | month_first.days)
        return day_first or month_first
    return None


def _looked_up(table: dict[str, int], word: str) -> int | None:
    return next((table[one] for one in spellings(word) if one in table), None)


def _single(words: list[str]) -> Period | None:
    if not words or {words[0], words[-1]} & {"of", "de", "del", "di", "the"}:
        return None
    if relative := _relative(words):
        return relative
    if len(words) == 1 and (found := re.fullmatch(f"{YEAR}年の?(\\D)", words[0])):
        words = list(found.groups())
    label, words = " ".join(words), [word for word in words if word not in languages.DATE_FILLERS]
    if len(words) == 1 and (period := _numeric(words[0])):
        return period
    # A letter for each word: Year, Years, Day, Month, Abbreviated month or Season.
    shape, values = "", {}
    for word in words:
        ordinal, years = ORDINAL.fullmatch(word), YEARS.fullmatch(word)
        meanings = {
            "Y": _year(word),
            "y": _year(years[1]) if years else None,
            "D": int(ordinal[1]) if ordinal else None,
            "M": _looked_up(languages.months(), word),
            "A": _looked_up(languages.months(abbreviated=True), word),
            "S": _looked_up(languages.seasons(), word),
        }
        letter, value = next(((k, v) for k, v in meanings.items() if v), ("", 0))
        if not letter:
            return None
        shape, values[letter] = shape + letter, value
    if shape in ("S", "SY", "YS", "Sy"):
        return _season(label, values["S"], values.get("Y") or values.get("y"), "y" in values)
    if re.fullmatch("M|DM|MD|D?[MA]Y|[MA]DY|Y[MA]D?", shape):
        return _calendar(values.get("Y"), values.get("M") or values["A"], values.get("D"))
    return None


def _relative(words: list[str]) -> Period | None:
    today = timezone.now().date()
    if len(words) == 1 and words[0] in languages.TODAY | languages.YESTERDAY:
        day = today - timedelta(days=words[0] in languages.YESTERDAY)
        return _calendar(day.year, day.month, day.day)
    # French and Spanish put "last" last.
    for which, unit in (words, words[::-1]) if len(words) == 2 else ():
        back = which in languages.LAST
        unit = re.sub("^l['’]", "", unit)
        if not back and (which not in languages.THIS or which != words[0]):
            continue
        if unit in languages.YEAR:
            return _numeric(str(today.year - back))
        if unit in languages.MONTH:
            day = today.replace(day=1) - timedelta(days=back)
            return _calendar(day.year, day.month)
        # Not after "this", because of "this may be".
        if back and (month := _looked_up(languages.months(), unit)):
            return _calendar(today.year - (month >= today.month), month)
        if month := _looked_up(languages.seasons(), unit):
            # The last one that has ended; or the one that runs or comes this year.
            ended = (today.year * 12 + today.month - month - 3) // 12
            year = ended if back else today.year - (month == 12 and today.month < 7)
            return _season(f"{unit} {year}", month, year, into_next=True)
    return None


def _edges(period: Period | None) -> tuple[np.datetime64, np.datetime64] | None:
    if period is None or period.recurs or not period.days.any():
        return None
    days = DAYS[period.days]
    return days[0], days[-1] + 1


def _about(words: list[str]) -> Period | None:
    found = re.fullmatch(f"{ABOUT} ?{YEAR}", " ".join(words))
    if not (found and (year := _year(found[1]))):
        return None
    return Period(f"about {year}", _months(year - LEEWAY, 1, 12 * (2 * LEEWAY + 1)))


def _bounded(words: list[str]) -> Period | None:
    sides = (languages.BEFORE, languages.UNTIL, languages.AFTER, languages.SINCE)
    side = next((n for n, names in enumerate(sides) if words[0] in names), None)
    period = None if side is None else _single(words[1:])
    if side is None or period is None or not (edges := _edges(period)):
        return None
    (first, stop), ever, never = edges, DAYS[0], DAYS[-1] + 1
    name, *span = (
        ("before", ever, first),
        ("until", ever, stop),
        ("after", stop, never),
        ("since", first, never),
    )[side]
    return Period(f"{name} {period.label}", _between(span[0], span[1]))


def _range(words: list[str]) -> Period | None:
    opened = words[0] in languages.RANGE_START
    words = words[opened:]
    for place, word in enumerate(words):
        # "2018 and 2020" is two years, unless "between" came first.
        if word not in languages.RANGE_JOINT or (word in languages.AND and not opened):
            continue
        first, last = _single(words[:place]), _single(words[place + 1 :])
        if first and first.recurs:
            # "June to August 2019".
            first = _single([*words[:place], words[-1]])
        start, end = _edges(first), _edges(last)
        if first and last and start and end and start[0] < end[1]:
            return Period(f"{first.label} to {last.label}", _between(start[0], end[1]))
    return None
