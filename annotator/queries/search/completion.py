"""Finishes the keyword, name or filter that someone is in the middle of typing."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from annotator.models import Library
from annotator.models.photo_fields import CATEGORIES
from annotator.queries.catalogue.catalogue import catalogue_of
from annotator.queries.catalogue.vocabulary import LEVEL_SEPARATOR
from annotator.queries.keywords.keyword_counts import Counted, complete
from annotator.queries.search import filters, offers, panel
from annotator.queries.search.syntax import (
    ALIASES,
    FIELDS,
    LONGEST_NAME,
    MAX_LENGTH,
    QUOTED,
    Filter,
    written,
)

SEPARATORS = ",;，、\n"
# One keyword of a list. In quotes it may hold a separator, as "Washington, D.C." does.
LISTED = re.compile(rf'\s*(?:["“]([^"“”]+)["”]\s*(?![^{SEPARATORS}])|([^{SEPARATORS}]+))')
# One term of a query, the last of which may be in an open quote.
TERM = re.compile(
    rf"""-?(?:(?P<field>(?i:{"|".join([*FIELDS, *ALIASES])})):)?
    (?:(?P<closed>(?>{QUOTED}))|["“„«](?P<open>.*)|(?P<bare>[^\s()]+)|(?<=:))""",
    re.VERBOSE | re.DOTALL,
)
MOST_OPTIONS = 8
# Of each other kind, among keywords.
FEW = 3


@dataclass(frozen=True)
class Option:
    label: str
    # The whole text once the option is chosen.
    value: str
    count: int | None
    kind: str = "keyword"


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
    """The longest ending that begins a name is completed: "dog new y" to dog "New York"."""
    terms = [term for term in TERM.finditer(typed) if term[0]] if len(typed) <= MAX_LENGTH else []
    if not terms or terms[-1].end() < len(typed) or terms[-1]["closed"]:
        return []
    starts = [terms[-1]]
    for term in reversed(terms[-LONGEST_NAME:-1]):
        later = starts[0]
        is_plain = later["bare"] and not later["field"] and not later[0].startswith("-")
        if not (is_plain and term["bare"] and typed[term.end() : later.start()].isspace()):
            break
        starts.insert(0, term)
    for term in starts:
        before = typed[: term.start() + term[0].startswith("-")]
        text = (
            typed[term.start("bare") :] if term["bare"] else (term["open"] or "").replace('""', '"')
        )
        if field := (term["field"] or "").lower():
            found = _values(library, ALIASES.get(field, field), text, MOST_OPTIONS)
        else:
            found = _names(library, text) + (_fields(text) if term["bare"] else [])
        if found:
            return [replace(one, value=before + one.value) for one in found]
    return []


def _fields(typed: str) -> list[Option]:
    names = [name for name in FIELDS if len(typed) > 1 and name.startswith(typed.lower())]
    return [Option(f"{name}:", f"{name}:", None, "filter") for name in names]


def _names(library: Library, typed: str) -> list[Option]:
    """Keywords first, which include people, then what else the library has names for."""
    if not typed.strip():
        return []
    others = [
        one for field in ("place", "album", "folder") for one in _values(library, field, typed, FEW)
    ]
    keywords = [_option(one, one.term) for one in complete(library, typed, searching=True)]
    return (keywords[: max(MOST_OPTIONS - len(others), MOST_OPTIONS // 2)] + others)[:MOST_OPTIONS]


def _values(library: Library, field: str, typed: str, limit: int) -> list[Option]:
    """Whole filters of this field."""
    catalogue = catalogue_of(library)
    found: Sequence[tuple[str, int | None]] = []
    if field == "keyword":
        fitting = complete(library, typed, limit, searching=True)
        return [_option(one, f"keyword:{one.term}") for one in fitting]
    if field in CATEGORIES:
        found = offers.of_category(catalogue, field, typed, limit)
    elif field == "identifier":
        found = offers.identifiers(catalogue, typed, limit)
    elif field == "album":
        found = offers.albums(catalogue, typed, limit)
    elif field == "folder":
        found = offers.folders(catalogue, typed, limit)
    elif field in ("is", "rating"):
        values = filters.STATES if field == "is" else panel.RATINGS
        found = [(value, None) for value in values if value.startswith(typed.lower())]
    elif field in ("date", "before", "after"):
        found = [(year, None) for year in offers.years(catalogue) if year.startswith(typed)][:limit]
    kind = field if field in ("place", "album", "folder", "camera", "date") else "filter"
    return [Option(name, written(Filter(field, name)), count, kind) for name, count in found]


def _starting(library: Library, typed: str) -> list[Counted]:
    return complete(library, typed) if typed.strip() else []


def _option(keyword: Counted, value: str) -> Option:
    return Option(keyword.path.replace(LEVEL_SEPARATOR, " › "), value, keyword.total)
