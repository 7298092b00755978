"""Decides whether a keyword follows time, place or folder, and suggests it accordingly."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, auto
from math import log

import numpy as np

from annotator.arrays import Floats, Mask, Rows
from annotator.learning.context import narrowing, scopes
from annotator.learning.context.circumstances import UNKNOWN, Circumstances
from annotator.learning.context.looks import Looks
from annotator.learning.context.names import Kind, Name, is_couple, kind_by_meaning, read_name
from annotator.learning.context.scopes import Clue, Scope, Span

SHOWN = 0.5
# The log odds that each kind of name needs. Other kinds are left to the pictures.
NEEDED = {Kind.EVENT: 0.0, Kind.TRIP: log(2), Kind.PLACE: log(2), Kind.UNKNOWN: log(8)}
# So few examples cannot vouch for an unknown name. From files, they reach under this share.
FEW, STRAY_REACH = 5, 0.02
# Examples are picked for their look if fewer draws from their span are as alike, and show one
# subject if fewer draws from the library are.
PICKED, ONE_SUBJECT = 0.1, 0.01
# For a span with one example, and for the days next to a span.
UNPROVEN, NEARBY = 0.4, 0.1


class Source(Enum):
    """Where most of a keyword's examples come from."""

    FILES = auto()
    TABLE = auto()
    PERSON = auto()


@dataclass(frozen=True)
class Answers:
    # The keyword's path, ending with its name.
    levels: tuple[str, ...]
    given: Rows
    rejected: Rows
    source: Source
    # Over the library: photos that came with a list of keywords, whether or not this is on it.
    listed: Callable[[], Mask]


@dataclass(frozen=True)
class Following:
    spans: list[Span]
    # Whether the pictures have no say.
    alone: bool
    # Ascending, each with its confidence and the number of its span.
    photos: Rows
    confidence: Floats
    span_of: Rows


def _may_follow(library: Circumstances, levels: tuple[str, ...], given: Rows) -> bool:
    """Whether any reading of the name would do. Most keywords fail here, with no look needed."""
    if len(given) < scopes.LEAST_EXAMPLES:
        return False
    name = _name(library, levels, given)
    kinds = NEEDED if name.kind == Kind.UNKNOWN else NEEDED.keys() & {name.kind}
    return any(_scopes(library, given, replace(name, kind=kind)) for kind in kinds)


def follow(library: Circumstances, answers: Answers, looks: Looks) -> Following | None:
    given = answers.given
    if not _may_follow(library, answers.levels, given):
        return None
    name = _name(library, answers.levels, given)
    is_plain = name.kind != Kind.UNKNOWN
    if not is_plain and looks.name:
        name = replace(name, kind=kind_by_meaning(answers.levels[-1], looks.name()))
    found = _scopes(library, given, name) if name.kind in NEEDED else []
    if not is_plain or name.kind == Kind.PLACE:
        found = [scope for scope in found if not _may_be_stray(library, answers, scope)]
    if not is_plain:
        found = [scope for scope in found if _is_earned(library, answers, name, scope, looks)]
    spans = [span for scope in _agreeing(library, given, found) for span in scope.spans]
    if not spans:
        return None
    if is_plain:
        # "Wedding" can also be seen at other weddings.
        alone = not name.is_starter_word
    else:
        everything = np.flatnonzero(library.live)
        alone = looks.chance_of_likeness(given, everything) >= ONE_SUBJECT
    return Following(spans, alone, *_suggestions(library, answers, spans))


def _name(library: Circumstances, levels: tuple[str, ...], given: Rows) -> Name:
    return read_name(levels, [node[-1] for node in library.places.holding(given, scopes.MOST)])


def _scopes(library: Circumstances, given: Rows, name: Name) -> list[Scope]:
    found = (by(library, given, name) for by in (scopes.by_place, scopes.by_time, scopes.by_folder))
    return [one for one in found if one and (one.named or one.evidence >= _needed(name, one))]


def _needed(name: Name, scope: Scope) -> float:
    # An occasion's name vouches for its days, but not for whatever shares its folder.
    return NEEDED[Kind.UNKNOWN if scope.clue == Clue.FOLDER else name.kind]


