"""Trained models, loaded."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from annotator import storage
from annotator.arrays import FeatureArrays, Floats
from annotator.learning import methods
from annotator.learning.base import Annotator
from annotator.memory import return_freed_memory
from annotator.models import ModelVersion
from annotator.queries.per_library import PerLibrary

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Trained:
    annotator: Annotator
    # The keyword of each column of its scores, and the slot of each of its examples, ascending.
    keyword_ids: list[int]
    example_slots: NDArray[np.int32]

    def score(self, slots: NDArray[np.integer], features: FeatureArrays) -> Floats:
        """Its own examples get their held-out scores: their tags would only be echoed back."""
        scores = self.annotator.score(features)
        held_out = self.example_slots[self.annotator.held_out_rows]
        _, here, there = np.intersect1d(slots, held_out, return_indices=True)
        scores[here] = self.annotator.held_out_scores[there]
        return scores


# The active version, and one that someone is looking at.
KEPT_OF_A_LIBRARY = 2
_loaders = PerLibrary[Callable[[str], Trained]]()


def load_version(version_id: int) -> Trained:
    rows = ModelVersion.objects.select_related("library").only("stored_as", "library__incarnation")
    version = rows.get(pk=version_id)
    if (load := _loaders.get(version.library)) is None:
        load = _loaders.put(version.library, lru_cache(KEPT_OF_A_LIBRARY)(_load))
    return load(version.stored_as)


def readable_version(version_id: int | None) -> Trained | None:
    """None also if its file is damaged or lost."""
    try:
        return load_version(version_id) if version_id else None
    except (methods.UnreadableModel, FileNotFoundError) as error:
        log.warning("Version %s cannot be used: %s", version_id, error)
        return None


def _load(stored_as: str) -> Trained:
    version = ModelVersion.objects.filter(stored_as=stored_as).latest("id")
    slots = np.frombuffer(version.example_slots, np.int32)
    annotator = methods.load(storage.local_path(stored_as, f"{version.library_id}-model"))
    return_freed_memory()
    return Trained(annotator, version.keyword_ids, slots)
