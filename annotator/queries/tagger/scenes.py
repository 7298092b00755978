"""The stored scenes of videos, as arrays."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotator.arrays import Floats, Slots
from annotator.models import Library, Scene
from annotator.queries.bulk import chunks
from annotator.vision.kinds import KINDS


@dataclass(frozen=True)
class Scenes:
    """A row for each scene. Those of one video are together, in order of time."""

    slots: Slots
    moments: NDArray[np.float64]
    embeddings: Floats

    def best_rows(self, scores: Floats) -> NDArray[np.intp]:
        """For each video, the row with the highest score."""
        order = np.argsort(-scores, kind="stable")
        return order[np.unique(self.slots[order], return_index=True)[1]]


def scenes_of(library: Library, slots: NDArray[Any]) -> Scenes:
    scenes = Scene.objects.filter(photo__library=library)
    rows = sorted(
        (slot, moment, bytes(embedding))
        for some in chunks(slots.tolist())
        for slot, moment, embedding in scenes.filter(photo__slot__in=some).values_list(
            "photo__slot", "moment", "embedding"
        )
    )
    kind = KINDS["embedding"]
    embeddings = np.frombuffer(b"".join(row[2] for row in rows), kind.dtype)
    return Scenes(
        np.array([row[0] for row in rows], np.int32),
        np.array([row[1] for row in rows], np.float64),
        embeddings.reshape(-1, *kind.shape).astype(np.float32),
    )
