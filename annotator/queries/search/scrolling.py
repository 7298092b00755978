"""A list of photos as the grid reads it: any stretch of it at once, cut where its groups end.

The grid counts in tiles. A tile is a photo, or a burst that is folded into a stack.
"""

from collections.abc import Collection
from datetime import date
from functools import cached_property
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from annotator.metadata.moments import Precision
from annotator.models import Photo
from annotator.models.photos import picture_version
from annotator.queries.bulk import chunks
from annotator.queries.search.results import (
    DAY,
    FILTER_SCORE,
    GIVEN_SCORE,
    INCIDENTAL_TEXT,
    TEXT_SCORE,
    Order,
    Results,
)
from annotator.queries.search.stacks import Stacks, find_stacks, top_of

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
    "picked",
    "label",
    "offline",
    "turn",
    "taken_precision",
    "taken_is_guess",
    "duration",
    "has_motion",
)


class Scrollable(Results):
    stacks = Stacks()

    @classmethod
    def through(cls, results: Results) -> Self:
        scrollable = cls(results.catalogue, results.slots)
        vars(scrollable).update(vars(results))
        return scrollable

    def folded(self) -> Self:
        """With each burst as one tile, if the list is by date."""
        if not self.by_date:
            return self
        # The timeline's arrays are kept for as long as the catalogue is, and its stacks with them.
        timeline = self.catalogue.memo.get(("timeline", self.order), {})
        kept = timeline if timeline.get("slots") is self.slots else {}
        if "_stacks" not in kept:
            kept["_stacks"] = find_stacks(self.catalogue, self._keys)
        folded = self.through(self)
        vars(folded)["stacks"] = kept["_stacks"]
        return folded

    @property
    def length(self) -> int:
        """In tiles."""
        return int(self.stacks.tiles_of(self.count))

    def tiles_by_month(self) -> list[tuple[date, int]]:
        months = self.months()
        ends = self.stacks.tiles_of(np.cumsum([0, *(count for _, count in months)]))
        return list(zip((month for month, _ in months), np.diff(ends).tolist(), strict=True))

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
        """Of the tile that holds the photo."""
        here = self._keys[self.catalogue.columns["id"][self.slots] == photo_id]
        if not len(here):
            return None
        return int(self.stacks.tiles_of(np.count_nonzero(self._keys < here[0])))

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

    def stretch(self, number: int, opened: Collection[int] = ()) -> dict[str, Any]:
        """About TILES_PER_STRETCH tiles. The stretches of a list hold each of its photos once.

        A stack that holds one of the `opened` photos comes with a tile for each of its frames.
        """
        length = self.length
        first = min(max(number * TILES_PER_STRETCH - SLACK - 1, 0), length)
        last = min((number + 1) * TILES_PER_STRETCH + SLACK + 1, length)
        bounds = self.stacks.positions_of(np.arange(first, max(first, last) + 1))
        photos = self._between(int(bounds[0]), int(bounds[-1]))
        bounds -= bounds[0]
        places = photos[bounds[:-1]]
        days, matches = self._taken[places] // DAY, self._matches[places]
        # Given and filter-only matches are ranked as one.
        dates = days * len(Precision) + self._spans(self.slots[places])
        groups = dates if self.by_date else np.minimum(matches, MATCHES.index("given"))
        edges = {0, length, *(first + 1 + np.flatnonzero(np.diff(groups))).tolist()}

        def snapped(position: int) -> int:
            position = min(position, length)
            nearest = min(edges, key=lambda edge: (abs(edge - position), edge))
            return nearest if abs(nearest - position) <= SLACK else position

        start, stop = snapped(number * TILES_PER_STRETCH), snapped((number + 1) * TILES_PER_STRETCH)
        inside = bounds[start - first : stop - first + 1].tolist()
        return {
            "number": number,
            "start": start,
            "revision": self.catalogue.revision,
            "tiles": self._tiles([photos[begin:end] for begin, end in pairwise(inside)], opened),
            "continues": start not in edges,
            "goesOn": stop not in edges,
        }

    def _tiles(self, held: list[NDArray[np.intp]], opened: Collection[int]) -> list[dict[str, Any]]:
        """`held` has the places in `slots` of each tile's photos."""
        tiles: list[dict[str, Any]] = []
        frames: list[dict[str, Any]] = []
        for places in held:
            if len(places) == 1:
                tiles.append(self._bare_tile(places[0]))
                continue
            slots = self.slots[places]
            stack: dict[str, Any] = {"ids": self.catalogue.columns["id"][slots].tolist()}
            if any(pk in opened for pk in stack["ids"]):
                numbers = range(1, len(places) + 1)[:: 1 if self.order == Order.OLDEST else -1]
                stack["frames"] = [
                    self._bare_tile(place) | {"frame": number}
                    for place, number in zip(places, numbers, strict=True)
                ]
                frames += stack["frames"]
            tiles.append(self._bare_tile(places[top_of(self.catalogue, slots)]) | {"stack": stack})
        rows = {
            row["id"]: row
            for chunk in chunks(tile["id"] for tile in tiles + frames)
            for row in Photo.objects.filter(pk__in=chunk).values(*COLUMNS)
        }
        for tile in tiles + frames:
            tile |= rows[tile["id"]]
            tile["version"] = picture_version(tile.pop("fingerprint"), tile.pop("turn"))
            tile["span"] = max(tile.pop("taken_precision"), Precision.DAY.value)
            tile["undated"] = tile.pop("taken_is_guess")
        return tiles

    def _bare_tile(self, place: int) -> dict[str, Any]:
        return {
            "id": int(self.catalogue.columns["id"][self.slots[place]]),
            "day": int(self._taken[place] // DAY),
            "match": MATCHES[self._matches[place]],
        }
