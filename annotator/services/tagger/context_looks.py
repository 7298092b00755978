"""A library's features, as the tests of `learning.context.looks` ask for them."""

from functools import cache

import numpy as np

from annotator.arrays import Floats, Rows
from annotator.learning.context.looks import Looks, likeness_of_looks
from annotator.models import Library
from annotator.queries.catalogue.indexes import LOOK, MEANING
from annotator.queries.catalogue.vocabulary import Word
from annotator.queries.tagger import encoder, features
from annotator.services.tagger.names import name_embeddings


def looks_of(library: Library, word: Word) -> Looks:
    def stored(kind: str, slots: Rows) -> tuple[Floats, Rows]:
        found, present = features.stored(library, kind, slots.tolist())
        return found[present].astype(np.float32), slots[present]

    def by_look(slots: Rows) -> tuple[Floats, Rows]:
        models, present = stored(LOOK, slots)
        return likeness_of_looks(models, models), present

    def by_meaning(slots: Rows) -> tuple[Floats, Rows]:
        embeddings, present = stored(MEANING, slots)
        return embeddings @ embeddings.T, present

    @cache
    def name() -> Floats:
        return np.asarray(name_embeddings([word])[0], np.float32)

    if not encoder.is_ready():
        return Looks(by_look)
    return Looks(by_meaning, name, lambda slots: stored(MEANING, slots)[0])
