"""Predictions, those too weak to be shown included."""

from dataclasses import dataclass

import numpy as np

from annotator.models import Photo, Prediction
from annotator.models.predictions import BLOCK, ENTRY
from annotator.queries.catalogue import Catalogue, Entries
from annotator.queries.vocabulary import Word


@dataclass(frozen=True)
class Suggestion:
    word: Word
    confidence: float


def all_entries(keyword_id: int) -> Entries:
    rows = Prediction.objects.filter(keyword=keyword_id).values_list("shown", "weaker")
    return np.frombuffer(b"".join(part for row in rows for part in row), ENTRY)


def weaker_entries(catalogue: Catalogue, keyword_id: int) -> Entries:
    """The keyword's predictions below the cut-off, on photos where nobody has spoken."""
    rows = Prediction.objects.filter(keyword=keyword_id).values_list("weaker", flat=True)
    entries = np.frombuffer(b"".join(rows), ENTRY)
    return catalogue.unanswered(keyword_id, entries[entries["slot"] < catalogue.size])


def suggestions_for(catalogue: Catalogue, photos: list[Photo]) -> dict[int, list[Suggestion]]:
    """By photo id: what the site shows as suggested, likeliest first."""
    found: dict[int, list[Suggestion]] = {photo.pk: [] for photo in photos}
    ids = {photo.slot: photo.pk for photo in photos if photo.slot < catalogue.size}
    if not ids:
        return found
    wanted = catalogue.mask(np.fromiter(ids, np.intp))
    span = np.array([min(ids) // BLOCK * BLOCK, max(ids) + 1], np.int32)
    for keyword_id, entries in catalogue.predicted.items():
        if not len(entries) or keyword_id not in catalogue.vocabulary.live:
            continue
        if len(entries) > BLOCK:
            entries = entries[slice(*entries["slot"].searchsorted(span))]
        entries = catalogue.unanswered(keyword_id, entries[wanted[entries["slot"]]])
        word = catalogue.vocabulary.live[keyword_id]
        for slot, confidence in entries[["slot", "confidence"]].tolist():
            found[ids[slot]].append(Suggestion(word, confidence))
    for suggestions in found.values():
        suggestions.sort(key=lambda suggestion: -suggestion.confidence)
    return found
