"""An ordered list of photos, of any length, read a page at a time."""

from dataclasses import dataclass, field, replace
from datetime import date
from enum import StrEnum
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from annotator.arrays import Mask
from annotator.errors import Refused
from annotator.models import Photo
from annotator.queries.catalogue.catalogue import Catalogue
from annotator.queries.catalogue.chronology import YEAR_ONE
from annotator.queries.search.moments import Sought

# Scores up to 1 are confidences; these rank above them.
TEXT_SCORE, GIVEN_SCORE, FILTER_SCORE = 1.5, 2.0, 3.0
# The certain matches, weakest first. An exact spelling ranks above one that differs in accents, and
# a keyword's whole name above a word of it.
TIERS = (TEXT_SCORE, 1.75, GIVEN_SCORE, 2.2, 2.4, 2.6)
EXACT_TEXT, ALIKE_WORD, ALIKE_NAME, EXACT_WORD, EXACT_NAME = TIERS[1:]
# For a word that is written in a picture, but more likely meant as its subject: below every guess.
INCIDENTAL_TEXT = 2.0**-10
DATE_BITS = 36
# A sort key is a 39-bit rank, then the slot.
SLOT_BITS = 24
DAY = 86_400


class Order(StrEnum):
    RELEVANCE = "relevance"
    NEWEST = "newest"
    OLDEST = "oldest"
    # Whichever the album that is listed has.
    ALBUM = "album"


@dataclass(frozen=True)
class Counting:
    """Which of a photo's keywords count."""

    given: bool = True
    suggested: bool = True
    # Also the suggestions below the usual cut-off.
    weaker: bool = False


@dataclass(frozen=True)
class Hit:
    photo: Photo
    score: float
    # given, text, suggested or similar; empty when only filters chose the photo.
    match: str
    # Of a video: the second at which it matched.
    moment: float | None = None


@dataclass(frozen=True)
class Page:
    hits: list[Hit]
    next_cursor: str | None


