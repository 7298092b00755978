"""The shapes of a photo's regions, for drawing over it."""

import numpy as np

from annotator.arrays import Mask
from annotator.imaging.renditions import open_thumbnail
from annotator.models import Photo
from annotator.services.photos.pictures import thumbnail_bytes
from annotator.vision.kinds import BLOBS

# Paths are in a square of this size, which is stretched over the whole picture.
SIZE = 1000
# In pixels of the map: the smoothing, and the shortest outline that is worth drawing.
BLUR, SHORTEST = 0.8, 12


def outlines(photo: Photo, kind: str) -> list[str]:
    """The outline of each row of the photo's blobs. Raises Offline."""
    from annotator.vision.describing import regions

    labels = regions(open_thumbnail(thumbnail_bytes(photo)), kind)
    return [outline(labels == row) for row in range(BLOBS)]


def outline(inside: Mask) -> str:
    """SVG path data, to be filled even-odd, around part of a small map of the picture."""
    from scipy.ndimage import gaussian_filter
    from skimage.measure import find_contours

    smooth = gaussian_filter(inside.astype(np.float32), BLUR)
    # The first border carries a region past the picture's edge, and the second closes it.
    framed, level = np.pad(np.pad(smooth, 1, "edge"), 1), min(0.5, smooth.max() / 2)
    rings = find_contours(framed, level)  # type: ignore[no-untyped-call]
    kept = [ring for ring in rings if len(ring) >= SHORTEST] or rings
    scale = SIZE / np.array(inside.shape)
    points = (((ring - 1.5) * scale).round().astype(int).tolist() for ring in kept)
    return "".join("M" + " ".join(f"{x},{y}" for y, x in ring) + "Z" for ring in points)
