"""The encoder's vectors for keywords' names."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from django.conf import settings

from annotator.arrays import Floats
from annotator.models import Keyword
from annotator.progress import Progress, no_progress
from annotator.queries.bulk import chunks
from annotator.queries.catalogue.vocabulary import Word
from annotator.queries.tagger import encoder


def name_embeddings(words: Sequence[Word], progress: Progress = no_progress) -> Floats:
    """The encoder's vectors for keywords' names; each is computed once."""
    rows = Keyword.objects.filter(pk__in=[word.id for word in words])
    kept = dict(rows.exclude(embedding=None).values_list("id", "embedding"))
    new, model = [word for word in words if word.id not in kept], encoder.encoder()
    with ThreadPoolExecutor(settings.TAGKIN_CORES) as pool:
        for done, some in enumerate(chunks(new, 16)):
            progress(16 * done / len(new), "Reading the keywords' names")
            vectors = pool.map(model.embed_keywords, [[word.name] for word in some])
            for word, vector in zip(some, vectors, strict=True):
                kept[word.id] = vector.astype("<f4").tobytes()
                Keyword.objects.filter(pk=word.id, name=word.name).update(embedding=kept[word.id])
    return np.stack([np.frombuffer(kept[word.id] or b"", "<f4") for word in words])
