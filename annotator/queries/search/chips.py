"""How a query was read, as chips. Each knows the query without it, and with another meaning."""

from collections.abc import Iterator
from dataclasses import dataclass

from annotator.queries.catalogue.catalogue import Catalogue
from annotator.queries.search import filters, known
from annotator.queries.search.reading import Part, read
from annotator.queries.search.search import terms_of
from annotator.queries.search.syntax import Filter, Not, Term, Words, joined, written
from annotator.queries.search.units import Kind

FILTER = "filter"
MOST_KEYWORDS = 6
FILTER_KINDS: dict[str, str] = {
    **{kind.value: kind for kind in Kind},
    **dict.fromkeys(("before", "after"), Kind.DATE),
    "shows": Kind.DESCRIPTION,
}


@dataclass(frozen=True)
class Alternative:
    label: str
    query: str


@dataclass(frozen=True)
class Chip:
    # A `Kind`, or FILTER.
    kind: str
    label: str
    # As it would be typed alone.
    text: str
    without: str
    alternatives: list[Alternative]


def chips_of(catalogue: Catalogue, query: str) -> list[Chip]:
    terms, chips = terms_of(catalogue, query), []
    for place, term in enumerate(terms):
        before, after = terms[:place], terms[place + 1 :]
        if not isinstance(term, Words):
            chips.append(Chip(*_named(term), written(term), joined(before + after), []))
            continue
        phrase = read(catalogue, term)
        for part in phrase.parts:
            left = phrase.without(part)
            rest = [*before, *([Words(left)] if left else []), *after]
            others = [
                Alternative(label, joined([*rest, meaning]))
                for label, meaning in _meanings(catalogue, part)
            ]
            # A word of a description may have been meant as a name after all.
            for word in part.inner if part.kind == Kind.DESCRIPTION else ():
                if word.kind in (Kind.PLACE, Kind.ALBUM, Kind.FOLDER):
                    named: list[Term] = [Words(phrase.without(word)), Filter(word.kind, word.text)]
                    label = f"“{word.text}” as the {word.kind}"
                    others.append(Alternative(label, joined([*before, *named, *after])))
            text = written(term) if term.quoted else _typed(part)
            chips.append(Chip(part.kind, _label(part), text, joined(rest), others))
    return chips


def _named(term: Term) -> tuple[str, str]:
    """Its kind and label."""
    match term:
        case Not(inner):
            return Kind.WITHOUT, f"without {_named(inner)[1]}"
        case Words(text):
            return Kind.KEYWORD, text
        case Filter("area", _):
            return Kind.PLACE, "an area of the map"
        case Filter(field, value) if field in FILTER_KINDS or field == "is":
            kind = FILTER_KINDS.get(field, FILTER)
            return kind, f"{field} {value}" if field in ("before", "after") else value
        case Filter(field, value):
            return FILTER, f"{field}: {value}"
    return Kind.EITHER, written(term).removeprefix("(").removesuffix(")")


def _typed(part: Part) -> str:
    return f"-{part.text}" if part.kind == Kind.WITHOUT else part.text


def _label(part: Part) -> str:
    if part.kind == Kind.WITHOUT:
        return f"without {part.text}"
    return part.period.label if part.period and part.kind == Kind.DATE else part.text


def _meanings(catalogue: Catalogue, part: Part) -> Iterator[tuple[str, Filter]]:
    """What else the words could mean in this library, or mean alone."""
    text = part.text
    if part.kind in (Kind.EITHER, Kind.WITHOUT):
        return
    words = known.keywords_named(catalogue, text)
    words += [word for _, some in known.keywords_having(catalogue, text) for word in some]
    paths = dict.fromkeys(catalogue.vocabulary.path(word.id) for word in words)
    for path in list(paths)[:MOST_KEYWORDS]:
        yield f"Only the keyword {path}", Filter("keyword", path)
    if catalogue.categories["place"].having(known.in_english(catalogue, text)):
        yield "Only as a place", Filter("place", text)
    if known.albums_having(catalogue, text):
        yield "Only as an album", Filter("album", text)
    if known.folders_having(catalogue, text):
        yield "Only as a folder", Filter("folder", text)
    if catalogue.categories["creator"].having(text):
        yield "Only as the creator", Filter("creator", text)
    if part.period and (part.kind != Kind.DATE or part.description):
        yield "Only as a date", Filter("date", text)
    if filters.in_any_text(catalogue, text).any():
        yield "Only in names, captions and text", Filter("text", text)
    if part.kind != Kind.DESCRIPTION:
        yield "As what the picture shows", Filter("shows", text)
