"""The days, the place or the folder in which a keyword's examples gather."""

import re
from dataclasses import dataclass
from enum import StrEnum
from math import lgamma, log

import numpy as np

from annotator.arrays import Rows
from annotator.learning.context.circumstances import Axis, Circumstances, Levels, Tree, count_in
from annotator.learning.context.names import Kind, Name, plain

LEAST_EXAMPLES = 3
# A place or folder must hold this share of the examples: a few may be misfiled.
MOST = 0.8
# The days from one example to the next that are still one event, and one trip.
EVENT_GAP, TRIP_GAP, LONGEST_TRIP = 2, 7, 45
# A folder with more of the library is where photos go by default. Without the keyword's name on
# it the limit is lower, and holds for a town too: most things happen at home.
LARGEST_NAMED, LARGEST_UNNAMED = 0.5, 0.25
# Folders that cameras and calendars fill, whatever the photos show.
CATCH_ALL = re.compile(r"\d{4}([-_. ]?\d\d)?|\d\d|\d{3}\w{5}|dcim|camera( roll)?", re.IGNORECASE)


class Clue(StrEnum):
    TIME = "time"
    PLACE = "place"
    FOLDER = "folder"


@dataclass(frozen=True)
class Span:
    """An interval of the clue's axis: days from 1970, or the leaves under `levels`."""

    clue: Clue
    first: int
    last: int
    examples: int
    levels: Levels = ()

    def photos(self, library: Circumstances) -> Rows:
        return axis_of(library, self.clue).between(self.first, self.last)


@dataclass(frozen=True)
class Scope:
    spans: list[Span]
    # The log odds against examples that were drawn from the library at random.
    evidence: float
    # Whether the place or folder bears the keyword's name.
    named: bool = False

    @property
    def clue(self) -> Clue:
        return self.spans[0].clue


def axis_of(library: Circumstances, clue: Clue) -> Axis:
    return {Clue.TIME: library.days, Clue.PLACE: library.places, Clue.FOLDER: library.folders}[clue]


def concentration(examples: int, anchors: int, groups: int, share: float) -> float:
    """The log odds against so many examples falling by chance in `share` of a library.

    The `anchors` chose the groups, so they prove nothing, and each way to divide the examples
    among the groups was another chance.
    """
    divisions = lgamma(examples) - lgamma(groups) - lgamma(examples - groups + 1)
    return -(examples - anchors) * log(share) - divisions


def spells(library: Circumstances, examples: Rows, gap: int) -> list[Span]:
    """Runs of days in which each example follows the one before within `gap` days."""
    days = library.days.of(examples)
    runs = np.split(days, np.flatnonzero(np.diff(days) > gap) + 1) if len(days) else []
    return [Span(Clue.TIME, int(run[0]), int(run[-1]), len(run)) for run in runs]


def by_time(library: Circumstances, examples: Rows, name: Name) -> Scope | None:
    is_trip = name.kind in (Kind.TRIP, Kind.PLACE)
    spans = spells(library, examples, TRIP_GAP if is_trip else EVENT_GAP)
    fullest = max(spans, key=lambda span: span.examples, default=None)
    if fullest is None or fullest.examples < LEAST_EXAMPLES:
        return None
    # A word that is mostly on lone photos marks something in them, whatever its name.
    if 2 * sum(span.examples == 1 for span in spans) > len(examples):
        return None
    # Pets and hobbies fill days too. Only a name can vouch for an occasion that comes round again.
    if name.kind == Kind.UNKNOWN and fullest.examples < MOST * len(examples):
        return None
    evidence = concentration(
        sum(span.examples for span in spans),
        sum(1 + (span.first < span.last) for span in spans),
        len(spans),
        sum(len(span.photos(library)) for span in spans) / len(library.days),
    )
    short = [span for span in spans if span.last - span.first < LONGEST_TRIP]
    return Scope(short, evidence) if fullest in short else None


def by_place(library: Circumstances, examples: Rows, name: Name) -> Scope | None:
    nodes = library.places.holding(examples, MOST)
    for node in nodes[::-1]:
        if plain(node[-1]) == name.text:
            return _under(library.places, Clue.PLACE, node, examples, named=True)
    if not nodes or name.kind not in (Kind.PLACE, Kind.UNKNOWN):
        return None
    scope = _under(library.places, Clue.PLACE, nodes[0], examples, named=False)
    if scope is None or (name.kind == Kind.UNKNOWN and nodes[0] not in library.places.leaves):
        return None
    # Photos of one visit share their place whatever they show, so a visit counts once.
    (span,) = scope.spans
    here = np.intersect1d(examples, span.photos(library))
    visits = len(spells(library, here, TRIP_GAP)) + len(here) - len(library.days.of(here))
    share = len(span.photos(library)) / len(library.places)
    return Scope([span], concentration(visits, 1, 1, share)) if share <= LARGEST_UNNAMED else None


def by_folder(library: Circumstances, examples: Rows, name: Name) -> Scope | None:
    nodes = library.folders.holding(examples, MOST)
    named = [node for node in nodes if name.shares_a_word_with(node[-1])]
    for node in named[:1] + [node for node in nodes[:1] if not CATCH_ALL.fullmatch(node[-1])]:
        size = len(library.folders.between(*library.folders.interval(node)))
        if size <= (LARGEST_NAMED if node in named else LARGEST_UNNAMED) * library.count:
            return _under(library.folders, Clue.FOLDER, node, examples, node in named)
    return None


def _under(tree: Tree, clue: Clue, node: Levels, examples: Rows, named: bool) -> Scope | None:
    first, last = tree.interval(node)
    inside = count_in(tree.of(examples), first, last)
    if inside < LEAST_EXAMPLES:
        return None
    evidence = concentration(inside, 1, 1, len(tree.between(first, last)) / len(tree))
    return Scope([Span(clue, first, last, inside, node)], evidence, named)
