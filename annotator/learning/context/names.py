"""What kind of thing a keyword's name says that it is.

Three photos of one day tagged "dog" and three tagged "Anna's wedding" lie alike in time. It is
mostly the name that tells them apart.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from pathlib import Path

import numpy as np

from annotator.arrays import Floats
from annotator.learning.zero_shot.starter_entries import entries
from annotator.wording import tokens, unaccented

WORDS, WEIGHTS = (Path(__file__).with_name(name) for name in ("names.txt", "names.npy"))
YEAR = re.compile(r" (19|20)\d\d ")
# A listed word this long also counts at the end of a compound, as in "Sommerurlaub".
SHORTEST_ENDING = 5
# The classifier's scores aim at 1 for the right kind and 0 for the others.
LEAST_SCORE = 0.4
# Words that two names can share without naming the same thing.
FILLERS = frozenset(["and", "the", "with", "for", "from", "our", "und", "der", "die", "das", "les"])
COUPLE = re.compile(r"\w ?([&+]| (and|und|et|y|e|en) ) ?\w", re.IGNORECASE)


class Kind(StrEnum):
    EVENT = "event"
    TRIP = "trip"
    PLACE = "place"
    PERSON = "person"
    REMARK = "remark"
    THING = "thing"
    UNKNOWN = "unknown"


# The columns of names.npy.
CLASSIFIED = tuple(kind for kind in Kind if kind != Kind.UNKNOWN)
# Parent keywords under which people file each kind.
HEADINGS = {
    Kind.EVENT: "event events occasions ereignisse anlässe événements eventos eventi",
    Kind.TRIP: "trips travels reisen voyages viajes viaggi",
    Kind.PLACE: "place places location locations where orte lieux lugares luoghi",
    Kind.PERSON: "people persons who pets personen personnes personas persone",
}


def plain(text: str) -> str:
    return tokens(unaccented(text))


@dataclass(frozen=True)
class Name:
    # As `plain` gives it.
    text: str
    kind: Kind

    @property
    def is_starter_word(self) -> bool:
        return self.text in _starter_words()

    def shares_a_word_with(self, other: str) -> bool:
        shared = set(self.text.split()).intersection(plain(other).split()) - FILLERS
        return self.text == plain(other) or any(len(w) > 2 and w.isalpha() for w in shared)


@cache
def listed() -> dict[Kind, list[str]]:
    found: dict[Kind, list[str]] = {}
    for line in WORDS.read_text("utf-8").splitlines():
        if line.startswith("["):
            section = found[Kind(line.strip("[]"))] = []
        elif line and not line.startswith("#"):
            section += line.split(", ")
    return found


@cache
def _pattern(kind: Kind) -> re.Pattern[str]:
    words = [plain(word).strip() for word in listed()[kind]]
    if kind in (Kind.EVENT, Kind.TRIP):
        words += [rf"\w{{3,}}{word}" for word in words if len(word) >= SHORTEST_ENDING]
    return re.compile(f" ({'|'.join(words)})(?= )")


@cache
def _starter_words() -> frozenset[str]:
    return frozenset(plain(entry.word) for entry in entries() if entry.section != "noise")


def _is_thing(words: Sequence[str]) -> bool:
    """Whether they end in a starter word, as "black dogs" does."""
    endings = [" ".join(words[-count:]) for count in (1, 2)]
    forms = {form for end in endings for form in (end, end.removesuffix("s"), f"{end}s")}
    return any(f" {form} " in _starter_words() for form in forms)


def read_name(levels: Sequence[str], places: Iterable[str] = ()) -> Name:
    """From its words alone. `levels` end with the name; its photos were taken in `places`."""
    text = plain(levels[-1])
    return Name(text, _own_kind(text, places) or _inherited_kind(levels[:-1]) or _plain_kind(text))


def _own_kind(text: str, places: Iterable[str]) -> Kind | None:
    for kind in (Kind.TRIP, Kind.EVENT):
        if found := _pattern(kind).search(text):
            after = text[found.end() :].split()
            # A "wedding cake" is a cake, but a "wedding at the lake" is a wedding.
            return Kind.THING if len(after) == 1 and _is_thing(after) else kind
    if YEAR.search(text) and any(word.isalpha() for word in text.split()):
        return Kind.TRIP
    is_place = text in map(plain, places) or _pattern(Kind.PLACE).fullmatch(text.rstrip())
    return Kind.PLACE if is_place else None


def _inherited_kind(parents: Sequence[str]) -> Kind | None:
    above = set(map(plain, parents))
    fitting = (kind for kind, names in HEADINGS.items() if above & set(map(plain, names.split())))
    return next(fitting, None)


def _plain_kind(text: str) -> Kind:
    words = text.split()
    if _is_thing(words):
        return Kind.THING
    if _pattern(Kind.REMARK).search(text) or text.strip().isdigit():
        return Kind.REMARK
    is_person = len(words) <= 2 and len(_pattern(Kind.PERSON).findall(text)) == 1
    return Kind.PERSON if is_person else Kind.UNKNOWN


@cache
def _weights() -> Floats:
    return np.asarray(np.load(WEIGHTS), np.float32)


def kind_by_meaning(name: str, embedding: Floats) -> Kind:
    """For a name that no list has, in any language: a linear classifier on its embedding."""
    scores = np.append(embedding, 1) @ _weights()
    kind = CLASSIFIED[int(scores.argmax())]
    is_open = scores.max() < LEAST_SCORE or (kind == Kind.PERSON and is_couple(name))
    return Kind.UNKNOWN if is_open else kind


def is_couple(name: str) -> bool:
    """Such as "Anna & Tom", which is also how people label a wedding."""
    return bool(COUPLE.search(name))