@dataclass(frozen=True)
class Results:
    catalogue: Catalogue
    slots: NDArray[Any]
    order: Order = Order.NEWEST
    # By place in `slots`; None when nothing ranks them.
    scores: NDArray[np.float32] | None = None
    # False when the count is only a lower bound; searching with `complete` gets the rest.
    exact: bool = True
    is_likeness: bool = False
    # Things to tell the user, such as why descriptions were not searched.
    notes: list[str] = field(default_factory=list)
    counting: Counting = field(default_factory=Counting)
    sought: Sought = field(default_factory=Sought)
    # By place in `slots`, lowest first, for a list that was ordered by hand.
    ranks: NDArray[np.int64] | None = None

    @classmethod
    def of(cls, catalogue: Catalogue, mask: Mask, order: Order = Order.NEWEST) -> Self:
        return cls(catalogue, np.flatnonzero(mask), order)

    @classmethod
    def timeline(cls, catalogue: Catalogue, order: Order) -> Self:
        """All live photos. It is asked for again and again, so the catalogue keeps its arrays."""
        key = ("timeline", order)
        if key not in catalogue.memo:
            made = cls.of(catalogue, catalogue.live, order)
            # Not `made` itself: a cycle would keep outdated catalogues in memory.
            catalogue.memo[key] = {
                name: getattr(made, name) for name in ("slots", "_taken", "_keys", "_months")
            }
        results = cls(catalogue, catalogue.memo[key]["slots"], order)
        vars(results).update(catalogue.memo[key])
        return results

    @property
    def count(self) -> int:
        return len(self.slots)

    @cached_property
    def _taken(self) -> NDArray[np.int64]:
        taken: NDArray[np.int64] = self.catalogue.columns["taken_seconds"][self.slots]
        return taken

    @cached_property
    def _keys(self) -> NDArray[np.int64]:
        """Unique and ascending in the order of the list, so one of them is a stable cursor."""
        if self.ranks is not None:
            return np.asarray(self.ranks << SLOT_BITS | self.slots)
        if self.order == Order.RELEVANCE and self.scores is not None:
            # Positive floats sort as their bits do. Certain matches tie, and go newest first.
            rank = self.scores.view(np.int32).astype(np.int64)
            certain = np.flatnonzero(self.scores >= TEXT_SCORE)
            scores = self.scores[certain]
            tier = sum((scores >= np.float32(least)).view(np.int8) for least in TIERS)
            seconds = np.clip(self._taken[certain] - YEAR_ONE, 0, (1 << DATE_BITS) - 1)
            rank[certain] = (np.asarray(tier, np.int64) << DATE_BITS) + seconds
        else:
            rank = self.catalogue.columns["chronology"][self.slots]
        rank <<= SLOT_BITS
        rank |= self.slots
        return rank if self.order == Order.OLDEST else np.negative(rank, out=rank)

    def _first(self, count: int, cursor: str | None) -> NDArray[np.intp]:
        """Places in `slots` of the first photos after the cursor, without sorting them all."""
        keys = self._keys
        wanted = keys > _parse(cursor) if cursor else np.ones(len(keys), bool)
        # The count-th key of a sample bounds the count-th of all.
        sample = keys[::32][wanted[::32]]
        if len(sample) > count:
            wanted &= keys <= np.partition(sample, count)[count]
        places = np.flatnonzero(wanted)
        return places[np.argsort(keys[places])[:count]]

    def page(self, cursor: str | None = None, limit: int = 100) -> Page:
        places = self._first(limit + 1, cursor)
        more, places = len(places) > limit, places[:limit]
        photos = photos_at(self.catalogue, self.slots[places])
        hits = [self._hit(photo, place) for photo, place in zip(photos, places, strict=True)]
        return Page(
            self._with_moments(hits), str(self._keys[places[-1]]) if more and limit else None
        )

    def moment_in(self, video: Photo) -> float:
        hits = [self._hit(video, int(at)) for at in np.flatnonzero(self.slots == video.slot)]
        return next((hit.moment for hit in self._with_moments(hits)), None) or 0

    def _with_moments(self, hits: list[Hit]) -> list[Hit]:
        """A video that was found by its name or a filter opens at its start."""
        seen = [hit.photo for hit in hits if hit.photo.is_video and hit.match not in ("", "text")]
        moments = self.sought.moments(self.catalogue, seen)
        return [
            replace(hit, moment=moments.get(hit.photo.pk, 0.0)) if hit.photo.is_video else hit
            for hit in hits
        ]

    def _hit(self, photo: Photo, place: int) -> Hit:
        score = FILTER_SCORE if self.scores is None else float(self.scores[place])
        if self.is_likeness:
            return Hit(photo, score, "similar")
        if score >= FILTER_SCORE:
            return Hit(photo, 1.0, "")
        if score <= INCIDENTAL_TEXT:
            return Hit(photo, score, "text")
        match = "given" if score >= GIVEN_SCORE else "text" if score >= TEXT_SCORE else "suggested"
        return Hit(photo, min(score, 1.0), match)

    def ids(self) -> list[int]:
        """Of all the photos, in order."""
        ids: list[int] = self.catalogue.columns["id"][self.slots[np.argsort(self._keys)]].tolist()
        return ids

    def neighbours(self, photo: Photo) -> tuple[int | None, int | None]:
        """The ids of the photos before and after this one."""
        here = self._keys[self.slots == photo.slot]
        if not len(here):
            return None, None
        ids = self.catalogue.columns["id"]
        earlier, later = self._keys[self._keys < here[0]], self._keys[self._keys > here[0]]
        before = int(ids[abs(earlier.max()) % (1 << SLOT_BITS)]) if len(earlier) else None
        after = int(ids[abs(later.min()) % (1 << SLOT_BITS)]) if len(later) else None
        return before, after

    def months(self) -> list[tuple[date, int]]:
        """The first day of each month that has photos, and their number, in the list's order."""
        return self._months

    @cached_property
    def _months(self) -> list[tuple[date, int]]:
        if not self.count:
            return []
        days = self._taken // DAY
        first = days.min()
        per_day = np.bincount(days - first)
        used = np.flatnonzero(per_day)
        months, starts = np.unique(
            (used + first).astype("M8[D]").astype("M8[M]"), return_index=True
        )
        found = list(
            zip(months.tolist(), np.add.reduceat(per_day[used], starts).tolist(), strict=True)
        )
        return found if self.order == Order.OLDEST else found[::-1]

    def in_month(self, month: date) -> "Results":
        start = np.datetime64(month, "M")
        low, high = np.array([start, start + 1]).astype("M8[s]").astype(np.int64)
        return self.at((self._taken >= low) & (self._taken < high))

    def at(self, inside: Mask) -> "Results":
        """Only some of the photos, by place in `slots`."""
        scores = None if self.scores is None else self.scores[inside]
        ranks = None if self.ranks is None else self.ranks[inside]
        return replace(self, slots=self.slots[inside], scores=scores, ranks=ranks)


def photos_at(catalogue: Catalogue, slots: NDArray[Any]) -> list[Photo]:
    """The photos in these slots, in their order."""
    ids = catalogue.columns["id"][slots].tolist()
    photos = Photo.objects.defer("searchable", "edited").in_bulk(ids)
    return [photos[pk] for pk in ids]


def _parse(cursor: str) -> np.int64:
    try:
        return np.int64(int(cursor))
    except (ValueError, OverflowError):
        raise Refused("That cursor did not come from this list.") from None
