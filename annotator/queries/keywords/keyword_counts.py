"""Keywords with their counts: for completion, narrowing and the list of all."""

import heapq
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from annotator.arrays import Mask
from annotator.models import Library, Statement
from annotator.queries.catalogue.catalogue import Catalogue, catalogue_of
from annotator.queries.catalogue.idle import family_in_use, is_idle
from annotator.queries.catalogue.vocabulary import LEVEL_SEPARATOR, Vocabulary, Word
from annotator.queries.keywords.predictions import weaker_entries
from annotator.queries.search.known import all_named, in_use
from annotator.queries.search.results import Counting, Results
from annotator.queries.search.syntax import quote
from annotator.wording import fold, unaccented


@dataclass(frozen=True)
class Counted:
    """Photos that have the keyword or one below it. A photo counts once, as given if it is."""

    word: Word
    path: str
    # What to put in the search box for it.
    term: str
    given: int
    suggested: int
    cover_id: int | None

    @property
    def total(self) -> int:
        return self.given + self.suggested


def counted(catalogue: Catalogue, word: Word) -> Counted:
    if is_idle(catalogue, word):
        vocabulary = catalogue.vocabulary
        term = quote(vocabulary.shortest_name(word))
        return Counted(word, vocabulary.path(word.id), term, 0, 0, None)
    key = ("counted", word.id)
    if key not in catalogue.memo:
        catalogue.memo[key] = _count(catalogue, word, catalogue.live, [word], Counting())
    found: Counted = catalogue.memo[key]
    return found


def _count(
    catalogue: Catalogue, word: Word, among: Mask, meant: list[Word], counting: Counting
) -> Counted:
    """Counts the photos of all the `meant` keywords, as a search for them would."""
    vocabulary = catalogue.vocabulary
    family = [member for one in meant for member in family_in_use(catalogue, one.id)]
    given = np.concatenate([catalogue.given(member) for member in family])
    found = [catalogue.suggested(member) for member in family]
    if counting.weaker:
        found += [weaker_entries(catalogue, member) for member in family]
    entries = np.concatenate(found)[: None if counting.suggested else 0]
    given, entries = given[among[given]], entries.compress(among[entries["slot"]])
    suggested = entries["slot"]
    if len(family) > 1:
        answered = catalogue.said.slots_of_any(one.id for one in meant)
        suggested = np.setdiff1d(suggested, np.concatenate([given, answered]))
        rejected = [catalogue.with_verdict(one.id, Statement.Verdict.REJECTED) for one in meant]
        given = np.setdiff1d(given, np.concatenate(rejected))
    given = given[: None if counting.given else 0]
    cover = None
    if len(given) or len(suggested):
        slot = given.max() if len(given) else entries["slot"][entries["confidence"].argmax()]
        cover = int(catalogue.columns["id"][slot])
    term = quote(vocabulary.shortest_name(word))
    return Counted(word, vocabulary.path(word.id), term, len(given), len(suggested), cover)


def by_path(vocabulary: Vocabulary) -> list[Word]:
    """The live keywords, each followed by those below it."""

    def below(parent_id: int | None) -> Iterator[Word]:
        for word in sorted(vocabulary.children.get(parent_id, ()), key=_alphabetical):
            yield word
            yield from below(word.id)

    if "by path" not in vocabulary.memo:
        vocabulary.memo["by path"] = list(below(None))
    found: list[Word] = vocabulary.memo["by path"]
    return found


def _alphabetical(word: Word) -> str:
    return word.key if word.key.isascii() else unaccented(word.key)


def shown_words(catalogue: Catalogue) -> list[Word]:
    """By path: the owner's keywords, and the starter words that some photo has."""
    words = by_path(catalogue.vocabulary)
    return [word for word in words if not word.is_starter or counted(catalogue, word).total]


def all_keywords(library: Library) -> list[Counted]:
    """The shown keywords, less those of a list that no photo has."""
    catalogue = catalogue_of(library)
    return [counted(catalogue, word) for word in in_use(catalogue, shown_words(catalogue))]


def complete(
    library: Library, typed: str, limit: int = 8, searching: bool = False
) -> list[Counted]:
    """Keywords with a name or synonym in which a word starts as typed, the owner's first.

    For `searching`, those that can find photos; otherwise those that can be given to one.
    After a path such as "Places|", only those directly below it.
    """
    catalogue = catalogue_of(library)
    vocabulary, names = catalogue.vocabulary, catalogue.keyword_names
    above, _, start = typed.rpartition(LEVEL_SEPARATOR)
    fitting = (
        dict(vocabulary.live)
        if not start.strip()
        else {
            word.id: word
            for name in (start, *map(names.__getitem__, names.starting(start)))
            for word in vocabulary.named(name)
        }
    )
    if above:
        parents = {word.id for word in all_named(catalogue, above)}
        fitting = {pk: word for pk, word in fitting.items() if word.parent_id in parents}
    key = fold(start)

    def rank(word: Word) -> tuple[bool, bool, int, bool, int]:
        order = (word.key != key, word.is_starter, -rough[word.id])
        return (*order, not word.key.startswith(key), len(word.key))

    rough, words = _rough_counts(catalogue), list(fitting.values())
    if searching:
        words = in_use(catalogue, words)
    elif library.held_to_list:
        words = [word for word in words if word.listed]
    best = heapq.nsmallest(limit, words, key=rank)
    found = [counted(catalogue, word) for word in best]
    return [one for one in found if one.total or not one.word.is_starter]


def _rough_counts(catalogue: Catalogue) -> Counter[int]:
    if "rough counts" not in catalogue.memo:
        ids = np.fromiter(catalogue.vocabulary.live, np.int32)
        starts, stops = catalogue.said.keys.searchsorted([ids, ids + 1])
        counts = Counter(dict(zip(ids.tolist(), (stops - starts).tolist(), strict=True)))
        counts.update({pk: len(entries) for pk, entries in catalogue.predicted.items()})
        catalogue.memo["rough counts"] = counts
    found: Counter[int] = catalogue.memo["rough counts"]
    return found


def related(results: Results, limit: int = 12) -> list[Counted]:
    """Keywords that would narrow the results, each with the count that adding it would give."""
    catalogue = results.catalogue
    among = catalogue.mask(results.slots)
    vocabulary, counting = catalogue.vocabulary, results.counting
    words = vocabulary.live
    said = catalogue.said
    shared = np.bincount(said.keys[among[said.slots]], minlength=max(words, default=0) + 1)
    shared *= counting.given
    for keyword_id, slots in catalogue.predicted_slots.items() if counting.suggested else ():
        if keyword_id in words:
            shared[keyword_id] += np.count_nonzero(among.take(slots))
    likely = sorted((pk for pk in words if shared[pk]), key=lambda pk: -shared[pk])[: limit + 8]
    found = [
        _count(
            catalogue,
            word,
            among,
            vocabulary.named(vocabulary.shortest_name(word)) or [word],
            counting,
        )
        for word in map(words.__getitem__, likely)
    ]
    narrowing = [one for one in found if 0 < one.total < results.count]
    return sorted(narrowing, key=lambda one: -one.total)[:limit]
