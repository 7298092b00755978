"""A library's keywords as a tree."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from itertools import chain
from typing import Any, NamedTuple

from annotator.models import Keyword, Library
from annotator.queries.bulk import batches
from annotator.queries.per_library import PerLibrary
from annotator.wording import fold

State = Keyword.State
LEVEL_SEPARATOR = "|"
# Of the rows with one name in one place, that with the highest rank holds the place.
RANKS: dict[int, int] = {State.UNUSED: 0, State.STARTER: 1, State.SYNONYM: 2}
TOP_RANK = 3


@dataclass(slots=True)
class Word:
    id: int
    name: str
    parent_id: int | None
    state: int
    target_id: int | None
    starter_word: str | None = None
    exported: bool = True
    exported_edited: bool = False
    listed: bool = False
    dormant: bool = False
    key: str = field(init=False)

    def __post_init__(self) -> None:
        self.key = fold(self.name)

    @property
    def is_starter(self) -> bool:
        return self.state == State.STARTER


class OtherName(NamedTuple):
    id: int
    name: str


class Vocabulary:
    def __init__(self, library: Library) -> None:
        self.revision = library.keywords_revision
        rows = library.keywords.order_by("id").values_list(
            *(column.name for column in fields(Word) if column.init)
        )
        self.words = {row[0]: Word(*row) for row in chain(*batches(rows))}
        self.placed: dict[tuple[int | None, str], Word] = {}
        meanings = defaultdict(set)
        for word in self.words.values():
            if word.state == State.SYNONYM:
                meanings[word.key].add(self.final(word).id)
        for word in self.words.values():
            # A synonym that several keywords share stands for none of them in a path.
            if word.state != State.SYNONYM or len(meanings[word.key]) == 1:
                self.place(word)

        # For what is worked out from these keywords and asked for again.
        self.memo: dict[str, Any] = {}

        # Starter words give way to the owner's of the same name or meaning.
        taken: set[str | None] = set()
        for word in self.words.values():
            if word.state not in (State.STARTER, State.UNUSED):
                taken.add(word.key)
            if word.state in (State.OWN, State.SYNONYM) and self.final(word).state == State.OWN:
                taken.add(word.starter_word)
        # The keywords in use. In a held library, only a listed one can stand for a starter word.
        has_starters = library.use_starter_words and not library.held_to_list
        self.live = {
            word.id: word
            for word in self.words.values()
            if word.state == State.OWN
            or (word.is_starter and has_starters and word.key not in taken)
        }
        self.children: dict[int | None, list[Word]] = defaultdict(list)
        self.synonyms: dict[int, list[Word]] = defaultdict(list)
        self.former_names: dict[int, list[Word]] = defaultdict(list)
        self._named: dict[str, dict[int, Word]] = defaultdict(dict)
        for word in self.words.values():
            if word.id in self.live:
                self.children[word.parent_id].append(word)
                self._name(word.key, word)
            elif word.state == State.SYNONYM and (meant := self.current(word.id)):
                self.synonyms[meant.id].append(word)
                self._name(word.key, meant)
        present = set(self._named)
        for word in self.words.values():
            if word.state == State.FORMER and (meant := self.current(word.id)):
                self.former_names[meant.id].append(word)
                if word.key not in present:
                    self._name(word.key, meant)

    def _name(self, key: str, word: Word) -> None:
        self._named[key].setdefault(word.id, word)

    def place(self, word: Word) -> None:
        """Enter a row in `placed`, unless a weightier one has its name there."""
        holder = self.placed.setdefault((word.parent_id, word.key), word)
        if RANKS.get(word.state, TOP_RANK) >= RANKS.get(holder.state, TOP_RANK):
            self.placed[word.parent_id, word.key] = word

    def final(self, word: Word) -> Word:
        """The keyword that a synonym or former name stands for."""
        while word.target_id is not None:
            word = self.words[word.target_id]
        return word

    def current(self, keyword_id: int) -> Word | None:
        """The live keyword that this one is, or has become."""
        word = self.words.get(keyword_id)
        return self.live.get(self.final(word).id) if word else None

    def lineage(self, keyword_id: int) -> list[Word]:
        """From the root down to the keyword."""
        word = self.words[keyword_id]
        return [word] if word.parent_id is None else [*self.lineage(word.parent_id), word]

    def levels(self, keyword_id: int) -> tuple[str, ...]:
        return tuple(word.name for word in self.lineage(keyword_id))

    def path(self, keyword_id: int) -> str:
        word = self.words[keyword_id]
        return LEVEL_SEPARATOR.join(self.levels(keyword_id)) if word.parent_id else word.name

    def shortest_name(self, word: Word) -> str:
        """Its name, or its path if others have that name too."""
        return word.name if len(self.named(word.name)) == 1 else self.path(word.id)

    def former_paths(self, keyword_id: int) -> list[OtherName]:
        return [OtherName(w.id, self.path(w.id)) for w in self.former_names.get(keyword_id, ())]

    def other_names(self, keyword_id: int) -> list[Word]:
        return [*self.synonyms.get(keyword_id, ()), *self.former_names.get(keyword_id, ())]

    def family(self, keyword_id: int) -> list[int]:
        """The keyword and all below it."""
        below = self.children.get(keyword_id, ())
        return [keyword_id, *(member for child in below for member in self.family(child.id))]

    def listed_as(self, name: str) -> Word | None:
        """The one keyword on the list that has this name or synonym, at whatever level."""
        listed = [word for word in self.named(name) if word.listed]
        listed = [word for word in listed if word.key == fold(name)] or listed
        return listed[0] if len(listed) == 1 else None

    def child(self, parent_id: int | None, name: str) -> Word | None:
        """The row of that name there.

        Files often lack a listed keyword's upper levels, and copies those that are not exported.
        """
        found = self.placed.get((parent_id, fold(name)))
        if found and found.state not in (State.STARTER, State.UNUSED):
            return found
        if parent_id is None and (listed := self.listed_as(name)):
            return listed
        below = [word for word in self.named(name) if self._is_exported_under(word, parent_id)]
        return below[0] if len(below) == 1 and below[0].key == fold(name) else found

    def _is_exported_under(self, word: Word, parent_id: int | None) -> bool:
        """Whether only levels that are not exported lie between the two."""
        while word.parent_id and not (word := self.words[word.parent_id]).exported:
            if word.parent_id == parent_id:
                return True
        return False

    def at(self, levels: Iterable[str]) -> Word | None:
        """The keyword at a path from the root, under its present or former names."""
        word = None
        for name in levels:
            found = self.child(word.id if word else None, name)
            if found is None:
                return None
            word = self.final(found)
        return word

    def named(self, text: str) -> list[Word]:
        """The live keywords that a name, synonym or path means, or else once meant."""
        if LEVEL_SEPARATOR not in text:
            return list(self._named.get(fold(text), {}).values())
        word = self.at(text.split(LEVEL_SEPARATOR))
        return [word] if word and word.id in self.live else []


_loaded = PerLibrary[Vocabulary]()


def vocabulary_of(library: Library) -> Vocabulary:
    """The library's keywords, read again only after they changed."""
    vocabulary = _loaded.get(library)
    if vocabulary is None or vocabulary.revision < library.keywords_revision:
        vocabulary = _loaded.put(library, Vocabulary(library))
    return vocabulary
