"""Reads a plain phrase for what the library knows. The rest of it is a description.

"grandma at the lake in summer 2019" has three parts: a keyword, a description and a date.
"""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import cast

from django.utils import timezone

from annotator.queries.catalogue.catalogue import Catalogue
from annotator.queries.search import known, languages
from annotator.queries.search.dates import Period
from annotator.queries.search.syntax import MAX_TERMS, BadQuery, Words
from annotator.queries.search.units import (
    PUNCTUATION,
    SENTENCE,
    Kind,
    Unit,
    is_connecting,
    is_identifier,
    units_of,
)
from annotator.queries.tagger import encoder
from annotator.wording import fold

SETTLED = (Kind.DATE, Kind.EITHER, Kind.WITHOUT)


@dataclass(frozen=True)
class Part:
    kind: Kind
    text: str
    # The places in the phrase of its words, and of the connecting words before them.
    places: tuple[int, ...] = ()
    period: Period | None = None
    # Photos that fit this match as well.
    description: str = ""
    # The alternatives, what is left out, or a description's own words.
    inner: tuple["Part", ...] = ()
    # A photo that fits the phrase's description may lack it, and then ranks lower.
    optional: bool = False
    # Whether a suggested keyword counts for it.
    guessed: bool = True


@dataclass(frozen=True)
class Phrase:
    words: Words
    parts: tuple[Part, ...]

    def without(self, part: Part) -> str:
        if self.parts == (part,):
            return ""
        words = self.words.text.split()
        return _trimmed([word for place, word in enumerate(words) if place not in part.places])


def read(catalogue: Catalogue, words: Words) -> Phrase:
    """One page asks several times: for the results, the chips and any advice."""
    key = (words, timezone.now().date(), encoder.is_ready())
    last, phrase = catalogue.memo.get("last phrase", (None, None))
    if last != key:
        phrase = _read(catalogue, words)
        catalogue.memo["last phrase"] = key, phrase
    return cast(Phrase, phrase)


def _read(catalogue: Catalogue, words: Words) -> Phrase:
    if is_identifier(catalogue, words.text):
        places = tuple(range(len(words.text.split())))
        return Phrase(words, (Part(Kind.IDENTIFIER, words.text, places),))
    if words.quoted:
        named = known.keywords_named(catalogue, words.text)
        description = "" if named and not named[0].is_starter else words.text
        kind = Kind.KEYWORD if named else Kind.DESCRIPTION
        return Phrase(words, (Part(kind, words.text, description=description),))
    typed = words.text.split()
    units = units_of(catalogue, typed)
    parts = _parts(catalogue, units, typed) if units else []
    if sum(len(part.inner) if part.kind == Kind.EITHER else 1 for part in parts) > MAX_TERMS:
        raise BadQuery(f"A search can have at most {MAX_TERMS} terms.")
    whole = Part(Kind.DESCRIPTION, words.text, description=words.text)
    return Phrase(words, tuple(sorted(parts, key=lambda part: part.places)) or (whole,))


def _part(unit: Unit, optional: bool = False, guessed: bool = True) -> Part:
    description = unit.text if unit.is_starter or not unit.kind else ""
    kind, inner = unit.kind or Kind.DESCRIPTION, tuple(map(_part, unit.inner))
    places = tuple(unit.places)
    return Part(kind, unit.text, places, unit.period, description, inner, optional, guessed)


def _trimmed(words: list[str]) -> str:
    kept = [place for place, word in enumerate(words) if not is_connecting(word)]
    if not kept:
        return ""
    start = kept[0] - (kept[0] > 0 and fold(words[kept[0] - 1]) in languages.WITHOUT)
    return " ".join(words[start : kept[-1] + 1]).strip(PUNCTUATION)


def _is_name(catalogue: Catalogue, unit: Unit, is_last: bool) -> bool:
    """Whether it is meant as a name, although the same words might describe a picture."""
    words = [word for word in unit.text.split() if not is_connecting(word)]
    if not all(map(known.is_everyday, words)):
        return True
    if unit.kind == Kind.KEYWORD:
        names = [word.name for word in known.keywords_named(catalogue, unit.text)]
        names += [name for name, _ in known.keywords_having(catalogue, unit.text)]
        return unit.text.istitle() and any(known.is_set_off(unit.text, name) for name in names)
    is_first = unit.places[-1] < len(unit.text.split())
    located = unit.kind == Kind.PLACE and is_last and unit.follows(languages.AT - {"a"})
    return located or (unit.text.istitle() and not is_first)


