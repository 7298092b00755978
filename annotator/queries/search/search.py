"""Answers the search box."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from annotator.arrays import Mask
from annotator.models import Library, Photo, Statement
from annotator.models.photo_fields import CATEGORIES
from annotator.queries.catalogue.catalogue import Catalogue, catalogue_of
from annotator.queries.catalogue.vocabulary import Word
from annotator.queries.keywords.predictions import weaker_entries
from annotator.queries.search import filters, meaning
from annotator.queries.search.results import FILTER_SCORE, GIVEN_SCORE, TEXT_SCORE, Order, Results
from annotator.queries.search.syntax import And, BadQuery, Filter, Not, Or, Term, Words, parse

# By slot; 0 where the photo does not match.
Scores = NDArray[np.float32]
LONGEST_KEYWORD = 6
NO_ENCODER = "Descriptions cannot be searched until the image-text model is ready."


def search(
    library: Library,
    query: str = "",
    *,
    order: Order | None = None,
    album_id: int | None = None,
    folder_ids: list[int] | None = None,
    weaker: bool = False,
    complete: bool = False,
) -> Results:
    """The photos that match; all of them for an empty query. Raises BadQuery with a hint.

    `weaker` adds the matches that fall short of the usual cut-off. `complete` makes the count
    exact even when a description matches many thousands.
    """
    catalogue = catalogue_of(library)
    # A keyword is found as it is written, even if it looks like syntax.
    tree = Words(query, quoted=True) if catalogue.vocabulary.named(query) else parse(query)
    conditions = list(_conjuncts(tree))
    states = {_state(term) for term in conditions}

    if tree is None and album_id is None and folder_ids is None:
        return Results.timeline(catalogue, order or Order.NEWEST)

    allowed = catalogue.live
    if "trashed" in states:
        allowed = catalogue.in_state(Photo.State.TRASHED)
    if album_id is not None:
        allowed = allowed & catalogue.mask(catalogue.albums.slots_of(album_id))
    if folder_ids is not None:
        allowed = allowed & filters.in_folders(catalogue, folder_ids)
    if tree is None:
        return Results.of(catalogue, allowed, order or Order.NEWEST)

    matcher = Matcher(catalogue, weaker, complete)
    ranked = any(map(_ranks, conditions))
    if ranked:
        matcher.given = not states.intersection(filters.PREDICTED_ONLY)
        matcher.predicted = not states.intersection(filters.GIVEN_ONLY)
        modes = (*filters.GIVEN_ONLY, *filters.PREDICTED_ONLY)
        conditions = [term for term in conditions if _state(term) not in modes]
    scores = matcher.all_of(conditions, allowed)
    slots = np.flatnonzero(scores > 0)
    order = order or (Order.RELEVANCE if ranked else Order.NEWEST)
    kept = scores[slots] if ranked else None
    return Results(catalogue, slots, order, kept, matcher.exact, notes=sorted(matcher.notes))


def _conjuncts(term: Term | None) -> Iterator[Term]:
    if isinstance(term, And):
        for inner in term.terms:
            yield from _conjuncts(inner)
    elif term is not None:
        yield term


def _state(term: Term) -> str:
    return term.value.lower() if isinstance(term, Filter) and term.field == "is" else ""


def _ranks(term: Term) -> bool:
    if isinstance(term, And | Or):
        return any(map(_ranks, term.terms))
    return isinstance(term, Words) or (isinstance(term, Filter) and term.field == "keyword")


@dataclass
class Matcher:
    """Scores photos for a term. Only `allowed` photos score, which also narrows index searches."""

    catalogue: Catalogue
    weaker: bool
    complete: bool
    given: bool = True
    predicted: bool = True
    exact: bool = True
    notes: set[str] = field(default_factory=set)

    def score(self, term: Term, allowed: Mask) -> Scores:
        match term:
            case And(terms):
                return self.all_of(list(terms), allowed)
            case Or(terms):
                scores = self.score(terms[0], allowed)
                for other in terms[1:]:
                    np.maximum(scores, self.score(other, allowed), out=scores)
                return scores
            case Filter("keyword", name):
                words = self.catalogue.vocabulary.named(name)
                if not words:
                    raise BadQuery(f'There is no keyword "{name}".')
                return self.keywords(words) * allowed
            case Words():
                return self.words(term, allowed)
            case _:
                return _flat(self.passes(term, allowed), FILTER_SCORE)

    def passes(self, term: Term, allowed: Mask) -> Mask:
        if isinstance(term, Not):
            # Leaving out only the best matches would let the others through.
            strict = Matcher(self.catalogue, False, True, self.given, self.predicted)
            strict.notes = self.notes
            return allowed & ~strict.passes(term.term, allowed)
        if isinstance(term, Filter) and not _ranks(term):
            return allowed & filters.matching(self.catalogue, term.field, term.value)
        return self.score(term, allowed) > 0

    def all_of(self, terms: list[Term], allowed: Mask) -> Scores:
        """A photo matches as well as its weakest term. Filters go first and exclusions last."""
        exclusions = [term for term in terms if isinstance(term, Not)]
        for term in terms:
            if not _ranks(term) and term not in exclusions:
                allowed = self.passes(term, allowed)
        ranked = list(filter(_ranks, terms))
        scores = self.score(ranked[0], allowed) if ranked else _flat(allowed, FILTER_SCORE)
        for term in ranked[1:]:
            np.minimum(scores, self.score(term, scores > 0), out=scores)
        for term in exclusions:
            scores *= self.passes(term, scores > 0)
        return scores

    def keywords(self, words: list[Word], scores: Scores | None = None) -> Scores:
        """Given and predicted matches of the keywords and all below them, on top of `scores`."""
        catalogue = self.catalogue
        scores = np.zeros(catalogue.size, np.float32) if scores is None else scores
        family = [member for word in words for member in catalogue.vocabulary.family(word.id)]
        for keyword_id in family if self.predicted else ():
            found = [catalogue.suggested(keyword_id)]
            if self.weaker:
                found.append(weaker_entries(catalogue, keyword_id))
            for entries in found:
                slots = entries["slot"].astype(np.intp)
                scores[slots] = np.maximum(scores.take(slots), entries["confidence"])
        self.deny(words, scores)
        for keyword_id in family:
            scores[catalogue.given(keyword_id)] = GIVEN_SCORE if self.given else 0
        for word in words:
            scores[catalogue.with_verdict(word.id, Statement.Verdict.REJECTED)] = 0
        return scores

    def deny(self, words: list[Word], scores: Scores) -> None:
        """No guess overrules a person who rejected the keyword or took it off."""
        verdicts = (Statement.Verdict.REJECTED, Statement.Verdict.REMOVED)
        for word in words:
            scores[self.catalogue.with_verdict(word.id, *verdicts)] = 0

    def words(self, term: Words, allowed: Mask) -> Scores:
        """Photos that have every piece as a keyword or in their text, or fit the description."""
        pieces = self.pieces(term)
        (text, words), *others = sorted(pieces, key=lambda piece: -len(piece[0]))
        scores = self.keywords(words, self.in_text(text))
        scores *= allowed
        for text, words in others:
            if scores.max(initial=0):
                np.minimum(scores, self.keywords(words, self.in_text(text)), out=scores)
        all_own = all(words and not words[0].is_starter for _, words in pieces)
        if self.predicted and not all_own:
            described = self.described(term.text, allowed)
            named = [word for _, words in pieces for word in words]
            self.deny(named, described)
            if not self.given:
                for word in named:
                    described[self.catalogue.given(word.id)] = 0
            np.maximum(scores, described, out=scores)
        return scores

    def pieces(self, term: Words) -> list[tuple[str, list[Word]]]:
        """The words, with those that together name a keyword kept together."""
        named = self.catalogue.vocabulary.named
        if term.quoted:
            return [(term.text, named(term.text))]
        pieces, rest = [], term.text.split()
        while rest:
            lengths = range(min(len(rest), LONGEST_KEYWORD), 1, -1)
            length = next((n for n in lengths if named(" ".join(rest[:n]))), 1)
            text, rest = " ".join(rest[:length]), rest[length:]
            pieces.append((text, named(text) or named(text.rstrip(",;"))))
        return pieces

    def in_text(self, phrase: str) -> Scores | None:
        if not (self.given and self.predicted):
            return None
        found = filters.in_texts(self.catalogue, phrase)
        for name in CATEGORIES:
            found |= filters.in_category(self.catalogue, name, phrase, whole_words=True)
        return _flat(found, TEXT_SCORE) if found.any() else None

    def described(self, text: str, allowed: Mask) -> Scores:
        scores = np.zeros(self.catalogue.size, np.float32)
        found = meaning.described(self.catalogue, text, allowed, self.weaker, self.complete)
        if found is None:
            self.notes.add(NO_ENCODER)
        else:
            slots, relevance, exact = found
            scores[slots] = relevance
            self.exact &= exact
        return scores


def _flat(mask: Mask, score: float) -> Scores:
    return np.multiply(mask, np.float32(score), dtype=np.float32)
