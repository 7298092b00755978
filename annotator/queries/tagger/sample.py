"""The photos that stand for a whole library, in teaching and in retraining alike."""

from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from annotator.learning.combined.background import SAMPLE
from annotator.models import Library, PendingWork, Photo
from annotator.queries.bulk import chunks, integers
from annotator.queries.work import pending


def sample_slots(
    library: Library, kinds: Collection[PendingWork.Kind] = pending.ANALYSIS
) -> NDArray[np.int64]:
    """Drawn at random, tagged or not, and ascending. They have had these kinds of work."""
    size = library.slots_used
    drawn = np.sort(np.random.default_rng(0).choice(size, min(size, SAMPLE), replace=False))
    live = pending.having_had(library.photos.filter(state=Photo.State.LIVE), kinds)
    found = (
        integers(live.filter(slot__in=some).values_list("slot"), 1)
        for some in chunks(drawn.tolist())
    )
    return np.sort(np.concatenate([drawn[:0], *map(np.ravel, found)]))
