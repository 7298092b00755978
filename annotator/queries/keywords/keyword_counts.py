"""Keywords with their counts: for completion, narrowing and the list of all."""

from dataclasses import dataclass

import numpy as np

from annotator.arrays import Mask
from annotator.models import Library, Statement
from annotator.queries.catalogue.catalogue import Catalogue, catalogue_of
from annotator.queries.catalogue.vocabulary import Word
from annotator.queries.search.results import Results
from annotator.queries.search.syntax import quote
from annotator.wording import fold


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
    key = ("counted", word.id)
    if key not in catalogue.memo:
        catalogue.memo[key] = _count(catalogue, word, catalogue.live)
    found: Counted = catalogue.memo[key]
    return found


def _count(catalogue: Catalogue, word: Word, among: Mask) -> Counted:
    vocabulary = catalogue.vocabulary
    family = vocabulary.family(word.id)
    given = np.concatenate([catalogue.given(member) for member in family])
    entries = np.concatenate([catalogue.suggested(member) for member in family])
    given, entries = given[among[given]], entries.compress(among[entries["slot"]])
    suggested = entries["slot"]
    if len(family) > 1:
        rejected = catalogue.with_verdict(word.id, Statement.Verdict.REJECTED)
        given = np.setdiff1d(given, rejected)
        suggested = np.setdiff1d(
            suggested, np.concatenate([given, catalogue.said.slots_of(word.id)])
        )
    cover = None
    if len(given) or len(suggested):
        slot = given.max() if len(given) else entries["slot"][entries["confidence"].argmax()]
        cover = int(catalogue.columns["id"][slot])
    path = vocabulary.path(word.id)
    term = quote(word.name if len(vocabulary.named(word.name)) == 1 else path)
    return Counted(word, path, term, len(given), len(suggested), cover)


def all_keywords(library: Library) -> list[Counted]:
    """By path: the owner's keywords, and the starter words that some photo has."""
    catalogue = catalogue_of(library)
    found = [counted(catalogue, word) for word in catalogue.vocabulary.live.values()]
    used = [one for one in found if one.total or not one.word.is_starter]
    return sorted(used, key=lambda one: fold(one.path).split("|"))


def complete(library: Library, typed: str, limit: int = 8) -> list[Counted]:
    """Keywords with a name or synonym in which a word starts as typed, the owner's first."""
    catalogue = catalogue_of(library)
    vocabulary, start = catalogue.vocabulary, fold(typed)

    def fits(word: Word) -> bool:
        names = (word, *vocabulary.synonyms.get(word.id, ()))
        return any(f" {start}" in f" {name.key}" for name in names)

    def rank(word: Word) -> tuple[bool, bool, int]:
        return (word.key != start, word.is_starter, -_rough_count(catalogue, word))

    best = sorted(filter(fits, vocabulary.live.values()), key=rank)[:limit]
    found = [counted(catalogue, word) for word in best]
    return [one for one in found if one.total or not one.word.is_starter]


def _rough_count(catalogue: Catalogue, word: Word) -> int:
    return len(catalogue.said.slots_of(word.id)) + len(catalogue.predicted.get(word.id, ()))


def related(results: Results, limit: int = 12) -> list[Counted]:
    """Keywords that would narrow the results, with their counts among them."""
    catalogue = results.catalogue
    among = catalogue.mask(results.slots)
    words = catalogue.vocabulary.live
    said = catalogue.said
    shared = np.bincount(said.keys[among[said.slots]], minlength=max(words, default=0) + 1)
    for keyword_id, slots in catalogue.predicted_slots.items():
        if keyword_id in words:
            shared[keyword_id] += np.count_nonzero(among.take(slots))
    likely = sorted((pk for pk in words if shared[pk]), key=lambda pk: -shared[pk])[: limit + 8]
    found = [_count(catalogue, words[pk], among) for pk in likely]
    narrowing = [one for one in found if 0 < one.total < results.count]
    return sorted(narrowing, key=lambda one: -one.total)[:limit]
