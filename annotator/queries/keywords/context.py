"""What a keyword follows, if it goes by time, place or folder, in words."""

from dataclasses import replace
from datetime import date, timedelta

import numpy as np
from numpy.typing import NDArray

from annotator.arrays import Slots
from annotator.learning.context.scopes import Clue, Span
from annotator.metadata.moments import EPOCH
from annotator.models import Library
from annotator.models.context import KeywordContext
from annotator.models.predictions import ENTRY


class Followed:
    def __init__(self, row: KeywordContext) -> None:
        self.alone = row.alone
        spans = (Span(**one) for one in row.spans)
        self.spans = [replace(one, clue=Clue(one.clue), levels=tuple(one.levels)) for one in spans]
        self._entries = np.frombuffer(row.entries, ENTRY)
        self._numbers: NDArray[np.int32] = np.frombuffer(row.span_numbers, "<i4")

    def span_showing(self, slot: int) -> Span | None:
        """The one for which the keyword is suggested on this photo."""
        here = (self._entries["slot"] == slot) & self._entries["chosen"]
        return next((self.spans[number] for number in self._numbers[here]), None)

    def has_any(self, slots: NDArray[np.intp]) -> bool:
        return bool(np.isin(self._entries["slot"], slots).any())

    def slots_in(self, span: Span) -> Slots:
        return np.asarray(self._entries["slot"][self._numbers == self.spans.index(span)])


def followed_by(keyword_id: int) -> Followed | None:
    row = KeywordContext.objects.filter(keyword=keyword_id, statements__gt=0).first()
    return Followed(row) if row else None


def main_clues(library: Library) -> dict[int, Clue]:
    """By keyword id, for those that follow anything."""
    rows = KeywordContext.objects.filter(library=library, statements__gt=0)
    return {pk: Clue(spans[0]["clue"]) for pk, spans in rows.values_list("keyword", "spans")}


def where_or_when(span: Span) -> str:
    """Completes "photos ...", as in "taken on 15 June 2019"."""
    if span.clue == Clue.FOLDER:
        return f"in the folder “{span.levels[-1]}”"
    if span.clue == Clue.PLACE:
        return f"taken in {', '.join(dict.fromkeys(span.levels[::-1]))}"
    first, last = (_day(EPOCH.date() + timedelta(days)) for days in (span.first, span.last))
    return f"taken on {first}" if first == last else f"taken from {first} to {last}"


def _day(day: date) -> str:
    return f"{day.day} {day:%B} {day.year}"
