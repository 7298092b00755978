"""Cuts a phrase into units: words, and runs of words that name one thing that the library knows."""

import re
from dataclasses import dataclass, field
from enum import StrEnum

from annotator.queries.catalogue.catalogue import Catalogue
from annotator.queries.search import known, languages, mentions
from annotator.queries.search.dates import LONGEST_DATE, Period, period_of
from annotator.queries.search.syntax import LONGEST_NAME
from annotator.wording import fold, tokens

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
    CREATOR = "creator"
    IDENTIFIER = "identifier"
    DATE = "date"
    DESCRIPTION = "description"
    EITHER = "either"
    WITHOUT = "without"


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


def units_of(catalogue: Catalogue, typed: list[str]) -> list[Unit]:
    units = _longest_names(catalogue, typed)
    if len(units) > 1 and fold(units[0].text) in languages.PHOTOS and not units[0].is_own:
        units = units[1:] if units[1].lead and units[1].kind else units
    _doubt_dates(catalogue, units)
    return _grouped(units)


def is_one_name(catalogue: Catalogue, text: str) -> bool:
    """Whether these words together are a keyword, a place, an album or a date."""
    return _unit(catalogue, text.split(), []).kind is not None


def is_identifier(catalogue: Catalogue, text: str) -> bool:
    """Whether it is a shelf mark of the library or part of one, and could mean nothing else."""
    parts = tokens(text).split()
    return (
        len(parts) > 1
        and any(map(str.isdigit, parts))
        and bool(catalogue.identifiers.containing(text, catalogue.size).any())
        and not is_one_name(catalogue, text)
        # "Berlin 1945" is a place and a year, even if Berlin-1945-003 exists.
        and not all(is_one_name(catalogue, word) for word in text.split())
    )


def is_connecting(word: str) -> bool:
    folded = fold(word).strip(PUNCTUATION)
    return folded in languages.CONNECTING or folded in languages.WITHOUT or not folded.strip("-–")


def _longest_names(catalogue: Catalogue, typed: list[str]) -> list[Unit]:
    """The longest names first, from the left."""
    if known.in_use(catalogue, catalogue.vocabulary.named(" ".join(typed))):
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
        if stop > start + 1 or is_keyword or not is_connecting(typed[start]):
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
    if words and not is_connecting(words[0]) and not is_connecting(words[-1]):
        if catalogue.categories["place"].having(known.in_english(catalogue, text)):
            return Kind.PLACE
        if len(words) > 1 and mentions.is_creator(catalogue, text):
            return Kind.CREATOR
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
        if not is_connecting(word)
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
