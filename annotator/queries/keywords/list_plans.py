"""What a list of keywords would change in a library. Nothing is written."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from annotator.keyword_limits import MAX_LEVELS, shortened, within_limits
from annotator.metadata.vocabulary_text import ListEntry
from annotator.models import Keyword
from annotator.queries.catalogue.vocabulary import LEVEL_SEPARATOR, Vocabulary, Word
from annotator.wording import fold, tidy

State = Keyword.State
Levels = tuple[str, ...]


class LeftOut(NamedTuple):
    name: str
    reason: str


@dataclass
class Plan:
    # Rows to make, parents first. Their ids are negative until then.
    keywords: list[Word] = field(default_factory=list)
    synonyms: list[Word] = field(default_factory=list)
    # New values for rows that exist, by id.
    updates: dict[int, dict[str, Any]] = field(default_factory=dict)
    # The keyword that each entry means, by its levels as given; None for a deleted one.
    ids: dict[Levels, int | None] = field(default_factory=dict)
    # The rows that the list names, and the library has.
    found: set[int] = field(default_factory=set)
    left_out: list[LeftOut] = field(default_factory=list)

    def changing(self, name: str) -> int:
        return sum(name in values for values in self.updates.values())

    @property
    def new(self) -> int:
        """Starter words that become the owner's count as new."""
        return len(self.keywords) + self.changing("state")

    @property
    def known(self) -> int:
        return sum("state" not in self.updates.get(pk, ()) for pk in self.found)

    @property
    def new_synonyms(self) -> int:
        return len(self.synonyms)

    @property
    def changes_anything(self) -> bool:
        return bool(self.keywords or self.synonyms or self.updates)

    def __str__(self) -> str:
        return (
            f"Keywords: {self.new:,} new, {self.known:,} known already. "
            f"New synonyms: {self.new_synonyms:,}. Export marks set or taken off: {self.marks:,}"
        )

    @property
    def marks(self) -> int:
        """How many keywords get or lose the mark "do not export"."""
        return self.changing("exported") + sum(not word.exported for word in self.keywords)


def plan_for(vocabulary: Vocabulary, entries: Iterable[ListEntry], listed: bool) -> Plan:
    return _Planner(vocabulary, list(entries), listed).plan


def _name(text: str) -> str:
    return shortened(tidy(text.replace(LEVEL_SEPARATOR, "/")))


class _Planner:
    def __init__(self, vocabulary: Vocabulary, entries: list[ListEntry], listed: bool) -> None:
        self.vocabulary, self.listed, self.plan = vocabulary, listed, Plan()
        self.made: dict[tuple[int | None, str], Word] = {}
        self.reached: dict[Levels, Word | None] = {}
        self.depths: Counter[int | None] = Counter()
        self.synonyms: set[tuple[int, str]] = set()
        paths = [within_limits([n for n in map(_name, one.levels) if n]) for one in entries]
        # Names that the list needs as keywords, even where the library has them as synonyms.
        self.distinct = {fold(path[0]) for path in paths if len(path) > 1}
        self.distinct |= {fold(name) for entry in entries for name in entry.synonyms}
        marks: dict[int, tuple[Word, bool]] = {}
        for entry, path in zip(entries, paths, strict=True):
            word = self._reach(path) if path else None
            self.plan.ids[entry.levels] = word.id if word else None
            if word is None:
                continue
            for name in filter(None, map(_name, entry.synonyms)):
                self._add_synonym(word, name)
            # The mark of a keyword that was merged away says nothing about the one that stayed.
            if word.key == fold(path[-1]) and (listed or not word.listed):
                marks[word.id] = word, entry.exported and marks.get(word.id, (word, True))[1]
        for word, exported in marks.values():
            self._mark(word, exported)

    def _reach(self, path: Levels) -> Word | None:
        if path not in self.reached:
            parent = self._reach(path[:-1]) if len(path) > 1 else None
            if len(path) > 1 and parent is None:
                self._leave_out(path, "It is under a keyword that was left out")
            else:
                self.reached[path] = self._keyword(path, parent.id if parent else None)
        return self.reached[path]

    def _keyword(self, path: Levels, parent_id: int | None) -> Word | None:
        name, place = path[-1], (parent_id, fold(path[-1]))
        found = self.made.get(place) or self.vocabulary.placed.get(place)
        if not self.listed and place not in self.made:
            found = self.vocabulary.child(parent_id, name)
        if found is None or (found.state == State.SYNONYM and found.key in self.distinct):
            if self.depths[parent_id] >= MAX_LEVELS:
                self._leave_out(path, f"It would be more than {MAX_LEVELS} levels deep")
                return None
            word = Word(-1 - len(self.made), name, parent_id, State.OWN, None, listed=self.listed)
            self.made[place], self.depths[word.id] = word, self.depths[parent_id] + 1
            self.plan.keywords.append(word)
            return word
        if found.id < 0:
            return found
        word = self.vocabulary.final(found)
        if word.state == State.DELETED:
            self._leave_out(path, "It was deleted in this library")
            return None
        self.plan.found.add(word.id)
        lineage = self.vocabulary.lineage(word.id)
        self.depths[word.id] = len(lineage)
        if word.state != State.OWN:
            self._update(word, state=State.OWN, name=name if word is found else word.name)
        for level in lineage:
            if self.listed and not level.listed:
                self._update(level, listed=True)
        return word

    def _add_synonym(self, word: Word, name: str) -> None:
        key, vocabulary = fold(name), self.vocabulary
        present = (one.key for one in vocabulary.synonyms.get(word.id, ()))
        if key == word.key or (word.id, key) in self.synonyms or key in present:
            return
        self.synonyms.add((word.id, key))
        removed = vocabulary.placed.get((word.id, key))
        if removed and removed.state == State.UNUSED:
            self.plan.left_out.append(LeftOut(name, f"It was removed as a synonym of {word.name}"))
        else:
            self.plan.synonyms.append(Word(0, name, None, State.SYNONYM, word.id))

    def _mark(self, word: Word, exported: bool) -> None:
        if word.id < 0:
            word.exported = exported
        elif word.exported != exported and word.exported_edited:
            self.plan.left_out.append(LeftOut(word.name, "Its export mark was set in this library"))
        elif word.exported != exported:
            self._update(word, exported=exported)

    def _update(self, word: Word, **values: Any) -> None:
        self.plan.updates.setdefault(word.id, {}).update(values)

    def _leave_out(self, path: Levels, reason: str) -> None:
        self.reached[path] = None
        self.plan.left_out.append(LeftOut(LEVEL_SEPARATOR.join(path), reason))
