"""Dates as people type them: "17 August 1974 14:30", "8/1974", "ca. 1950", "1950s"."""

import calendar
import re
from dataclasses import replace

from annotator.metadata.moments import Moment, Precision, moment
from annotator.wording import fold

ABOUT = r"(?:about|around|approx\.?|circa|ca?\.?|um|vers|~)"
TIME = re.compile(r"(?:t|,? (?:at )?)(\d\d?):(\d\d)(:\d\d)? ?(?:([ap])\.?m\.?)?$")
MONTHS = {
    name.lower(): number
    for names in (calendar.month_name, calendar.month_abbr)
    for number, name in enumerate(names)
    if name
} | {"sept": 9}
HINT = "Write a date such as 17 August 1974 14:30, 1974-08, 1974, about 1950 or 1950s."


class NoDate(ValueError):
    """The message is for the person who typed it."""


def typed_date(typed: str) -> Moment:
    text = fold(typed).strip()
    if found := re.fullmatch(rf"{ABOUT} ?(\d{{4}})|(\d{{4}}) ?[?~]", text):
        return replace(_checked(found[1] or found[2]), precision=Precision.ABOUT)
    if found := re.fullmatch(r"(?:the )?(\d{3}0)(?:['’]?s|er)", text):
        return replace(_checked(found[1]), precision=Precision.DECADE)
    time = ""
    if found := TIME.search(text):
        hour = int(found[1]) % 12 + 12 * (found[4] == "p") if found[4] else int(found[1])
        text, time = text[: found.start()], f" {hour}:{found[2]}{found[3] or ''}"
    parts = _year_first(text)
    if 0 in parts or (time and len(parts) < 3):
        raise NoDate(HINT)
    return _checked("-".join(map(str, parts)) + time)


def _year_first(text: str) -> list[int]:
    words = re.split(r"[-/.:, ]+", re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", text))
    months = [MONTHS[word] for word in words if word in MONTHS]
    digits = [word for word in words if re.fullmatch("[0-9]{1,2}|[0-9]{4}", word)]
    years = [int(word) for word in digits if len(word) == 4]
    rest = [int(word) for word in digits if len(word) < 4]
    if len(years) != 1 or len(months) > 1 or not len(months) + len(digits) == len(words) <= 3:
        raise NoDate(HINT)
    if months or len(rest) < 2 or len(digits[0]) == 4:
        return years + months + rest
    if "." not in text and max(rest) <= 12 and rest[0] != rest[1]:
        raise NoDate("Day and month could be either way round. Write the month's name.")
    return years + (rest if rest[1] > 12 and "." not in text else rest[::-1])


def _checked(text: str) -> Moment:
    if read := moment(text):
        return read
    raise NoDate(f"There is no such date. {HINT}")
