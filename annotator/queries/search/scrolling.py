"""A list of photos as the grid reads it: any stretch of it at once, cut where its groups end."""

from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from annotator.metadata.moments import Precision
from annotator.models import Photo
from annotator.models.photos import picture_version
from annotator.queries.search.results import (
    DAY,
    FILTER_SCORE,
    GIVEN_SCORE,
    INCIDENTAL_TEXT,
    TEXT_SCORE,
    Order,
    Results,
)

TILES_PER_STRETCH = 100
# A stretch's edge moves this far to meet the end of a group. So a group that two stretches share
# has enough photos in each to fill whole rows.
SLACK = 12
MATCHES = ("written", "suggested", "text", "given", "other")
COLUMNS = (
    "id",
    "fingerprint",
    "width",
    "height",
    "colour",
    "name",
    "favourite",
    "rating",
    "offline",
    "turn",
    "taken_precision",
    "taken_is_guess",
    "duration",
    "has_motion",
)


class Scrollable(Results):
    @classmethod
    def through(cls, results: Results) -> Self:
        scrollable = cls(results.catalogue, results.slots)
        vars(scrollable).update(vars(results))
        return scrollable

    @property
    def by_date(self) -> bool:
        return self.ranks is None and (self.order != Order.RELEVANCE or self.scores is None)

    @cached_property
    def _matches(self) -> NDArray[np.intp]:
        """Places in MATCHES."""
        if self.scores is None or self.is_likeness:
            return np.broadcast_to(np.intp(MATCHES.index("other")), self.count)
        return np.digitize(
            self.scores, [2 * INCIDENTAL_TEXT, TEXT_SCORE, GIVEN_SCORE, FILTER_SCORE]
        )

    def match_counts(self) -> dict[str, int]:
        if self.scores is None:
            return {}
        counts = np.bincount(self._matches, minlength=len(MATCHES)).tolist()
        return dict(zip(MATCHES, counts, strict=True))

    def position(self, photo_id: int) -> int | None:
        here = self._keys[self.catalogue.columns["id"][self.slots] == photo_id]
        return int(np.count_nonzero(self._keys < here[0])) if len(here) else None

    def ids_on(self, day: int, span: int = Precision.DAY) -> list[int]:
        """`day` counts from 1970. `span` tells a month or a year from its first day."""
        slots = self.slots[self._taken // DAY == day]
        ids: list[int] = self.catalogue.columns["id"][slots[self._spans(slots) == span]].tolist()
        return ids

    def _spans(self, slots: NDArray[Any]) -> NDArray[Any]:
        return self.catalogue.columns["taken_precision"].take(slots).clip(Precision.DAY.value)

    def _between(self, start: int, stop: int) -> NDArray[np.intp]:
        """Places in `slots` of a stretch of the list, without sorting the rest."""
        if start >= stop:
            return np.empty(0, np.intp)
        keys = self._keys
        head = np.partition(keys, stop - 1)[:stop]
        low, high = np.partition(head, start)[start], head[-1]
        places = np.flatnonzero((keys >= low) & (keys <= high))
        return places[np.argsort(keys[places])]

    def stretch(self, number: int) -> dict[str, Any]:
        """About TILES_PER_STRETCH tiles. The stretches of a list hold each of its photos once."""
        first = min(max(number * TILES_PER_STRETCH - SLACK - 1, 0), self.count)
        places = self._between(first, min((number + 1) * TILES_PER_STRETCH + SLACK + 1, self.count))
        days, matches = self._taken[places] // DAY, self._matches[places]
        # Given and filter-only matches are ranked as one.
        dates = days * len(Precision) + self._spans(self.slots[places])
        groups = dates if self.by_date else np.minimum(matches, MATCHES.index("given"))
        edges = {0, self.count, *(first + 1 + np.flatnonzero(np.diff(groups))).tolist()}

        def snapped(position: int) -> int:
            position = min(position, self.count)
            nearest = min(edges, key=lambda edge: (abs(edge - position), edge))
            return nearest if abs(nearest - position) <= SLACK else position

        start, stop = snapped(number * TILES_PER_STRETCH), snapped((number + 1) * TILES_PER_STRETCH)
        inside = slice(start - first, stop - first)
        ids = self.catalogue.columns["id"][self.slots[places[inside]]].tolist()
        rows = {row["id"]: row for row in Photo.objects.filter(pk__in=ids).values(*COLUMNS)}
        tiles = []
        for pk, day, match in zip(ids, days[inside].tolist(), matches[inside], strict=True):
            tile: dict[str, Any] = dict(rows[pk], day=day, match=MATCHES[match])
            tile["version"] = picture_version(tile.pop("fingerprint"), tile.pop("turn"))
            tile["span"] = max(tile.pop("taken_precision"), Precision.DAY.value)
            tile["undated"] = tile.pop("taken_is_guess")
            tiles.append(tile)
        return {
            "number": number,
            "start": start,
            "tiles": tiles,
            "continues": start not in edges,
            "goesOn": stop not in edges,
        }
