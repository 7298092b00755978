"""Finishes the keyword that someone is in the middle of typing."""

import re
from dataclasses import dataclass

from annotator.models import Library
from annotator.queries.catalogue.vocabulary import LEVEL_SEPARATOR
from annotator.queries.keywords.keyword_counts import Counted, complete
from annotator.queries.search.search import LONGEST_KEYWORD
from annotator.queries.search.syntax import MAX_LENGTH

SEPARATORS = ",;，、\n"
# One keyword of a list. In quotes it may hold a separator, as "Washington, D.C." does.
LISTED = re.compile(rf'\s*(?:["“]([^"“”]+)["”]\s*(?![^{SEPARATORS}])|([^{SEPARATORS}]+))')
# Where a term of a query can start, with any opening quote.
TERM_START = re.compile(r'(?:^|(?<=[\s(]))(-?(?:keyword:)?)["“]?(?=[^\s(])')


@dataclass(frozen=True)
class Option:
    label: str
    # The whole text once the option is chosen.
    value: str
    count: int


def split_keywords(typed: str) -> list[str]:
    names = ((quoted or plain).strip() for quoted, plain in LISTED.findall(typed))
    return [name for name in names if name]


def of_keyword(library: Library, typed: str) -> list[Option]:
    return [_option(one, one.path) for one in _starting(library, typed)]


def of_list(library: Library, typed: str) -> list[Option]:
    last = re.split(f"[{SEPARATORS}]", typed)[-1].lstrip()
    before = typed.removesuffix(last)
    return [_option(one, before + _listed(one.path)) for one in _starting(library, last)]


def _listed(path: str) -> str:
    return f'"{path}"' if set(path) & set(SEPARATORS) else path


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
