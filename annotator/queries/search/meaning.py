"""Photos that fit a free description."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotator.arrays import Mask
from annotator.index.searching import VectorIndex
from annotator.learning.zero_shot import descriptions
from annotator.queries.bulk import chunks
from annotator.queries.catalogue.catalogue import Catalogue
from annotator.queries.catalogue.indexes import MEANING, index_of
from annotator.queries.per_library import PerLibrary
from annotator.queries.search.moments import best_scenes, with_scenes
from annotator.queries.tagger import encoder

CANDIDATES = 2000
# The revision at which each was drawn, its slots and their comparison.
_samples = PerLibrary[tuple[int, NDArray[Any], descriptions.Compared]]()


def described(
    catalogue: Catalogue, text: str, allowed: Mask, weaker: bool, complete: bool
) -> tuple[NDArray[Any], NDArray[np.float32], bool] | None:
    """Slots, their relevance, and whether those are all. None without the encoder."""
    if not encoder.is_ready():
        return None
    index = index_of(catalogue.library, MEANING)
    # From the whole library, so that a filter only ever narrows the results.
    sample, compared = _compared_sample(catalogue, index)
    description = descriptions.Description(encoder.text_vector(text), compared)
    least = descriptions.WEAK if weaker else descriptions.MATCH
    expected = sample[(description.sample_relevance >= least) & allowed[sample]]
    depth = CANDIDATES
    while True:
        slots, _ = index.search(description.direction, depth, allowed)
        parts = [
            description.relevance(index.vectors(np.array(part)))
            for part in chunks(slots, CANDIDATES)
        ]
        relevance = np.concatenate([np.empty(0, np.float32), *parts])
        matches = relevance >= least
        # Candidates come by cosine, which relevance follows closely but not strictly.
        exhausted = len(slots) < depth or (
            not matches[-CANDIDATES // 4 :].any() and bool(np.isin(expected, slots).all())
        )
        if exhausted or not complete:
            break
        depth *= 8
    videos, scenes = best_scenes(catalogue, description.direction, allowed)
    if len(videos):
        slots, relevance = with_scenes((slots, relevance), (videos, description.relevance(scenes)))
    return slots[relevance >= least], relevance[relevance >= least], exhausted


def _compared_sample(
    catalogue: Catalogue, index: VectorIndex
) -> tuple[NDArray[Any], descriptions.Compared]:
    """During an import each request sees a new catalogue, but seldom a new sample."""
    revision, sample, compared = _samples.get(catalogue.library) or (None, None, None)
    if sample is None or compared is None or revision != catalogue.revision:
        sample = _sample(catalogue, index)
        embeddings = index.vectors(sample)
        if compared is None or not np.array_equal(compared.embeddings, embeddings):
            compared = descriptions.Compared(embeddings)
        _samples.put(catalogue.library, (catalogue.revision, sample, compared))
    return sample, compared


def forget_samples() -> None:
    _samples.clear()


def _sample(catalogue: Catalogue, index: VectorIndex) -> NDArray[Any]:
    """Evenly spaced slots. The spacing only ever doubles, so new photos change few of them."""
    step = 1 << (max(catalogue.size - 1, 0) // descriptions.SAMPLE).bit_length()
    slots = np.flatnonzero(catalogue.live[::step]) * step
    return np.asarray(slots[index.has(slots)])
