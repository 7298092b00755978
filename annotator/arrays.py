"""The kinds of array that the layers hand to each other."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Mask = NDArray[np.bool_]
# Places along the first axis of another array.
Rows = NDArray[np.intp]
# Photos, by their number within a library.
Slots = NDArray[np.signedinteger[Any]]
Arrays = dict[str, NDArray[Any]]
# Feature kind to an array whose first axis is photos.
FeatureArrays = Mapping[str, NDArray[Any]]

# Photos whose distances to all references are in memory at once.
ROWS_AT_ONCE = 512


def batches(count: int, size: int = ROWS_AT_ONCE) -> Iterator[slice]:
    return (slice(start, start + size) for start in range(0, count, size))
