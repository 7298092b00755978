"""What to tell someone about their search: how it was read, and why it found nothing."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from annotator.errors import Refused
from annotator.queries.search.chips import FILTER, Chip, chips_of
from annotator.queries.search.corrections import corrected
from annotator.queries.search.results import Results
from annotator.queries.search.units import Kind

# What most often leaves nothing comes first. Each try is a search, so there are few.
SUSPECTS = (Kind.WITHOUT, FILTER, Kind.DATE, Kind.DESCRIPTION)
MOST_TRIES = 4


@dataclass(frozen=True)
class Obstacle:
    """The part of a query without which it would find something."""

    chip: Chip
    count: int
    exact: bool

    @property
    def message(self) -> str:
        photos = f"{'' if self.exact else 'more than '}{self.count:,} photo{'s' * (self.count > 1)}"
        cause = self.chip.text if self.chip.kind == Kind.WITHOUT else self.chip.label
        return f"“{cause}” removed the {photos} that the rest of the search finds."


@dataclass(frozen=True)
class Advice:
    chips: list[Chip]
    # The query with a near miss put right.
    correction: str | None
    obstacle: Obstacle | None


def advise(query: str, results: Results, search: Callable[[str], Results]) -> Advice:
    """`search` runs another query in the same album or folder."""
    chips = chips_of(results.catalogue, query)
    correction = corrected(results.catalogue, query, found_nothing=not results.count)
    if results.count:
        return Advice(chips, correction, None)
    if correction and _tried(search, correction):
        return Advice(chips, correction, None)
    return Advice(chips, None, _obstacle(chips, search))


def _tried(search: Callable[[str], Results], query: str) -> Results | None:
    """The results, if there are any."""
    with suppress(Refused):
        if query and (results := search(query)).count:
            return results
    return None


def _obstacle(chips: list[Chip], search: Callable[[str], Results]) -> Obstacle | None:
    def suspicion(chip: Chip) -> int:
        return SUSPECTS.index(chip.kind) if chip.kind in SUSPECTS else len(SUSPECTS)

    for chip in sorted(chips, key=suspicion)[:MOST_TRIES]:
        if rest := _tried(search, chip.without):
            return Obstacle(chip, rest.count, rest.exact)
    return None
