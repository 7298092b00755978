"""Predictions, those too weak to be shown included."""

from dataclasses import dataclass
from itertools import chain

import numpy as np

from annotator.models import Photo, Prediction, Statement
from annotator.models.predictions import ENTRY
from annotator.queries.bulk import batches
from annotator.queries.catalogue.catalogue import Catalogue, Entries
from annotator.queries.catalogue.vocabulary import Word


@dataclass(frozen=True)
class Suggestion:
    word: Word
    confidence: float


def all_entries(keyword_id: int) -> Entries:
    return _entries(keyword_id, "shown", "weaker")


def _entries(keyword_id: int, *columns: str) -> Entries:
    rows = chain(*batches(Prediction.objects.filter(keyword=keyword_id).values_list(*columns)))
    return np.frombuffer(b"".join(chain(*rows)), ENTRY)


def weaker_entries(catalogue: Catalogue, keyword_id: int) -> Entries:
    """The keyword's predictions below the cut-off, on photos where nobody has spoken."""
    entries = catalogue.overlay.weaker(keyword_id, _entries(keyword_id, "weaker"))
    if entries["slot"].max(initial=0) >= catalogue.size:
        entries = entries.compress(entries["slot"] < catalogue.size)
    return catalogue.unanswered(keyword_id, entries)


def suggestions_for(catalogue: Catalogue, photos: list[Photo]) -> dict[int, list[Suggestion]]:
    """By photo id: what the site shows as suggested, likeliest first."""
    found: dict[int, list[Suggestion]] = {photo.pk: [] for photo in photos}
    ids = {photo.slot: photo.pk for photo in photos if photo.slot < catalogue.size}
    if not ids:
        return found
    wanted = np.array(sorted(ids), np.int32)
    rows = Statement.objects.filter(photo__in=ids.values()).values_list("photo", "keyword")
    answered = set(rows)
    for keyword_id, slots in catalogue.predicted_slots.items():
        word = catalogue.vocabulary.live.get(keyword_id)
        if word is None or not len(slots):
            continue
        places = slots.searchsorted(wanted)
        places = places[slots.take(places, mode="clip") == wanted]
        if not len(places):
            continue
        for slot, confidence, *_ in catalogue.predicted[keyword_id][places].tolist():
            if (ids[slot], keyword_id) not in answered:
                found[ids[slot]].append(Suggestion(word, confidence))
    for suggestions in found.values():
        suggestions.sort(key=lambda one: (-one.confidence, one.word.id))
    return found
