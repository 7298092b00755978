"""Exact inner products between a query and stored vectors."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotator.arrays import Floats, Rows

# Rows are gathered in runs that stay in the processor's cache.
RUN = 128
LARGE = 200_000


def inner_products(vectors: NDArray[Any], query: Floats, rows: Rows | None = None) -> Floats:
    """The scores of the given rows, or of all.

    Unlike `@`, this scores a vector alike wherever it stands.
    """
    runs: Iterable[NDArray[Any]] = [vectors]
    if rows is not None:
        runs = (vectors[rows[first : first + RUN]] for first in range(0, len(rows) or 1, RUN))
    if vectors.dtype == np.float16:
        # NumPy takes ten times as long over float16.
        from annotator.index.quantising import half_inner_products

        return np.concatenate(list(half_inner_products(runs, query)))
    if rows is None and len(vectors) > LARGE:
        # One core cannot draw all of the memory's bandwidth.
        with ThreadPoolExecutor(2) as pool:
            return np.concatenate(
                list(pool.map(np.vecdot, np.array_split(vectors, 2), [query] * 2))
            )
    return np.concatenate([np.vecdot(run, query) for run in runs])
