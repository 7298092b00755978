"""Short values that stand for a picture."""

import hashlib
import math
from operator import mul

from PIL import Image

from annotator.imaging.colour import is_srgb
from annotator.imaging.frames import Frame

SIDE, FREQUENCIES = 32, 8
COSINES = [
    [math.cos(math.pi * frequency * (x + 0.5) / SIDE) for x in range(SIDE)]
    for frequency in range(1, FREQUENCIES + 1)
]
STRIP_PIXELS = 1 << 20


def fingerprint(frame: Frame) -> str:
    """Equal only for the same picture, turned and coloured alike, whatever else is around it."""
    digest = hashlib.sha256(repr((frame.size, frame.orientation, frame.frames)).encode())
    if frame.profile and not is_srgb(frame.profile):
        digest.update(frame.profile)
    for part in frame.coded:
        digest.update(part)
    if not frame.coded:
        image = frame.image
        digest.update(repr((image.mode, image.getpalette())).encode())
        if image.mode == "P":
            digest.update(repr(image.info.get("transparency")).encode())
        rows = max(1, STRIP_PIXELS // image.width)
        for top in range(0, image.height, rows):
            digest.update(
                image.crop((0, top, image.width, min(top + rows, image.height))).tobytes()
            )
    return digest.hexdigest()


def perceptual_hash(image: Image.Image) -> int:
    """A perceptual hash: which of the 8 x 8 lowest cosine frequencies are above their median."""
    pixels = image.convert("L").resize((SIDE, SIDE), Image.Resampling.BOX).tobytes()
    rows = [pixels[start : start + SIDE] for start in range(0, len(pixels), SIDE)]
    across = [[sum(map(mul, row, wave)) for row in rows] for wave in COSINES]
    # Rounded, so that a flat picture's bits are not decided by floating-point noise.
    weights = [round(sum(map(mul, column, wave))) for column in across for wave in COSINES]
    middle = sorted(weights)[len(weights) // 2 - 1]
    bits = sum(1 << place for place, weight in enumerate(weights) if weight > middle)
    return int.from_bytes(bits.to_bytes(8), signed=True)


def mean_colour(image: Image.Image) -> int:
    return int.from_bytes(image.resize((1, 1), Image.Resampling.BOX).tobytes())
