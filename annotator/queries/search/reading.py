"""Reads a plain phrase for what the library knows. The rest of it is a description.

"grandma at the lake in summer 2019" has three parts: a keyword, a description and a date.
"""

import re
from dataclasses import dataclass, field, replace
from enum import StrEnum
from itertools import pairwise

from annotator.queries.catalogue.catalogue import Catalogue
from annotator.queries.search import known, languages
from annotator.queries.search.dates import LONGEST_DATE, Period, period_of
from annotator.queries.search.syntax import LONGEST_NAME, MAX_TERMS, BadQuery, Words
from annotator.wording import fold

PUNCTUATION = ",;.!?:，、。"
# "Anna's", "l'église".
CLITIC = re.compile(r"['’]s$|^[ld]['’]", re.IGNORECASE)
# From this many words that the library does not know, a phrase is a sentence.
SENTENCE = 3


class Kind(StrEnum):
    KEYWORD = "keyword"
    PLACE = "place"
    ALBUM = "album"
    FOLDER = "folder"
    CAMERA = "camera"
    DATE = "date"
    DESCRIPTION = "description"
    EITHER = "either"
    WITHOUT = "without"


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


@dataclass
class Unit:
    """A word, or several that name one thing."""

    text: str
    places: list[int]
    # The connecting words before it, folded.
    lead: list[str] = field(default_factory=list)
    # None if the library knows nothing by it.
    kind: Kind | None = None
    period: Period | None = None
    # It is the whole name of one of the owner's keywords, or of a starter word.
    is_own: bool = False
    is_starter: bool = False
    inner: list["Unit"] = field(default_factory=list)

    def follows(self, words: frozenset[str]) -> bool:
        return bool(self.lead) and self.lead[-1] in words

    def part(self, **more: bool) -> Part:
        inner = tuple(unit.part() for unit in self.inner)
        description = self.text if self.is_starter or not self.kind else ""
        kind = self.kind or Kind.DESCRIPTION
        return Part(kind, self.text, tuple(self.places), self.period, description, inner, **more)


def is_one_name(catalogue: Catalogue, text: str) -> bool:
    """Whether these words together are a keyword, a place, an album or a date."""
    return _unit(catalogue, text.split(), []).kind is not None


def read(catalogue: Catalogue, words: Words) -> Phrase:
    if words.quoted:
        named = known.keywords_named(catalogue, words.text)
        description = "" if named and not named[0].is_starter else words.text
        kind = Kind.KEYWORD if named else Kind.DESCRIPTION
        return Phrase(words, (Part(kind, words.text, description=description),))
    typed = words.text.split()
    units = _units(catalogue, typed)
    if len(units) > 1 and fold(units[0].text) in languages.PHOTOS and not units[0].is_own:
        units = units[1:] if units[1].lead and units[1].kind else units
    _doubt_dates(catalogue, units)
    parts = _parts(catalogue, _grouped(units), typed) if units else []
    if sum(len(part.inner) if part.kind == Kind.EITHER else 1 for part in parts) > MAX_TERMS:
        raise BadQuery(f"A search can have at most {MAX_TERMS} terms.")
    whole = Part(Kind.DESCRIPTION, words.text, description=words.text)
    return Phrase(words, tuple(sorted(parts, key=lambda part: part.places)) or (whole,))


def _is_connecting(word: str) -> bool:
    folded = fold(word).strip(PUNCTUATION)
    return folded in languages.CONNECTING or folded in languages.WITHOUT or not folded.strip("-–")


def _trimmed(words: list[str]) -> str:
    kept = [place for place, word in enumerate(words) if not _is_connecting(word)]
    if not kept:
        return ""
    start = kept[0] - (kept[0] > 0 and fold(words[kept[0] - 1]) in languages.WITHOUT)
    return " ".join(words[start : kept[-1] + 1]).strip(",;")


def _units(catalogue: Catalogue, typed: list[str]) -> list[Unit]:
    """The longest names first, from the left."""
    if catalogue.vocabulary.named(" ".join(typed)):
        return [_unit(catalogue, typed, list(range(len(typed))))]
    units: list[Unit] = []
    start = done = 0
    while start < len(typed):
        for stop in range(min(start + max(LONGEST_NAME, LONGEST_DATE), len(typed)), start, -1):
            unit = _unit(catalogue, typed[start:stop], list(range(done, stop)))
            if unit.kind:
                break
        # A keyword "van" or "Die" is meant, but hardly a keyword "A".
        is_keyword = (unit.is_own or unit.is_starter) and len(unit.text) > 2
        if stop > start + 1 or is_keyword or not _is_connecting(typed[start]):
            unit.lead = [fold(word) for word in typed[done:start]]
            units.append(unit)
            done = stop
        start = stop
    return units


