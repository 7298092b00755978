"""Scores a catalogue's photos for the terms of a query."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from annotator.arrays import Mask
from annotator.models import Statement
from annotator.queries.catalogue.catalogue import Catalogue
from annotator.queries.catalogue.idle import family_in_use
from annotator.queries.catalogue.vocabulary import Word
from annotator.queries.keywords.predictions import weaker_entries
from annotator.queries.search import filters, known, meaning
from annotator.queries.search import results as tiers
from annotator.queries.search.mentions import mentioning
from annotator.queries.search.moments import Sought
from annotator.queries.search.reading import Part, Phrase, read
from annotator.queries.search.results import FILTER_SCORE, GIVEN_SCORE, TEXT_SCORE
from annotator.queries.search.syntax import And, BadQuery, Filter, Not, Or, Term, Words
from annotator.queries.search.units import Kind
from annotator.queries.search.written import raise_written

# By slot; 0 where the photo does not match.
Scores = NDArray[np.float32]
NO_ENCODER = "Descriptions cannot be searched until the image-text model is ready."
# A guess leaves a photo out only from here: a wrong result is seen, but a missing one is not.
# On coco1k, more than nine in ten of a description's matches are right from its figure.
SURE_SUGGESTION, SURE_DESCRIPTION = 0.7, 0.5
# The parts of a phrase that say what is in the picture, rather than when or where.
SUBJECTS = (Kind.KEYWORD, Kind.EITHER, Kind.DESCRIPTION)


@dataclass
class Matcher:
    """Only `allowed` photos score, which also narrows index searches."""

    catalogue: Catalogue
    weaker: bool
    complete: bool
    given: bool = True
    predicted: bool = True
    only_sure: bool = False
    exact: bool = True
    notes: set[str] = field(default_factory=set)
    sought: Sought = field(default_factory=Sought)
    phrases: dict[Words, Phrase] = field(default_factory=dict)

    def reading(self, words: Words) -> Phrase:
        if words not in self.phrases:
            self.phrases[words] = read(self.catalogue, words)
        return self.phrases[words]

    def ranks(self, term: Term) -> bool:
        """Whether some photos match it better than others."""
        if isinstance(term, And | Or):
            return any(map(self.ranks, term.terms))
        if isinstance(term, Words):
            return not all(map(_only_filters, self.reading(term).parts))
        return isinstance(term, Filter) and term.field in ("keyword", "shows", "identifier")

    def score(self, term: Term, allowed: Mask) -> Scores:
        match term:
            case And(terms):
                return self.all_of(list(terms), allowed)
            case Or(terms):
                return _best(self.score(one, allowed) for one in terms)
            case Filter("keyword", name):
                return self.keywords(self._named(name), score=tiers.EXACT_NAME) * allowed
            case Filter("identifier", mark):
                scores = _flat(filters.matching(self.catalogue, "identifier", mark), TEXT_SCORE)
                scores[filters.identified(self.catalogue, mark)] = tiers.EXACT_TEXT
                return scores * allowed
            case Filter("shows", description):
                return self.described(description, allowed, [description])
            case Words():
                return self.phrase(self.reading(term), allowed)
            case _:
                return _flat(self.passes(term, allowed), FILTER_SCORE)

    def _named(self, name: str) -> list[Word]:
        catalogue = self.catalogue
        if words := catalogue.vocabulary.named(name) or known.all_named(catalogue, name):
            return words
        longer = sorted(longer for longer, _ in known.keywords_having(catalogue, name))[:3]
        hint = " Did you mean " + " or ".join(f'"{one}"' for one in longer) + "?" if longer else ""
        raise BadQuery(f'There is no keyword "{name}".{hint}')

    def _sure(self) -> "Matcher":
        """For exclusions. Leaving out only the best matches would let the others through."""
        return replace(self, weaker=False, complete=True, only_sure=True, sought=Sought())

    def passes(self, term: Term, allowed: Mask) -> Mask:
        if isinstance(term, Not):
            return allowed & ~self._sure().passes(term.term, allowed)
        if isinstance(term, Filter) and not self.ranks(term):
            return allowed & filters.matching(self.catalogue, term.field, term.value)
        return self.score(term, allowed) > 0

    def all_of(self, terms: list[Term], allowed: Mask) -> Scores:
        """A photo matches as well as its weakest term. Filters go first and exclusions last."""
        exclusions = [term for term in terms if isinstance(term, Not)]
        for term in terms:
            if not self.ranks(term) and term not in exclusions:
                allowed = self.passes(term, allowed)
        ranked = list(filter(self.ranks, terms))
        scores = self.score(ranked[0], allowed) if ranked else _flat(allowed, FILTER_SCORE)
        for term in ranked[1:]:
            np.minimum(scores, self.score(term, scores > 0), out=scores)
        for term in exclusions:
            scores *= self.passes(term, scores > 0)
        return scores

    def phrase(self, phrase: Phrase, allowed: Mask) -> Scores:
        """Photos that have every part, and those that have the whole phrase in their text."""
        if phrase.words.quoted:
            (part,) = phrase.parts
            scores = self.named(part.text, self.in_text(part.text)) * allowed
            return self._or_described(scores, part, allowed)
        scores = self._parts(phrase.parts, allowed)
        if len(phrase.parts) > 1 and self.given and self.predicted:
            found = self.literal(Part(Kind.DESCRIPTION, phrase.words.text, guessed=False))
            np.maximum(scores, found * allowed, out=scores)
        return scores

    def _parts(self, parts: tuple[Part, ...], allowed: Mask) -> Scores:
        if len(parts) == 1 and not parts[0].inner:
            return self.part(parts[0], allowed)
        optional = [part for part in parts if part.optional]
        has_subject = any(part.kind in SUBJECTS for part in parts)
        scores = _flat(allowed, FILTER_SCORE)
        # For each part that a person may have given: where it is certain.
        certain: list[Mask] = []
        for part in sorted((part for part in parts if not part.optional), key=_cost):
            allowed = scores > 0
            if part.kind == Kind.DESCRIPTION and (part.inner or optional):
                had = [self.literal(one) for one in optional]
                certain += [one >= TEXT_SCORE for one in had]
                found = self._description(part, optional, had, allowed)
            else:
                found = self.part(part, allowed)
            if part.kind in SUBJECTS:
                certain.append(found >= TEXT_SCORE)
            elif has_subject:
                # A place or folder only narrows, so that a given keyword still ranks as one.
                np.maximum(found, _flat(found >= TEXT_SCORE, FILTER_SCORE), out=found)
            np.minimum(scores, found, out=scores)
        if len(certain) > 1 and not self.only_sure:
            _rank_tagged_first(scores, certain)
        return scores

    def _description(
        self, part: Part, optional: list[Part], had: list[Scores], allowed: Mask
    ) -> Scores:
        """Photos that have all its words, or that fit it."""
        scores = reduce(np.minimum, had, _flat(allowed, FILTER_SCORE))
        for word in sorted(part.inner, key=lambda word: -len(word.text)):
            if scores.max(initial=0):
                np.minimum(scores, self.literal(word), out=scores)
        names = [one.text for one in (*optional, *part.inner)]
        return np.maximum(scores, self.described(part.description, allowed, names), out=scores)

    def part(self, part: Part, allowed: Mask) -> Scores:
        if part.kind == Kind.EITHER:
            return _best(self.part(one, allowed) for one in part.inner)
        if part.kind == Kind.WITHOUT:
            return _flat(allowed & (self._sure().part(part.inner[0], allowed) == 0), FILTER_SCORE)
        if part.kind == Kind.DATE and not part.description:
            return _flat(allowed & self.dated(part), FILTER_SCORE)
        return self._or_described(self.literal(part) * allowed, part, allowed)

    def _or_described(self, scores: Scores, part: Part, allowed: Mask) -> Scores:
        if not part.description:
            return scores
        return np.maximum(
            scores, self.described(part.description, allowed, [part.text]), out=scores
        )

    def dated(self, part: Part) -> Mask:
        """Photos taken then, and those of which people wrote so, as they do of scans."""
        assert part.period
        catalogue, text = self.catalogue, part.text
        found = part.period.photos(catalogue)
        if words := known.keywords_named(catalogue, text):
            found |= self.keywords([word for word in words if not word.is_starter]) >= GIVEN_SCORE
        if part.period.recurs:
            return found
        found |= catalogue.captions.containing(text, catalogue.size)
        found |= filters.identified(catalogue, text)
        # On a photo that has a date, the 2019 of IMG_2019 is a counter.
        named = catalogue.file_names.containing(text, catalogue.size)
        if (undated := catalogue.columns["taken_is_guess"]).any():
            named |= filters.in_folders(catalogue, known.folders_having(catalogue, text))
        found |= named & undated
        return found

    def literal(self, part: Part) -> Scores:
        """Photos with the words in a keyword, their text, their place, an album or a folder."""
        catalogue, text = self.catalogue, part.text
        # is:given and is:suggested ask for keywords, but leave "dog in Paris" its place.
        asks_for_keyword = part.description or part.kind in (Kind.KEYWORD, Kind.DESCRIPTION)
        matcher = self if asks_for_keyword else replace(self, given=True, predicted=True)
        scores = matcher.in_text(text, collections=True)
        if part.period and matcher.given and matcher.predicted:
            np.maximum(scores, _flat(part.period.photos(catalogue), TEXT_SCORE), out=scores)
        matcher = matcher if part.guessed else replace(matcher, predicted=False)
        longer = known.keywords_having(catalogue, text)
        for score, exactly in ((tiers.ALIKE_WORD, False), (tiers.EXACT_WORD, True)):
            words = [
                word
                for name, some in longer
                if known.has_exactly(name, text) == exactly
                for word in some
            ]
            if words:
                np.maximum(scores, matcher.keywords(words, score=score), out=scores)
        return matcher.named(text, scores)

    def named(self, text: str, scores: Scores) -> Scores:
        """The keywords of this name in any spelling, on top of `scores`."""
        exact = self.catalogue.vocabulary.named(text)
        alike = [word for word in known.keywords_named(self.catalogue, text) if word not in exact]
        for words, score in ((alike, tiers.ALIKE_NAME), (exact, tiers.EXACT_NAME)):
            scores = self.keywords(words, scores, score)
        return scores

    def keywords(
        self, words: list[Word], scores: Scores | None = None, score: float = GIVEN_SCORE
    ) -> Scores:
        """Given and predicted matches of the keywords and all below them, on top of `scores`."""
        catalogue = self.catalogue
        scores = np.zeros(catalogue.size, np.float32) if scores is None else scores
        self.sought.keyword_ids.update(word.id for word in words)
        family = [member for word in words for member in family_in_use(catalogue, word.id)]
        for keyword_id in family if self.predicted else ():
            found = [catalogue.suggested(keyword_id)]
            if self.weaker:
                found.append(weaker_entries(catalogue, keyword_id))
            for entries in found:
                if self.only_sure:
                    entries = entries.compress(entries["confidence"] >= SURE_SUGGESTION)
                slots = entries["slot"].astype(np.intp)
                scores[slots] = np.maximum(scores.take(slots), entries["confidence"])
        self.deny(words, scores)
        for word in words:
            rejected = catalogue.with_verdict(word.id, Statement.Verdict.REJECTED)
            # Rejecting "Mira Holloway" does not undo a given "Tomas Holloway".
            before = scores[rejected]
            for keyword_id in family_in_use(catalogue, word.id):
                scores[catalogue.given(keyword_id)] = score if self.given else 0
            scores[rejected] = before
        return scores

    def deny(self, words: list[Word], scores: Scores) -> None:
        """No guess overrules a person who rejected the keyword or took it off."""
        verdicts = (Statement.Verdict.REJECTED, Statement.Verdict.REMOVED)
        for word in words:
            slots = self.catalogue.with_verdict(word.id, *verdicts)
            scores[slots[scores[slots] < GIVEN_SCORE]] = 0

    def in_text(self, phrase: str, collections: bool = False) -> Scores:
        catalogue = self.catalogue
        if not (self.given and self.predicted):
            return np.zeros(catalogue.size, np.float32)
        found, exact = mentioning(catalogue, phrase, collections)
        if found.any():
            if (identified := filters.identified(catalogue, phrase)).any():
                exact = identified
            scores = _flat(exact, tiers.EXACT_TEXT)
            scores[np.flatnonzero(found & ~exact)] = TEXT_SCORE
        else:
            scores = np.zeros(catalogue.size, np.float32)
        raise_written(catalogue, phrase, scores, self.only_sure)
        return scores

    def described(self, text: str, allowed: Mask, names: list[str]) -> Scores:
        """`names` are its words that may be keywords, on which people may have spoken."""
        catalogue = self.catalogue
        scores = np.zeros(catalogue.size, np.float32)
        if not self.predicted:
            return scores
        found = meaning.described(catalogue, text, allowed, self.weaker, self.complete)
        if found is None:
            self.notes.add(NO_ENCODER)
            return scores
        slots, relevance, exact = found
        self.sought.descriptions.add(text)
        scores[slots] = relevance * (relevance >= SURE_DESCRIPTION) if self.only_sure else relevance
        self.exact &= exact
        words = [word for name in names for word in known.keywords_named(catalogue, name)]
        self.deny(words, scores)
        for word in () if self.given else words:
            scores[catalogue.given(word.id)] = 0
        return scores


def _only_filters(part: Part) -> bool:
    if part.kind == Kind.EITHER:
        return all(map(_only_filters, part.inner))
    return part.kind in (Kind.DATE, Kind.WITHOUT) and not part.description


def _cost(part: Part) -> tuple[bool, bool]:
    """Descriptions are searched among what the other parts leave, and exclusions after them."""
    return part.kind == Kind.WITHOUT, any(one.description for one in (part, *part.inner))


def _rank_tagged_first(scores: Scores, certain: list[Mask]) -> None:
    """Of two photos that need a guess, the one that needs fewer goes first."""
    guessed = np.flatnonzero((scores > 0) & (scores < TEXT_SCORE))
    counts = sum(mask[guessed].astype(np.float32) for mask in certain)
    if np.any(counts):
        scores[guessed] = np.minimum((counts + scores[guessed]) / len(certain), 1)


def _best(each: Iterable[Scores]) -> Scores:
    return reduce(lambda best, other: np.maximum(best, other, out=best), each)


def _flat(mask: Mask, score: float) -> Scores:
    return np.multiply(mask, np.float32(score), dtype=np.float32)
