"""Stored features, as arrays."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from django.db.models import QuerySet
from numpy.typing import NDArray

from annotator.arrays import Mask
from annotator.models import Features, Library
from annotator.queries.bulk import batches, chunks
from annotator.vision.kinds import KINDS


def current(library: Library, kind: str) -> QuerySet[Features]:
    """The rows that today's code made; older ones count as absent."""
    return Features.objects.filter(library=library, kind=kind, version=KINDS[kind].version)


def arrays(rows: QuerySet[Features], kind: str) -> Iterator[tuple[NDArray[Any], NDArray[Any]]]:
    """(slots, features) in batches."""
    for batch in batches(rows.values_list("slot", "data"), 2000):
        slots, data = zip(*batch, strict=True)
        flat = np.frombuffer(b"".join(data), KINDS[kind].dtype)
        yield np.array(slots), flat.reshape(-1, *KINDS[kind].shape)


def stored(library: Library, kind: str, slots: Sequence[int]) -> tuple[NDArray[Any], Mask]:
    """The features of the photos, in their order, and which of them have any."""
    found = np.zeros((len(slots), *KINDS[kind].shape), KINDS[kind].dtype)
    present = np.zeros(len(slots), bool)
    places = np.argsort(slots)
    ordered = np.asarray(slots)[places]
    for chunk in chunks(ordered.tolist()):
        is_run = chunk[-1] - chunk[0] == len(chunk) - 1
        where = {"slot__range": (chunk[0], chunk[-1])} if is_run else {"slot__in": chunk}
        for read, data in arrays(current(library, kind).filter(**where), kind):
            rows = places[ordered.searchsorted(read)]
            found[rows], present[rows] = data, True
    return found, present
