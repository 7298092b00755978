"""The next step in keywording a shoot: a keyword to confirm, a group to name, or what is left."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from itertools import compress

import numpy as np

from annotator.arrays import Rows, Slots
from annotator.learning.combined.rivals import HALF_EXCLUSIVE
from annotator.learning.shoots.planning import LIKELY, MOST_LIKELY, RUNNERS_UP, Plan, Question
from annotator.models import Photo, Statement
from annotator.queries.catalogue.catalogue import Catalogue
from annotator.queries.catalogue.vocabulary import Word
from annotator.queries.keywords.predictions import suggestions_for
from annotator.queries.search.results import photos_at
from annotator.queries.shoots.evidence import known_of
from annotator.queries.shoots.progress import Progress

# Each photo of a part is compared with every other, for every page.
PART = 300
MOST_SHOWN = MOST_LIKELY + RUNNERS_UP
GUESSES, EXAMPLES_SHOWN, OTHERS_SHOWN = 3, 3, 12


class Kind(StrEnum):
    KEYWORD = "keyword"
    GROUP = "group"
    LEFT = "left"


@dataclass(frozen=True)
class Tile:
    photo: Photo
    ticked: bool = False
    # On a page that is shown again: whether it has been answered since.
    answered: bool = False
    # Among what is left: the keywords that it most likely lacks.
    guesses: list[Word] = field(default_factory=list)


@dataclass(frozen=True)
class Step:
    kind: Kind
    tiles: list[Tile]
    word: Word | None = None
    # Photos that have the keyword, to compare with.
    examples: list[Photo] = field(default_factory=list)
    # Names that may fit a group.
    guesses: list[Word] = field(default_factory=list)
    # How many likely photos are kept for later pages.
    more: int = 0

    @property
    def shown(self) -> list[int]:
        return [tile.photo.pk for tile in self.tiles]

    @property
    def ticked(self) -> int:
        return sum(tile.ticked for tile in self.tiles)


class Shoot:
    """One part of some photos, as it stands now. Parts go from the latest added to the earliest."""

    def __init__(
        self, catalogue: Catalogue, slots: Slots, progress: Progress, wanted: Word | None = None
    ) -> None:
        """`slots` ascend. `wanted` is a keyword that may be asked about out of turn."""
        self.catalogue, self.total = catalogue, len(slots)
        *_, start, end = 0, *sorted(progress.bounds or [catalogue.size])
        first, last = slots.searchsorted([start, end]).tolist()
        first = max(first, last - PART)
        self.part = slots[first:last]
        # How many photos come in earlier parts.
        self.before = len(slots) - last
        self.next_part = Progress(frozenset([int(slots[first - 1]) + 1])) if first else None
        if first and len(self.part):
            # Keywording can take photos out of a search, and others must not slip in halfway.
            progress = replace(progress, bounds=frozenset([int(self.part[0]), end]))
        self.progress = progress
        self._known = known_of(catalogue, self.part, progress, wanted)
        self._plan = Plan(self._known.evidence) if self._known.evidence else None
        self._columns = {word.id: column for column, word in enumerate(self._known.words)}

    @property
    def left(self) -> int:
        return len(self._known.left)

    @property
    def keyworded(self) -> int:
        return len(self.part) - self.left

    @property
    def unanalysed(self) -> int:
        return len(np.setdiff1d(self.part, self._known.slots))

    @property
    def by_look(self) -> bool:
        return self._known.by_look

    @property
    def headings(self) -> list[Word]:
        """Keywords of the whole shoot, which do not count as a photo's own."""
        return self._known.headings

    @cached_property
    def _questions(self) -> list[Question]:
        """The latest keyword goes on for as long as it has likely photos."""
        latest = {self._columns.get(pk, -1) for pk in self.progress.latest}
        questions = self._plan.questions if self._plan else []
        return sorted(questions, key=lambda question: question.column not in latest)

    @property
    def coming(self) -> list[tuple[Word, int]]:
        """The keywords that are still to be asked about, each with its number of photos."""
        words = self._known.words
        return [(words[one.column], one.count) for one in self._questions if one.column is not None]

    @property
    def groups(self) -> int:
        return sum(question.column is None for question in self._questions)

    @property
    def also_suggested(self) -> list[tuple[Word, int]]:
        """What the tagger suggests beyond that, such as starter words and people."""
        live, coming = self.catalogue.vocabulary.live, {word.id for word, _ in self.coming}
        if self._plan and self._plan.evidence.subjects.sum() >= HALF_EXCLUSIVE:
            # So many are a classification, and a photo that has one needs no other.
            coming |= {
                word.id for word in compress(self._known.words, self._plan.evidence.subjects)
            }
        found = [(live[pk], n) for pk, n in self._known.suggested.most_common() if pk not in coming]
        return found[:OTHERS_SHOWN]

    def next_step(self) -> Step:
        if not self._questions:
            return self.what_is_left()
        question = self._questions[0]
        if question.column is not None:
            return self.about(self._known.words[question.column])
        step = self._group(self._tiles(question), question.rows[: question.count])
        return replace(step, more=question.more)

    def about(self, word: Word) -> Step:
        if self._plan is None:
            return self.what_is_left()
        question = self._plan.about(self._columns[word.id])
        has_it = self._known.slots[self._plan.evidence.given[:, self._columns[word.id]]]
        # Examples from outside the shoot come last.
        examples = photos_at(self.catalogue, has_it[-EXAMPLES_SHOWN:])
        return Step(Kind.KEYWORD, self._tiles(question), word, examples, more=question.more)

    def again(self, word: Word | None, shown: Sequence[int], likely: int) -> Step:
        """A keyword's or a group's page as it was drawn, but for the answers given since."""
        photos, ticked = self._photos(shown), set(shown[:likely])
        if word:
            said = Statement.objects.filter(keyword=word.id, photo__in=photos)
            yes = {pk: it in Statement.POSITIVE for pk, it in said.values_list("photo", "verdict")}
        else:
            said = Statement.objects.filter(photo__in=photos, verdict__in=Statement.POSITIVE)
            named = said.exclude(keyword__in=[heading.id for heading in self.headings])
            yes = dict.fromkeys(named.values_list("photo", flat=True), False)
        tiles = [Tile(one, yes.get(one.pk, one.pk in ticked), one.pk in yes) for one in photos]
        if word:
            return replace(self.about(word), kind=Kind.KEYWORD, word=word, tiles=tiles, more=0)
        core = [photo.slot for photo in photos[: likely or None]]
        return self._group(tiles, np.flatnonzero(np.isin(self._known.slots, core)))

    def what_is_left(self, start: int = 0) -> Step:
        photos = photos_at(self.catalogue, self._known.left[start : start + MOST_SHOWN])
        suggestions, tiles = suggestions_for(self.catalogue, photos), []
        for photo in photos:
            subjects = self._subjects_like(np.flatnonzero(self._known.slots == photo.slot))
            guesses = subjects or [one.word for one in suggestions[photo.pk][:GUESSES]]
            tiles.append(Tile(photo, guesses=guesses))
        return Step(Kind.LEFT, tiles)

    def _tiles(self, question: Question) -> list[Tile]:
        """A look puts photos in order, but is wrong too often to tick them."""
        assert self._plan
        ticked = question.probabilities >= LIKELY
        if self.by_look and question.column is None:
            ticked[:] = False
        elif self.by_look:
            ticked &= self._plan.evidence.confidences[question.rows, question.column] >= LIKELY
        photos = photos_at(self.catalogue, self._known.slots[question.rows])
        return sorted(map(Tile, photos, ticked.tolist()), key=lambda tile: not tile.ticked)

    def _group(self, tiles: list[Tile], rows: Rows) -> Step:
        """It is offered the subjects that it is most like, and what most of it has suggested."""
        core = set(self._known.slots[rows].tolist())
        photos = [tile.photo for tile in tiles if tile.photo.slot in core]
        totals: dict[int, float] = {}
        for suggestions in suggestions_for(self.catalogue, photos).values():
            for one in suggestions:
                totals[one.word.id] = totals.get(one.word.id, 0) + one.confidence
        best = sorted(totals, key=lambda pk: -totals[pk])[:GUESSES]
        ids = [word.id for word in self._subjects_like(rows)]
        ids += [pk for pk in best if totals[pk] >= len(photos) / 4]
        live = self.catalogue.vocabulary.live
        return Step(Kind.GROUP, tiles, guesses=[live[pk] for pk in dict.fromkeys(ids)])

    def _subjects_like(self, rows: Rows) -> list[Word]:
        columns = self._plan.guesses(rows, GUESSES) if self._plan and len(rows) else []
        return [self._known.words[column] for column in columns]

    def _photos(self, photo_ids: Sequence[int]) -> list[Photo]:
        """Those that can still be seen. Their answers may have taken them out of a search."""
        columns, size = self.catalogue.columns, self.catalogue.size
        found = self.catalogue.library.photos.in_bulk(photo_ids)
        photos = [found[pk] for pk in photo_ids if pk in found and found[pk].slot < size]
        return [photo for photo in photos if columns["state"][photo.slot] == Photo.State.LIVE]
