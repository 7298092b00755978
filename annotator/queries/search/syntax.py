"""The search box's language, parsed to a tree."""

import re
from dataclasses import dataclass

from annotator.errors import Refused
from annotator.models.photo_fields import CATEGORIES
from annotator.wording import tidy

MAX_LENGTH = 1000
MAX_TERMS = 32
FIELDS = (
    *("keyword", "text", "caption", "name", "folder", "album", "is", "rating"),
    *("date", "before", "after", *CATEGORIES),
)
# Straight quotes, inside which one is doubled, or the curly ones that phones type.
QUOTED = r'"(?:[^"]|"")*"|[“„«][^"“”»]*["“”»]'
TOKEN = re.compile(
    rf"""(?P<open>\() | (?P<close>\)) | (?P<minus>-(?=[^\s\-)]))
    | (?P<field>(?i:{"|".join(FIELDS)})):(?P<value>{QUOTED}|[^\s()]*)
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


def _scan(query: str) -> list[Term | str]:
    found: list[Term | str] = []
    for match in TOKEN.finditer(query):
        text = match[0]
        if match["field"]:
            name, value = match["field"].lower(), _unquote(match["value"])
            if not value:
                raise BadQuery(f"{name}: needs a value right after the colon, with no space.")
            found.append(Filter(name, value))
        elif match["quoted"]:
            if not _unquote(text):
                raise BadQuery("There is nothing between the quotes.")
            found.append(Words(_unquote(text), quoted=True))
        elif match["word"] and text not in OPERATORS:
            word, last = _unquote(text), found[-1] if found else None
            # A minus or NOT takes one word only, as in web searches.
            if isinstance(last, Words) and not last.quoted and found[-2:-1] != ["NOT"]:
                found[-1] = Words(f"{last.text} {word}")
            else:
                found.append(Words(word))
        else:
            found.append("NOT" if match["minus"] else text)
    return found


def parse(query: str) -> Term | None:
    """None for an empty query. AND binds tighter than OR, and is implied between terms."""
    if len(query) > MAX_LENGTH:
        raise BadQuery(f"A search can have at most {MAX_LENGTH} characters.")
    rest = _scan(tidy(query))[::-1]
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