def _unit(catalogue: Catalogue, typed: list[str], places: list[int]) -> Unit:
    whole = " ".join(typed)
    bare = whole.strip(PUNCTUATION) or whole
    period = period_of(typed) if len(typed) <= LONGEST_DATE else None
    if period and not (period.recurs and len(typed) == 1):
        return Unit(bare, places, kind=Kind.DATE, period=period)
    forms = dict.fromkeys((whole, bare, CLITIC.sub("", bare)))
    for text in forms:
        if named := known.keywords_named(catalogue, text):
            own = any(not word.is_starter for word in named)
            return Unit(text, places, [], Kind.KEYWORD, period, is_own=own, is_starter=not own)
    for text in list(forms)[whole != bare :] if len(typed) <= LONGEST_NAME else ():
        if kind := _kind_of(catalogue, text):
            return Unit(text, places, kind=kind, period=period)
    return Unit(bare, places, period=period)


def _kind_of(catalogue: Catalogue, text: str) -> Kind | None:
    """What has these words in its name."""
    words = text.split()
    if words and not _is_connecting(words[0]) and not _is_connecting(words[-1]):
        if catalogue.categories["place"].having(known.in_english(catalogue, text)):
            return Kind.PLACE
        if len(words) > 1 and _holds_another(catalogue, words):
            return None
        if known.keywords_having(catalogue, text):
            return Kind.KEYWORD
        if known.albums_having(catalogue, text):
            return Kind.ALBUM
        if known.folders_having(catalogue, text):
            return Kind.FOLDER
        if not text.isdigit() and catalogue.categories["camera"].having(text):
            return Kind.CAMERA
    elif len(words) > 1 and known.albums(catalogue)[0].named(text):
        return None if _holds_another(catalogue, words) else Kind.ALBUM
    return None


def _holds_another(catalogue: Catalogue, words: list[str]) -> bool:
    """A folder "Anna in Paris 2019" must not hide the keyword, the place and the year."""
    return any(
        known.keywords_named(catalogue, word)
        or catalogue.categories["place"].having(word)
        or (word.isdigit() and period_of([word]))
        for word in words
        if not _is_connecting(word)
    )


def _doubt_dates(catalogue: Catalogue, units: list[Unit]) -> None:
    """Settles whether "may", "spring" and "1950" are dates or just words."""
    unknown = sum(not unit.kind and not unit.period for unit in units)
    for place, unit in enumerate(units):
        if not unit.period:
            continue
        after = units[place + 1] if place + 1 < len(units) else None
        # As in "in march formation" or "a 1950 truck".
        modifies = after is not None and not after.lead and not after.kind
        announced = unit.follows(languages.IN) and not modifies
        if unit.kind != Kind.DATE and unit.period.southern_days is None:
            is_date = announced or not (unit.kind or unknown or unit.follows(languages.ARTICLES))
        elif unit.kind != Kind.DATE:
            # "A tree in winter" is about how it looks; "Anna in winter" about when.
            others = (one for one in units if one is not unit)
            is_date = announced and all(one.kind and not one.is_starter for one in others)
        elif unit.text.isdigit() or len(units) > SENTENCE:
            is_date = _is_meant_as_date(catalogue, unit, units, announced)
        else:
            is_date = True
        unit.kind = Kind.DATE if is_date else None if unit.kind == Kind.DATE else unit.kind
        unit.is_starter &= not is_date


def _is_meant_as_date(catalogue: Catalogue, unit: Unit, units: list[Unit], announced: bool) -> bool:
    assert unit.period
    if " " in unit.text:
        return True
    place = units.index(unit)
    before, after = units[:place], units[place + 1 :]
    if before and not unit.lead and fold(before[-1].text) in languages.NUMBERING:
        return False
    unknown = sum(not one.kind for one in units)
    # "A 1950 truck", but "our 2019 trip".
    if after and unit.follows(languages.INDEFINITE):
        return False
    if unknown < 2:
        return True
    at_an_end = all(one.kind for one in before) or all(one.kind for one in after)
    return (announced or at_an_end) and bool(unit.period.photos(catalogue).any())


