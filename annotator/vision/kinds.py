"""The kinds of feature that a photo can have: each is one array of a fixed shape."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from annotator.imaging import versions

BLOBS = 10


@dataclass(frozen=True)
class Kind:
    # Raise it whenever the values change, so that stored ones are computed again.
    recipe: int
    dtype: np.dtype[Any]
    shape: tuple[int, ...]
    uses_encoder: bool = False

    @property
    def version(self) -> int:
        """What stored features are stamped with. It follows the thumbnails that they come from."""
        return self.recipe + 100 * (versions.THUMBNAIL_VERSION - 1)


SINGLE, HALF = np.dtype("<f4"), np.dtype("<f2")

KINDS = {
    # A row for each blob, largest first: its share of the photo (0 for no blob), F, LAB and T.
    "blobs": Kind(1, SINGLE, (BLOBS, 1 + 13)),
    "ncut_blobs": Kind(1, SINGLE, (BLOBS, 1 + 13)),
    # Gaussians over the cells of a grid: the mean, then the rows of the covariance.
    # The first three are PATSI's feature sets 1, 2 and 3.
    "hsv": Kind(1, SINGLE, (1 + 6, 6)),
    "rgb": Kind(1, SINGLE, (1 + 6, 6)),
    "look": Kind(2, SINGLE, (1 + 11, 11)),
    "texture": Kind(1, SINGLE, (1 + 17, 17)),
    # The same feature sets as vectors, cell by cell, for the Minkowski distance.
    "hsv_cells": Kind(1, HALF, (16 * 6,)),
    "rgb_cells": Kind(1, HALF, (16 * 6,)),
    "look_cells": Kind(2, HALF, (16 * 11,)),
    # Square roots of histograms, which have unit length.
    "colours": Kind(1, HALF, (512,)),
    "patterns": Kind(1, HALF, (512,)),
    "embedding": Kind(1, HALF, (768,), uses_encoder=True),
    "patch_blobs": Kind(1, HALF, (BLOBS, 1 + 96), uses_encoder=True),
}
