"""The search box's language, parsed to a tree."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from annotator.errors import Refused
from annotator.models.photo_fields import CATEGORIES
from annotator.wording import tidy

MAX_LENGTH = 1000
MAX_TERMS = 32
# In words.
LONGEST_NAME = 6
FIELDS = (
    *("keyword", "text", "caption", "name", "folder", "album", "is", "rating"),
    *("date", "before", "after", "shows", "area", "identifier", *CATEGORIES),
)
# What other programs call them.
ALIASES = {
    **dict.fromkeys(("year", "month", "day", "taken"), "date"),
    **dict.fromkeys(("location", "city", "town", "country"), "place"),
    **dict.fromkeys(("tag", "tags", "keywords", "person"), "keyword"),
    **dict.fromkeys(("file", "filename"), "name"),
    **dict.fromkeys(("author", "artist", "photographer"), "creator"),
    "shelfmark": "identifier",
    "title": "caption",
    "stars": "rating",
    "kind": "is",
    "type": "is",
    "path": "folder",
}
# Straight quotes, inside which one is doubled, or the curly ones that phones type.
QUOTED = r'"(?:[^"]|"")*"|[“„«][^"“”»]*["“”»]'
TOKEN = re.compile(
    rf"""(?P<open>\() | (?P<close>\)) | (?P<minus>-(?=[^\s\-)]))
    | (?P<field>(?i:{"|".join([*FIELDS, *ALIASES])})):(?P<value>{QUOTED}|[^\s()]*)
    | (?P<quoted>{QUOTED}) | (?P<word>[^\s()]+)""",
    re.VERBOSE,
)
OPERATORS = ("AND", "OR", "NOT")


class BadQuery(Refused):
    """The message is a hint on how to put it."""


@dataclass(frozen=True)
class Words:
    """Keywords, or a description. Quoted words are never taken apart."""

    text: str
    quoted: bool = False


@dataclass(frozen=True)
class Filter:
    field: str
    value: str


@dataclass(frozen=True)
class Not:
    term: "Term"


@dataclass(frozen=True)
class And:
    terms: tuple["Term", ...]


@dataclass(frozen=True)
class Or:
    terms: tuple["Term", ...]


Term = Words | Filter | Not | And | Or


def quote(text: str) -> str:
    """The text as one term, or as a filter's value."""
    if re.fullmatch(r"\w[\w|/.]*", text) and text not in OPERATORS:
        return text
    return '"' + text.replace('"', '""') + '"'


def _unquote(text: str) -> str:
    if not re.match('["“„«]', text):
        return text
    if not re.fullmatch(QUOTED, text):
        raise BadQuery('A quote is not closed. Put one at each end, as in "New York".')
    return text[1:-1].replace('""', '"').strip()


def _scan(query: str, is_name: Callable[[str], bool]) -> list[Term | str]:
    found: list[Term | str] = []
    for match in TOKEN.finditer(query):
        text = match[0]
        if match["field"]:
            name, value = match["field"].lower(), _unquote(match["value"])
            if not value:
                raise BadQuery(f"{name}: needs a value right after the colon, with no space.")
            found.append(Filter(ALIASES.get(name, name), value))
        elif match["quoted"]:
            if not _unquote(text):
                raise BadQuery("There is nothing between the quotes.")
            found.append(Words(_unquote(text), quoted=True))
        elif match["word"] and text not in OPERATORS:
            word, last = _unquote(text), found[-1] if found else None
            if isinstance(last, Words) and not last.quoted:
                found[-1] = Words(f"{last.text} {word}")
            else:
                found.append(Words(word))
        else:
            found.append("NOT" if match["minus"] else text)
    return list(_negating_one(found, is_name))


def _negating_one(found: list[Term | str], is_name: Callable[[str], bool]) -> Iterator[Term | str]:
    """A minus or NOT takes one word, as in web searches, or the words of one name."""
    for before, item in zip([None, *found], found, strict=False):
        if before != "NOT" or not isinstance(item, Words) or item.quoted:
            yield item
            continue
        words = item.text.split()
        lengths = range(min(len(words), LONGEST_NAME), 1, -1)
        length = next((n for n in lengths if is_name(" ".join(words[:n]))), 1)
        yield from (Words(" ".join(part)) for part in (words[:length], words[length:]) if part)


def parse(query: str, is_name: Callable[[str], bool] = lambda text: False) -> Term | None:
    """None for an empty query. AND binds tighter than OR, and is implied between terms."""
    if len(query) > MAX_LENGTH:
        raise BadQuery(f"A search can have at most {MAX_LENGTH} characters.")
    rest = _scan(tidy(query), is_name)[::-1]
    if len(rest) > 3 * MAX_TERMS or sum(not isinstance(item, str) for item in rest) > MAX_TERMS:
        raise BadQuery(f"A search can have at most {MAX_TERMS} terms.")

    def take(symbol: str) -> bool:
        return bool(rest and rest[-1] == symbol and rest.pop())

    def any_of() -> Term:
        terms = [all_of()]
        while take("OR"):
            terms.append(all_of())
        return terms[0] if len(terms) == 1 else Or(tuple(terms))

    def all_of() -> Term:
        terms = [single()]
        while take("AND") or (rest and rest[-1] not in ("OR", ")")):
            terms.append(single())
        return terms[0] if len(terms) == 1 else And(tuple(terms))

    def single() -> Term:
        if take("NOT"):
            return Not(single())
        if take("("):
            inner = any_of()
            if not take(")"):
                raise BadQuery("A bracket is not closed. Add ) where the group ends.")
            return inner
        item = rest.pop() if rest else None
        if item is None or isinstance(item, str):
            where = f"before {item}" if item else "at the end"
            raise BadQuery(f"A word is missing {where}. Try: beach AND (dog OR cat) NOT night.")
        return item

    if not rest:
        return None
    tree = any_of()
    if rest:
        raise BadQuery("There is a ) without a ( before it.")
    return tree


def conjuncts(term: Term | None) -> list[Term]:
    """The terms that must all hold."""
    if isinstance(term, And):
        return [inner for one in term.terms for inner in conjuncts(one)]
    return [] if term is None else [term]


def written(term: Term) -> str:
    """Text that parses to the term, whatever filters are put beside it."""
    match term:
        case Words(text, quoted):
            return '"' + text.replace('"', '""') + '"' if quoted else text
        case Filter(field, value):
            is_bare = not re.search(r'[\s()"“„«]', value)
            return f"{field}:{value if is_bare else quote(value)}"
        case Not(inner):
            is_several = isinstance(inner, And | Not) or (
                _is_plain(inner) and " " in written(inner)
            )
            return f"-({written(inner)})" if is_several else f"-{written(inner)}"
        case Or(terms):
            return f"({' OR '.join(map(written, terms))})"
        case And(terms):
            return joined(terms)


def joined(terms: Iterable[Term]) -> str:
    """A query in which all the terms hold."""
    text, last = "", None
    for term in terms:
        # Plain words side by side would be read as one phrase.
        text += " AND " if _is_plain(last) and _is_plain(term) else " "
        text, last = text + (f"({written(term)})" if isinstance(term, And) else written(term)), term
    return text.strip()


def _is_plain(term: Term | None) -> bool:
    return isinstance(term, Words) and not term.quoted
