"""Keywords for a picture that is not in the library."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from annotator.errors import Refused
from annotator.models import Library
from annotator.models.predictions import LEAST_STORED
from annotator.queries.catalogue.vocabulary import vocabulary_of
from annotator.queries.search.similar import describe_picture
from annotator.queries.tagger import encoder
from annotator.services.tagger import predicting
from annotator.wording import fold

MAX_WEAKER = 20
# No photo has it, so the picture is never taken for a training example.
NO_SLOT = np.array([-1], np.int32)


@dataclass(frozen=True)
class Annotation:
    keyword_id: int | None
    path: str
    confidence: float
    suggested: bool


def annotate(library: Library, path: Path) -> list[Annotation]:
    """What would be suggested if the picture were added, and the runners-up. Writes nothing."""
    tagger = predicting.Tagger(library, encoder.is_ready())
    if not tagger.kinds:
        raise Refused("There is no model yet. Tag some photos and train one.")
    described = describe_picture(path, sorted(tagger.kinds))
    guesses = tagger.guess(NO_SLOT, {kind: array[None] for kind, array in described.items()})
    vocabulary = vocabulary_of(library)
    named = [
        (pk, vocabulary.path(pk), sides)
        for pk, sides in predicting.by_keyword(library, vocabulary, guesses).items()
        if pk in vocabulary.live
    ]
    unused = [
        (None, name, predicting.uncorrected(entries))
        for name, entries in guesses.starter.items()
        if (None, fold(name)) not in vocabulary.placed
    ]
    found = [
        Annotation(pk, name, round(float(entries["confidence"][0]), 4), suggested)
        for pk, name, sides in (*named, *unused)
        for suggested, entries in zip((True, False), sides, strict=True)
        if len(entries) and (suggested or entries["confidence"][0] >= LEAST_STORED)
    ]
    found.sort(key=lambda one: -one.confidence)
    return [one for rank, one in enumerate(found) if one.suggested or rank < MAX_WEAKER]
