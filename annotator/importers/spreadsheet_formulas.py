"""Keeps text in a CSV from becoming a formula, in a way that can be taken off again."""

import re
from collections.abc import Iterable

SIGN = r"[=+\-@＝＋－＠]"
# What a spreadsheet saves in place of a formula's result that is wrong, or too wide to show.
ERROR = r"#(?:N/A|NV|NAME\?|(?:REF|VALUE|NUM|NULL|DIV/0|WERT|BEZUG|SPILL)!|#{3,})"
FORMULA_ERROR = re.compile(ERROR)
# Text that has apostrophes there already gets one more, so that one can always be taken off.
FIRST, AFTER_BREAK = rf"""(?=[\s"']*{SIGN}|'*{ERROR}$)""", rf"""(?='*"*{SIGN})"""
NEEDS_APOSTROPHE = re.compile(rf"^{FIRST}|(?<=[\t\r\n]){AFTER_BREAK}")
APOSTROPHE = re.compile(rf"^'{FIRST}|(?<=[\t\r\n])'{AFTER_BREAK}")
# It looks the same, separates nothing, and Unicode normalisation turns it into ";".
INERT_SEMICOLON = "\u037e"
# Where the list separator is a semicolon, Excel starts a cell after one in spite of the quotes.
BEFORE_SIGN = rf"""(?="*{SIGN})"""


def guarded(text: str) -> str:
    return NEEDS_APOSTROPHE.sub("'", re.sub(f";{BEFORE_SIGN}", INERT_SEMICOLON, text))


def unguarded(cell: str) -> str:
    return re.sub(f"{INERT_SEMICOLON}{BEFORE_SIGN}", ";", without_apostrophes(cell))


def without_apostrophes(cell: str) -> str:
    return APOSTROPHE.sub("", cell) if "'" in cell else cell


def listed(names: Iterable[str]) -> str:
    """An empty item before the first name, unlike an apostrophe, is dropped by any reader."""
    cell = "; ".join(name.replace(";", INERT_SEMICOLON) for name in names)
    return f"; {cell}" if NEEDS_APOSTROPHE.match(cell) else cell