def _others(library: Circumstances, answers: Answers, scope: Scope) -> Rows:
    return np.setdiff1d(np.concatenate([one.photos(library) for one in scope.spans]), answers.given)


def _may_be_stray(library: Circumstances, answers: Answers, scope: Scope) -> bool:
    """Files arrive with words that their new owner never chose, and those must stay close by."""
    count = len(answers.given)
    if answers.source != Source.FILES or count > FEW or scope.named:
        return False
    return len(_others(library, answers, scope)) >= STRAY_REACH * (library.count - count)


def _is_earned(
    library: Circumstances, answers: Answers, name: Name, scope: Scope, looks: Looks
) -> bool:
    """The further tests for a keyword whose words do not say that it is an occasion or a place."""
    given, others = answers.given, _others(library, answers, scope)
    by_hand = answers.source == Source.PERSON
    if len(given) <= FEW and name.kind == Kind.UNKNOWN and not scope.named:
        if scope.clue == Clue.FOLDER and not by_hand:
            return False
        # With no encoder to read it, the name is likelier that of a thing or a person.
        if looks.name is None and not is_couple(answers.levels[-1]):
            return False
    # Whoever listed the keywords of most of these photos left this one out.
    if not by_hand and answers.listed()[others].sum() > len(given):
        return False
    if name.kind == Kind.UNKNOWN and looks.show_the_name(given):
        return False
    return len(others) < 2 or looks.chance_of_likeness(given, others) >= PICKED


def _agreeing(library: Circumstances, given: Rows, found: list[Scope]) -> list[Scope]:
    """Examples from one day also share a folder, which says nothing of the rest of that folder."""
    others = [scope for scope in found if scope.clue != Clue.FOLDER]
    for scope in found[len(others) :]:
        days = library.days.of(scope.spans[0].photos(library))
        is_brief = not len(days) or days[-1] - days[0] < scopes.LONGEST_TRIP
        is_undated = 2 * len(library.days.of(given)) < len(given)
        if (is_brief or not others) if scope.named else (is_undated and not others):
            return found
    return others


def _suggestions(
    library: Circumstances, answers: Answers, spans: list[Span]
) -> tuple[Rows, Floats, Rows]:
    """A photo in several spans goes by the surest, unless rejections cut it off in any."""
    follows_place = spans[0].clue == Clue.PLACE
    parts = []
    for number, span in enumerate(spans):
        photos = span.photos(library)
        given, rejected = np.isin(photos, answers.given), np.isin(photos, answers.rejected)
        confidence = narrowing.confidences(library.seconds[photos], given, rejected)
        rank = np.where(confidence == np.float32(narrowing.DOUBTED), 2, confidence)
        if span.examples == 1:
            confidence = np.minimum(confidence, UNPROVEN)
        if span.clue == Clue.TIME:
            away = _elsewhere(library, span, photos, photos[given], follows_place)
            confidence[away], rank[away] = NEARBY, 0
            around = np.setdiff1d(library.days.between(span.first - 1, span.last + 1), photos)
            parts.append((around, np.full(len(around), NEARBY), np.zeros(len(around)), number))
        parts.append((photos, confidence, rank, number))
    photos, confidence, rank = (np.concatenate([part[at] for part in parts]) for at in range(3))
    numbers = np.concatenate([np.full(len(part[0]), part[3]) for part in parts])
    order = np.lexsort((-rank, photos))
    best = order[np.unique(photos[order], return_index=True)[1]]
    return photos[best], confidence[best].astype(np.float32), numbers[best]


def _elsewhere(
    library: Circumstances, span: Span, photos: Rows, examples: Rows, follows_place: bool
) -> Mask:
    """Which photos of these days are known to have been taken somewhere else."""
    places = library.places
    away = np.asarray(places.positions[photos] != UNKNOWN)
    if follows_place:
        return away
    # A day stays within a region, while a trip may go anywhere.
    regions = {places.leaves[at][:2] for at in places.of(examples).tolist()}
    if not regions or span.first < span.last:
        return np.zeros(len(photos), bool)
    for first, last in map(places.interval, regions):
        away &= (places.positions[photos] < first) | (places.positions[photos] > last)
    return away
