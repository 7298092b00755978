"""Finishes the keyword that someone is in the middle of typing."""

import re
from typing import NamedTuple

from annotator.models import Library
from annotator.queries.keywords import Counted, complete
from annotator.queries.search import LONGEST_KEYWORD
from annotator.queries.syntax import MAX_LENGTH
from annotator.queries.vocabulary import LEVEL_SEPARATOR

LIST_SEPARATOR = re.compile(r"[,;，、\n]")
# Where a term of a query can start, with any opening quote.
TERM_START = re.compile(r'(?:^|(?<=[\s(]))(-?(?:keyword:)?)["“]?(?=[^\s(])')


class Option(NamedTuple):
    label: str
    # The whole text once the option is chosen.
    value: str
    count: int


def split_keywords(typed: str) -> list[str]:
    return [name.strip() for name in LIST_SEPARATOR.split(typed) if name.strip()]


def of_keyword(library: Library, typed: str) -> list[Option]:
    return [_option(one, one.path) for one in _starting(library, typed)]


def of_list(library: Library, typed: str) -> list[Option]:
    last = LIST_SEPARATOR.split(typed)[-1].lstrip()
    return [_option(one, typed.removesuffix(last) + one.path) for one in _starting(library, last)]


def of_query(library: Library, typed: str) -> list[Option]:
    """The longest ending that begins a keyword is completed: "dog new y" to dog "New York"."""
    for start in list(TERM_START.finditer(typed[:MAX_LENGTH]))[-LONGEST_KEYWORD:]:
        if found := _starting(library, typed[start.end() :]):
            return [_option(one, typed[: start.end(1)] + one.term) for one in found]
    return []


def _starting(library: Library, typed: str) -> list[Counted]:
    return complete(library, typed) if typed.strip() else []


def _option(keyword: Counted, value: str) -> Option:
    return Option(keyword.path.replace(LEVEL_SEPARATOR, " › "), value, keyword.total)