def _may_be_keyword(catalogue: Catalogue, unit: Unit) -> bool:
    """As "mira" may be Mira Holloway and "dogs" dog, while "light" is no traffic light."""
    return not unit.is_starter and any(
        " " not in name or known.is_set_off(unit.text, name)
        for name, _ in known.keywords_having(catalogue, unit.text)
    )


def _is_visible(catalogue: Catalogue, unit: Unit) -> bool:
    """Whether the encoder can tell the keyword by sight, as it can a horse but not grandma."""
    words = known.keywords_named(catalogue, unit.text)
    words += [word for _, some in known.keywords_having(catalogue, unit.text) for word in some]
    return any(word.starter_word for word in words)


def _parts(catalogue: Catalogue, units: list[Unit], typed: list[str]) -> list[Part]:
    # Names must hold. The keywords here are everyday words, which may also describe.
    names, keywords, rest = [], [], []
    for unit, after in zip(units, [*units[1:], None], strict=True):
        is_last = after is None or bool(after.lead) or after.kind == Kind.DATE
        if unit.kind in SETTLED or (
            unit.kind and not unit.is_starter and _is_name(catalogue, unit, is_last)
        ):
            names.append(unit)
        elif unit.is_own or (unit.kind == Kind.KEYWORD and _may_be_keyword(catalogue, unit)):
            keywords.append(unit)
        else:
            rest.append(unit)

    if len(units) == 1:
        (unit,) = units
        is_certain = unit.is_own or (names and unit.kind in (*SETTLED, Kind.KEYWORD))
        kind = unit.kind or (Kind.DATE if unit.period else Kind.DESCRIPTION)
        return [replace(_part(unit), kind=kind, description="" if is_certain else " ".join(typed))]
    are_listed = all(unit.is_starter for unit in rest) and all(
        languages.AND.intersection(unit.lead) for unit in rest[1:]
    )
    if all(unit.is_own for unit in keywords) and (are_listed or _stands_alone(rest, units)):
        return list(map(_part, units))
    if len(rest) >= SENTENCE:
        # The words ask for one scene, which a photo may show without having been tagged.
        seen = [unit for unit in keywords if _is_visible(catalogue, unit)]
        keywords = [unit for unit in keywords if unit not in seen]
        rest = [unit for unit in units if unit in rest or unit in seen]
    # "A London bus driving down a street" need not be in London.
    doubtful = [
        unit
        for unit in (names if len(rest) >= SENTENCE else ())
        if unit.kind not in (*SETTLED, Kind.KEYWORD) and not unit.follows(languages.IN)
    ]
    optional = keywords + doubtful
    required = [unit for unit in names if unit not in doubtful]
    parts = [_part(unit, optional=unit in optional) for unit in units if unit not in rest]
    return [*parts, _description(units, required, rest, typed)]


def _description(
    units: list[Unit], required: list[Unit], rest: list[Unit], typed: list[str]
) -> Part:
    """All the words but the required names. Those stay that others modify, as in "alte Kirche"."""
    modified = [
        unit
        for before, unit in pairwise(units)
        if unit.kind == Kind.KEYWORD
        and (unit.follows(languages.ARTICLES) or (before in rest and not unit.lead))
    ]
    taken = {place for unit in required if unit not in modified for place in unit.places}
    taken.update(range(units[0].places[0]))
    text = _trimmed([word for place, word in enumerate(typed) if place not in taken])
    # Suggestions for "cat" and "bed" would outrank the photo that shows a cat on a bed.
    guessed = not any(unit.lead for unit in units if unit not in required)
    return Part(
        Kind.DESCRIPTION,
        text,
        tuple(place for unit in rest for place in unit.places),
        description=text if taken else " ".join(typed),
        inner=tuple(replace(_part(unit, guessed=guessed), description="") for unit in rest),
    )


def _stands_alone(rest: list[Unit], units: list[Unit]) -> bool:
    """Whether there is one word left, which does not modify a keyword as in "red car"."""
    if len(rest) != 1:
        return False
    (unit,) = rest
    place = units.index(unit)
    neighbours = units[place - 1 : place] * (not unit.lead) + [
        one for one in units[place + 1 : place + 2] if not one.lead
    ]
    return unit.is_starter or not any(one.kind == Kind.KEYWORD for one in neighbours)
