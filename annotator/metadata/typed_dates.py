"""Dates as people type them: "17 August 1974 14:30", "8/1974", "ca. 1950", "1950s"."""

import re
from collections.abc import Callable
from dataclasses import replace

from annotator.metadata.locales import calendar_names
from annotator.metadata.moments import Moment, Precision, moment
from annotator.wording import fold, unaccented

ABOUT = r"(?:about|around|approx\.?|circa|ca?\.?|um|vers|~)"
# A part of a year or decade is kept as the whole of it.
PART = r"(?:(?:early|mid|late|anfang|mitte|ende)[- ](?:der )?)?"
SEASON = r"(?:spring|summer|autumn|fall|frühling|frühjahr|sommer|herbst|printemps|été|automne)"
DECADE = re.compile(
    rf"(?:{ABOUT} ?)?(?:the |années |anni |años )?{PART}(\d{{3}})0(?:['’]?s|er(?: jahre)?)"
    r"|(?:années|anni|años|anos|jaren) (\d{3})0|(\d{3})[-?xu]|(\d{3})0 ?[-/] ?\4[9]"
)
TIME = re.compile(
    r"(?:t|,? (?:at |um )?)(\d\d?)[:h](\d\d)(:\d\d(?:[.,]\d+)?)? ?(?:([ap])\.?m\.?|uhr)?"
    r" ?(?:utc|gmt)?(z|[-+]\d\d?:?\d*)?$"
)
# Day, month and year in figures, of which the first two may be either way round.
IN_FIGURES = re.compile(r"(\d\d?) ?([-/. ]) ?(\d\d?) ?[-/. ] ?(\d{4}|\d\d)\.?")
ROMAN = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii"]
FILLERS = ("of", "de", "del", "den", "the", "г", "r")
HINT = "Write a date such as 17 August 1974 14:30, 1974-08, 1974, about 1950 or 1950s."


class NoDate(ValueError):
    """The message is for the person who typed it."""


class EitherWay(NoDate):
    def __init__(self) -> None:
        super().__init__("Day and month could be either way round. Write the month's name.")


class NoCentury(NoDate):
    def __init__(self) -> None:
        super().__init__("Write the year with four digits.")


def typed_date(
    typed: str, day_first: bool | None = None, whole_year: Callable[[int], int] | None = None
) -> Moment:
    """`day_first` settles 3/5/1962; without it, dots mean so. `whole_year` makes 1962 of 62."""
    text = _plain(typed)
    if found := re.fullmatch(rf"{ABOUT} ?(\d{{4}})|(\d{{4}}) ?(?:\(\?\)|\?|{ABOUT})", text):
        return replace(_checked(found[1] or found[2]), precision=Precision.ABOUT)
    if found := DECADE.fullmatch(text):
        return replace(_checked(f"{max(found.groups(''))}0"), precision=Precision.DECADE)
    if found := re.fullmatch(rf"(?:{SEASON},? |{PART})(\d{{4}})(?:\.0)?", text):
        return _checked(found[1])
    text, time = _without_time(text)
    parts = _year_first(text, day_first, whole_year)
    if 0 in parts or (time and len(parts) < 3):
        raise NoDate(HINT)
    return _checked("-".join(map(str, parts)) + time)


def order_shown(typed: str) -> tuple[bool, bool | None] | None:
    """Of a date in figures: whether it has dots, and whether its day is first, if that shows."""
    if not (found := IN_FIGURES.fullmatch(_without_time(_plain(typed))[0])):
        return None
    first, second = int(found[1]) > 12, int(found[3]) > 12
    return found[2] == ".", None if first == second else first


def _plain(typed: str) -> str:
    """Cataloguers put a date that they inferred in square brackets."""
    text = re.sub(r"[\[\]]", "", fold(typed))
    return re.sub("[‐-―−]", "-", text).strip()


def _without_time(text: str) -> tuple[str, str]:
    if not (found := TIME.search(text)):
        return text, ""
    hour = int(found[1]) % 12 + 12 * (found[4] == "p") if found[4] else int(found[1])
    return text[: found.start()], f" {hour}:{found[2]}{found[3] or ''}{(found[5] or '').upper()}"


def _year_first(
    text: str, day_first: bool | None, whole_year: Callable[[int], int] | None
) -> list[int]:
    def year(digits: str) -> int:
        if len(digits) == 4:
            return int(digits)
        if whole_year is None:
            raise NoCentury
        return whole_year(int(digits))

    if found := IN_FIGURES.fullmatch(text):
        first, second = int(found[1]), int(found[3])
        if max(first, second) > 12 or first == second:
            day_first = first > 12
        elif day_first is None and found[2] != ".":
            raise EitherWay
        return [year(found[4]), *((first, second) if day_first is False else (second, first))]
    text = re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", text)
    words = re.split(r"[-/.:, 年月日년월일]+", re.sub(r"(?<=\d)(st|nd|rd|th|er)\b", "", text))
    digits = [word for word in words if re.fullmatch("[0-9]{1,2}|[0-9]{4}", word)]
    months = _months(
        [unaccented(word) for word in words if word and word not in (*digits, *FILLERS)]
    )
    years = [word for word in digits if len(word) == 4]
    # As Excel shortens them: "3-May-62" and "May-62". "May 12" is more likely a day.
    if months and digits and not years and (len(digits) == 2 or int(digits[0]) > 31):
        years = [digits[-1]] if len(digits[-1]) == 2 else []
    if len(years) != 1 or len(months) + len(digits) > 3:
        raise NoDate(HINT)
    del digits[place := len(digits) - 1 - digits[::-1].index(years[0])]
    if len(digits) == 2 and place:
        raise NoDate(HINT)
    return [year(years[0]), *months, *map(int, digits)]


def _months(words: list[str]) -> list[int]:
    """The one month that the words name, or none. A weekday may come first."""
    if len(words) == 2 and any(
        words[0] in calendar_names("days", width) for width in ("wide", "abbreviated")
    ):
        words = words[1:]
    if not words:
        return []
    if words[0] in ROMAN and len(words) == 1:
        return [ROMAN.index(words[0]) + 1]
    for width in ("wide", "abbreviated") if len(words) == 1 else ():
        if month := calendar_names("months", width).get(words[0]):
            return [month]
    raise NoDate(HINT)


def _checked(text: str) -> Moment:
    if read := moment(text):
        return read
    raise NoDate(f"There is no such date. {HINT}")
