"""Photos that stand for a keyword: its cover, and a few for its page."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from annotator.models import Photo, Statement
from annotator.models.photos import PICTURE_COLUMNS
from annotator.queries.catalogue.catalogue import Catalogue
from annotator.queries.catalogue.idle import family_in_use
from annotator.queries.catalogue.vocabulary import Word
from annotator.queries.keywords.keyword_counts import Counted
from annotator.queries.keywords.predictions import Suggestion, suggestions_for
from annotator.queries.search.matching import Matcher
from annotator.queries.search.results import GIVEN_SCORE, Order, Results

# Of a keyword's predictions, the newest this many are looked at.
RECENT = 2000


def covers_of(catalogue: Catalogue, keywords: list[Counted]) -> list[Photo | None]:
    """The tagged photo that the model is surest of, else a suggested one; none twice if it can.

    Keywords with few photos choose first, so a parent takes one that its children have left.
    """
    ids: dict[int, int | None] = {}
    for keyword in sorted(keywords, key=lambda one: (one.total, -len(one.path))):
        unused = (
            pk for pk in _candidates(catalogue, keyword, len(ids) + 1) if pk not in ids.values()
        )
        ids[keyword.word.id] = next(unused, keyword.cover_id)
    photos = Photo.objects.only(*PICTURE_COLUMNS).in_bulk([pk for pk in ids.values() if pk])
    return [photos.get(ids[keyword.word.id]) for keyword in keywords]


def _candidates(catalogue: Catalogue, keyword: Counted, count: int) -> Iterator[int]:
    """Best first: photos of the keyword itself, and then of each that is below it."""
    own = keyword.word.id
    rejected = catalogue.with_verdict(own, Statement.Verdict.REJECTED)
    for member in sorted(family_in_use(catalogue, own), key=lambda pk: pk != own):
        given = catalogue.given(member)[-RECENT:]
        # A suggestion stands for a keyword only if nothing has been tagged with it.
        if len(given) or not keyword.given:
            slots = np.append(_surest(catalogue, member, count), given[::-1])
            slots = slots[catalogue.live[slots] & ~np.isin(slots, rejected)]
            yield from catalogue.columns["id"][slots[: 2 * count]].tolist()


def _surest(catalogue: Catalogue, keyword_id: int, count: int) -> NDArray[np.int32]:
    if keyword_id not in catalogue.predicted:
        return np.empty(0, np.int32)
    entries, given = catalogue.predicted[keyword_id][-RECENT:], catalogue.given(keyword_id)
    # Where nothing is tagged, the only photos that people have spoken on are the wrong ones.
    wanted = given if len(given) else catalogue.said.slots_of(keyword_id)
    fit = np.isin(entries["slot"], wanted, invert=not len(given)) & catalogue.live[entries["slot"]]
    entries = entries.compress(fit)
    return np.asarray(entries["slot"][np.argsort(-entries["confidence"], kind="stable")[:count]])


def samples_of(
    catalogue: Catalogue, word: Word, count: int
) -> tuple[list[Photo], list[tuple[Photo, Suggestion | None]]]:
    """Its newest tagged photos, and its surest suggestions, which may be of a nested keyword."""
    scores = Matcher(catalogue, weaker=False, complete=False).keywords([word]) * catalogue.live

    def first(slots: NDArray[np.intp]) -> list[Photo]:
        page = Results(catalogue, slots, Order.RELEVANCE, scores[slots]).page(limit=count)
        return [hit.photo for hit in page.hits]

    suggested = first(np.flatnonzero((scores > 0) & (scores < GIVEN_SCORE)))
    family, found = family_in_use(catalogue, word.id), suggestions_for(catalogue, suggested)
    return first(np.flatnonzero(scores == GIVEN_SCORE)), [
        (photo, next((one for one in found[photo.pk] if one.word.id in family), None))
        for photo in suggested
    ]