def _grouped(units: list[Unit]) -> list[Unit]:
    """Joins the neighbours of "or", and marks what follows "without"."""
    # In a sentence these words are the encoder's to understand.
    is_short = sum(not unit.kind for unit in units) <= 1
    only_choices = all(languages.OR.intersection(unit.lead) for unit in units[1:])
    grouped: list[Unit] = []
    for unit in units:
        last = grouped[-1] if grouped else Unit("", [])
        both_known = bool(unit.kind and last.kind)
        offered = languages.OR.intersection(unit.lead) and (
            only_choices or (both_known and is_short)
        )
        added = languages.AND.intersection(unit.lead) and both_known
        # No photo was taken in both years.
        two_dates = unit.kind == Kind.DATE == (last.inner or [last])[-1].kind
        left_out = languages.WITHOUT.intersection(unit.lead) and unit.kind and is_short
        if left_out or (last.kind == Kind.WITHOUT and (offered or added)):
            grouped.append(Unit(unit.text, unit.places, unit.lead, Kind.WITHOUT, inner=[unit]))
        elif grouped and (offered or (added and two_dates)):
            inner = [*(last.inner or [last]), unit]
            text = " or ".join(one.text for one in inner)
            grouped[-1] = Unit(text, last.places + unit.places, last.lead, Kind.EITHER, inner=inner)
        else:
            grouped.append(unit)
    return grouped


def _is_name(catalogue: Catalogue, unit: Unit, is_last: bool) -> bool:
    """Whether it is meant as a name, although the same words might describe a picture."""
    words = [word for word in unit.text.split() if not _is_connecting(word)]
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


def _parts(catalogue: Catalogue, units: list[Unit], typed: list[str]) -> list[Part]:
    settled = (Kind.DATE, Kind.EITHER, Kind.WITHOUT)
    names, keywords, rest = [], [], []
    for unit, after in zip(units, [*units[1:], None], strict=True):
        is_last = after is None or bool(after.lead) or after.kind == Kind.DATE
        if unit.kind in settled or (
            unit.kind and not unit.is_starter and _is_name(catalogue, unit, is_last)
        ):
            names.append(unit)
        elif unit.is_own or (unit.kind == Kind.KEYWORD and _may_be_keyword(catalogue, unit)):
            keywords.append(unit)
        else:
            rest.append(unit)

    if len(units) == 1:
        (unit,) = units
        is_certain = unit.is_own or (names and unit.kind in (*settled, Kind.KEYWORD))
        kind = unit.kind or (Kind.DATE if unit.period else Kind.DESCRIPTION)
        description = "" if is_certain else " ".join(typed)
        return [replace(unit.part(), kind=kind, description=description)]
    listed = all(unit.is_starter for unit in rest) and all(
        languages.AND.intersection(unit.lead) for unit in rest[1:]
    )
    if all(unit.is_own for unit in keywords) and (listed or _stands_alone(rest, units)):
        return [unit.part() for unit in units]

    # Here a keyword's word belongs to the description too: "red car", "a man riding a horse".
    is_sentence = len(rest) >= SENTENCE
    optional = keywords + [
        unit
        for unit in names
        if is_sentence
        and unit.kind not in (*settled, Kind.KEYWORD)
        and not unit.follows(languages.IN)
    ]
    modified = [
        unit
        for before, unit in pairwise(units)
        if unit.kind == Kind.KEYWORD
        and (unit.follows(languages.ARTICLES) or (before in rest and not unit.lead))
    ]
    taken = {place for unit in names if unit not in optional + modified for place in unit.places}
    taken.update(range(units[0].places[0]))
    text = _trimmed([word for place, word in enumerate(typed) if place not in taken])
    # Suggestions for "cat" and "bed" would outrank the photo that shows a cat on a bed.
    guessed = not any(unit.lead for unit in units if unit not in names)
    described = Part(
        Kind.DESCRIPTION,
        text,
        tuple(place for unit in rest for place in unit.places),
        description=text if taken else " ".join(typed),
        inner=tuple(replace(unit.part(guessed=guessed), description="") for unit in rest),
    )
    others = [unit.part(optional=unit in optional) for unit in units if unit not in rest]
    return [*others, described]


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
