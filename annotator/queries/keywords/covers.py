"""Photos that stand for a keyword: its cover, and a few for its page."""

import numpy as np
from numpy.typing import NDArray

from annotator.models import Photo
from annotator.models.photos import PICTURE_COLUMNS
from annotator.queries.catalogue.catalogue import Catalogue
from annotator.queries.catalogue.vocabulary import Word
from annotator.queries.keywords.keyword_counts import Counted
from annotator.queries.keywords.predictions import Suggestion, suggestions_for
from annotator.queries.search.matching import Matcher
from annotator.queries.search.results import GIVEN_SCORE, Order, Results

# Of a keyword's predictions, the newest this many are looked at.
RECENT = 2000


def covers_of(catalogue: Catalogue, keywords: list[Counted]) -> list[Photo | None]:
    """The tagged photo that the model is surest of, else a suggested one; none twice if it can."""
    ids: list[int | None] = []
    for keyword in keywords:
        candidates = _surest(catalogue, keyword.word.id, len(ids) + 1)
        ids.append(next((pk for pk in candidates if pk not in ids), keyword.cover_id))
    photos = Photo.objects.only(*PICTURE_COLUMNS).in_bulk([pk for pk in ids if pk])
    return [photos.get(pk) for pk in ids]


def _surest(catalogue: Catalogue, keyword_id: int, count: int) -> list[int]:
    if keyword_id not in catalogue.predicted:
        return []
    entries, given = catalogue.predicted[keyword_id][-RECENT:], catalogue.given(keyword_id)
    # Where nothing is tagged, the only photos that people have spoken on are the wrong ones.
    wanted = given if len(given) else catalogue.said.slots_of(keyword_id)
    fit = np.isin(entries["slot"], wanted, invert=not len(given)) & catalogue.live[entries["slot"]]
    entries = entries.compress(fit)
    best = entries["slot"][np.argsort(-entries["confidence"], kind="stable")[:count]]
    ids: list[int] = catalogue.columns["id"][best].tolist()
    return ids


def samples_of(
    catalogue: Catalogue, word: Word, count: int
) -> tuple[list[Photo], list[tuple[Photo, Suggestion | None]]]:
    """Its newest tagged photos, and its surest suggestions, which may be of a nested keyword."""
    scores = Matcher(catalogue, weaker=False, complete=False).keywords([word]) * catalogue.live

    def first(slots: NDArray[np.intp]) -> list[Photo]:
        page = Results(catalogue, slots, Order.RELEVANCE, scores[slots]).page(limit=count)
        return [hit.photo for hit in page.hits]

    suggested = first(np.flatnonzero((scores > 0) & (scores < GIVEN_SCORE)))
    family, found = catalogue.vocabulary.family(word.id), suggestions_for(catalogue, suggested)
    return first(np.flatnonzero(scores == GIVEN_SCORE)), [
        (photo, next((one for one in found[photo.pk] if one.word.id in family), None))
        for photo in suggested
    ]
