"""Photos that fit a free description."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotator.arrays import Mask
from annotator.learning.zero_shot import descriptions
from annotator.queries.bulk import chunks
from annotator.queries.catalogue.catalogue import Catalogue
from annotator.queries.catalogue.indexes import MEANING, index_of
from annotator.queries.tagger import encoder

CANDIDATES = 2000


def described(
    catalogue: Catalogue, text: str, allowed: Mask, weaker: bool, complete: bool
) -> tuple[NDArray[Any], NDArray[np.float32], bool] | None:
    """Slots, their relevance, and whether those are all. None without the encoder."""
    if not encoder.is_ready():
        return None
    query = encoder.text_vector(text)
    index = index_of(catalogue.library, MEANING)
    least = descriptions.WEAK if weaker else descriptions.MATCH
    depth = CANDIDATES
    while True:
        slots, _ = index.search(query, depth, allowed)
        parts = [
            descriptions.relevance(query, index.vectors(np.array(part)), encoder.starter())
            for part in chunks(slots, CANDIDATES)
        ]
        relevance = np.concatenate([np.empty(0, np.float32), *parts])
        matches = relevance >= least
        # Candidates come by cosine, which relevance follows closely but not strictly.
        exhausted = len(slots) < depth or not matches[-CANDIDATES // 4 :].any()
        if exhausted or not complete:
            return slots[matches], relevance[matches], exhausted
        depth *= 8
