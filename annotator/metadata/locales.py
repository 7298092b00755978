"""The languages that typed text is read in, with their calendars from Unicode's CLDR."""

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from annotator.wording import fold, spellings

if TYPE_CHECKING:
    from babel import Locale

LANGUAGES = "en de fr es it pt nl sv da nb fi pl cs ru uk tr el"


def locales(languages: str) -> Iterator["Locale"]:
    from babel import Locale

    return map(Locale, languages.split())


def by_spelling(names: dict[str, int]) -> dict[str, int]:
    return {one: number for name, number in names.items() for one in spellings(fold(name))}


@cache
def calendar_names(unit: str, width: str, languages: str = LANGUAGES) -> dict[str, int]:
    """The number of each name of the "months" or "days", "wide" or "abbreviated"."""
    return by_spelling(
        {
            name.rstrip("."): number
            for locale in locales(languages)
            for context in ("format", "stand-alone")
            for number, name in getattr(locale, unit)[context][width].items()
        }
    )
