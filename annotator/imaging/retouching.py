"""Whether one thumbnail is an edit of another: toned, cropped, turned, mirrored or straightened.

The detail of one is looked for in the other by normalised cross-correlation: coarsely at every
size and turn, and then finely around the best fit.
"""

from itertools import product

import numpy as np
from PIL import Image
from scipy import fft, ndimage

from annotator.arrays import Floats
from annotator.imaging.renditions import open_thumbnail

# The side of a square with as many pixels as the part that is looked for.
COARSE_SIDE, FINE_SIDE = 28, 80
# How much of the width or height a crop keeps.
CROPS = np.geomspace(1, 0.5, 15)
FINE_CROPS = (1, 0.99, 1.01, 0.98, 1.02)
FINE_DEGREES = (0, -1.5, 1.5, -3, 3)
# At the fine size, unrelated photos, portraits and pages of text stay below 0.2.
LEAST_COARSE_MATCH, LEAST_FINE_MATCH = 0.5, 0.4
# A picture with less fine detail than this, such as fog, has to agree closely at the coarse size.
SOFT_DETAIL, LEAST_SOFT_MATCH = 0.4, 0.8
# In grey levels. Fainter detail may be grain, and is not amplified.
GRAIN = 1.0
# Pictures without any detail are told apart by their colour.
PLAIN_DETAIL, MOST_PLAIN_SHIFT = 0.03, 6
# Longer pictures are squeezed to this shape, which bounds the work.
MOST_ASPECT = 4
# With fewer rows than this share, a file that was cut short could be any picture.
LEAST_DECODED = 0.1


def is_edit(one: bytes, other: bytes) -> bool:
    """Either may be the edit."""
    first, second = open_thumbnail(one), open_thumbnail(other)
    if _is_plain(first) or _is_plain(second):
        shift = np.asarray(first.resize((8, 8)), np.float32) - np.asarray(second.resize((8, 8)))
        return bool(np.abs(shift).max() <= MOST_PLAIN_SHIFT)
    first, second = _grey(first), _grey(second)
    return _agree(first, second, 1) or _is_part(first, second) or _is_part(second, first)


def is_start(cut_short: bytes, whole: bytes) -> bool:
    """Whether the rows that a damaged file still has are those of the other picture."""
    part = np.asarray(open_thumbnail(cut_short), np.float32)
    full = np.asarray(open_thumbnail(whole), np.float32)
    if part.shape != full.shape:
        return False
    # A photo that is stored on its side loses columns instead.
    decoded = np.abs(part - np.median(part[[0, 0, -1, -1], [0, -1, 0, -1]], axis=0)).max(2) > 8
    agrees = np.abs(part - full).max(2) <= 8
    return bool((decoded & agrees).mean() >= max(LEAST_DECODED, decoded.mean() / 2))


def _is_plain(image: Image.Image) -> bool:
    return bool(_detail(image.convert("F"), COARSE_SIDE, COARSE_SIDE).std() < PLAIN_DETAIL)


def _grey(image: Image.Image) -> Image.Image:
    longest = MOST_ASPECT * min(image.size)
    return image.convert("F").resize((min(image.width, longest), min(image.height, longest)))


def _is_part(whole: Image.Image, part: Image.Image) -> bool:
    turns = [part, *map(part.transpose, Image.Transpose)]
    fits = []
    for is_upright in (True, False):
        alike = [turn for turn in turns if (turn.size == part.size) == is_upright]
        for crop in CROPS if alike else ():
            matches = _match(whole, alike, crop, COARSE_SIDE)
            fits.append((matches.max(), crop, alike[matches.argmax()]))
    match, crop, turn = max(fits, key=lambda fit: fit[0])
    return bool(match >= LEAST_COARSE_MATCH) and any(
        _agree(whole.rotate(degrees, Image.Resampling.BILINEAR), turn, crop * nearby)
        for degrees, nearby in product(FINE_DEGREES, FINE_CROPS)
    )


def _agree(whole: Image.Image, part: Image.Image, crop: float) -> bool:
    if _match(whole, [part], crop, FINE_SIDE)[0] >= LEAST_FINE_MATCH:
        return True
    is_soft = _detail(part, FINE_SIDE, FINE_SIDE).std() < SOFT_DETAIL
    return bool(is_soft and _match(whole, [part], crop, COARSE_SIDE)[0] >= LEAST_SOFT_MATCH)


def _match(whole: Image.Image, parts: list[Image.Image], crop: float, side: int) -> Floats:
    """For parts of one size, the correlation of each with the place where it fits best."""
    scale = side / (parts[0].width * parts[0].height) ** 0.5
    width, height = parts[0].width * scale, parts[0].height * scale
    zoom = max(width / whole.width, height / whole.height) / crop
    scene = _detail(whole, whole.width * zoom, whole.height * zoom)
    # The filters see nothing past an edge, so a part's rim differs from the whole's.
    wanted = np.array([_detail(part, width, height)[2:-2, 2:-2] for part in parts])
    rows, columns = np.subtract(scene.shape, wanted.shape[1:]) + 1
    shape = [fft.next_fast_len(length, real=True) for length in scene.shape]

    def sums(values: Floats, weights: Floats) -> Floats:
        spectrum = fft.rfft2(values, shape) * fft.rfft2(weights, shape).conj()
        found: Floats = fft.irfft2(spectrum, shape)[..., :rows, :columns]
        return found

    energy = sums(scene**2, np.ones_like(wanted[0])) * (wanted**2).sum(axis=(1, 2), keepdims=True)
    best: Floats = (sums(scene, wanted) / np.sqrt(np.maximum(energy, 1))).max(axis=(1, 2))
    return best


def _detail(grey: Image.Image, width: float, height: float) -> Floats:
    """Fine structure at even contrast, so that neither toning nor one strong edge decides."""
    pixels = np.asarray(grey.resize((round(width), round(height))), np.float32)
    detail = ndimage.gaussian_filter(pixels, 0.6) - ndimage.gaussian_filter(pixels, 1.6)
    # Level and upright lines are left out: any two horizons or pages of text share them.
    for axis in (0, 1):
        detail -= ndimage.uniform_filter1d(detail, 9, axis)
    even: Floats = detail / np.sqrt(ndimage.uniform_filter(detail**2, 7) + GRAIN**2)
    return even
