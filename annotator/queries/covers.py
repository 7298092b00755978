"""A typical photo for each keyword."""

import numpy as np

from annotator.models import Photo
from annotator.queries.catalogue import Catalogue
from annotator.queries.keywords import Counted

# Of a keyword's predictions, the newest this many are looked at.
RECENT = 2000


def covers_of(catalogue: Catalogue, keywords: list[Counted]) -> list[Photo | None]:
    """The tagged photo that the model is surest of, else a suggested one; none twice if it can."""
    ids: list[int | None] = []
    for keyword in keywords:
        candidates = _surest(catalogue, keyword.word.id, len(ids) + 1)
        ids.append(next((pk for pk in candidates if pk not in ids), keyword.cover_id))
    photos = Photo.objects.only("library", "fingerprint").in_bulk([pk for pk in ids if pk])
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
