"""Videos are found by their best scene, and open at it."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotator.arrays import Floats, Mask
from annotator.models import Face, Photo
from annotator.queries.catalogue.catalogue import Catalogue
from annotator.queries.catalogue.indexes import MEANING, index_of
from annotator.queries.tagger import encoder
from annotator.queries.tagger.scenes import scenes_of

# Scenes are read of this many videos: those that are nearest as a whole.
VIDEOS_COMPARED = 300
# One word can be part of hundreds of keywords.
MOST_KEYWORDS, EXAMPLES = 8, 32
# In cosine. A scene that fits this nearly as well as the best is preferred if it is earlier.
AS_GOOD = 0.01


def best_scenes(
    catalogue: Catalogue, direction: Floats, allowed: Mask
) -> tuple[NDArray[Any], Floats]:
    """The slots of the nearest videos, and the embedding of each one's nearest scene."""
    videos = allowed & catalogue.columns["is_video"]
    count = VIDEOS_COMPARED if videos.any() else 0
    slots, _ = index_of(catalogue.library, MEANING).search(direction, count, videos)
    scenes = scenes_of(catalogue.library, slots)
    rows = scenes.best_rows(scenes.embeddings @ direction)
    return scenes.slots[rows], scenes.embeddings[rows]


def with_scenes(
    photos: tuple[NDArray[Any], Floats], scenes: tuple[NDArray[Any], Floats]
) -> tuple[NDArray[Any], Floats]:
    """Two sets of slots and scores as one, in which each slot has its higher score."""
    if not len(scenes[0]):
        return photos
    slots, scores = np.concatenate([photos[0], scenes[0]]), np.concatenate([photos[1], scenes[1]])
    order = np.argsort(-scores, kind="stable")
    kept = order[np.sort(np.unique(slots[order], return_index=True)[1])]
    return slots[kept], scores[kept]


@dataclass
class Sought:
    """What a search looked for in the pictures."""

    descriptions: set[str] = field(default_factory=set)
    keyword_ids: set[int] = field(default_factory=set)
    embedding: Floats | None = None

    def moments(self, catalogue: Catalogue, videos: list[Photo]) -> dict[int, float]:
        """By id, in seconds, for those videos in which one moment fits better than others."""
        if not videos:
            return {}
        found, direction = {}, self._direction(catalogue)
        if direction is not None:
            scenes = scenes_of(catalogue.library, np.array([video.slot for video in videos]))
            fits = scenes.embeddings @ direction
            for video in videos:
                own = scenes.slots == video.slot
                good = own & (fits >= fits[own].max(initial=-np.inf) - AS_GOOD)
                if (good != own).any():
                    found[video.pk] = float(scenes.moments[good.argmax()])
        return found | self._faces(catalogue, videos)

    def _direction(self, catalogue: Catalogue) -> Floats | None:
        """A keyword is looked for by its name and by the photos that people gave it."""
        parts = [] if self.embedding is None else [self.embedding]
        words = [catalogue.vocabulary.words[pk] for pk in sorted(self.keyword_ids)[:MOST_KEYWORDS]]
        if encoder.is_ready():
            parts += map(encoder.text_vector, self.descriptions or {word.name for word in words})
        for word in words:
            index, given = index_of(catalogue.library, MEANING), catalogue.given(word.id)
            examples = given[~catalogue.columns["is_video"][given]][:EXAMPLES]
            if len(examples := examples[index.has(examples)]):
                parts.append(index.vectors(examples).mean(axis=0))
        return np.sum(parts, axis=0, dtype=np.float32) if parts else None

    def _faces(self, catalogue: Catalogue, videos: list[Photo]) -> dict[int, float]:
        people = {member for pk in self.keyword_ids for member in catalogue.vocabulary.family(pk)}
        faces = (
            Face.objects.filter(photo__in=videos, ignored=False) if people else Face.objects.none()
        )
        return {
            photo_id: moment
            for photo_id, moment, named, suggested in faces.values_list(
                "photo", "moment", "person", "suggested"
            )
            if moment is not None and (named or suggested) in people
        }
