"""From HDR to what an ordinary screen shows, after ITU-R BT.2100 and BT.2408."""

from functools import cache

import numpy as np

from annotator.arrays import Floats

# Transfer characteristics, as H.273 numbers them.
PQ, HLG = 16, 18
# In cd/m²: paper in the scene, and the brightest highlight that is told from white.
REFERENCE_WHITE, PEAK = 203, 1000
# As a share of white. Light below it is left as it is.
KNEE = 0.5
LUMINANCE = np.array([0.2627, 0.6780, 0.0593])
BT2020_TO_BT709 = np.array(
    [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]]
)
TABLE_SIDE = 33


def pq_light(signal: Floats) -> Floats:
    root = signal ** (1 / 78.84375)
    share = (root - 0.8359375).clip(0) / (18.8515625 - 18.6875 * root)
    return np.asarray(10_000 * share ** (1 / 0.1593017578125))


def hlg_light(signal: Floats) -> Floats:
    upper = (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
    scene = np.where(signal <= 0.5, signal**2 / 3, upper)
    return np.asarray(PEAK * scene * (scene @ LUMINANCE)[..., None] ** 0.2)


def tone_mapped(signal: Floats, transfer: int) -> Floats:
    """(..., 3) BT.2020 signals in 0..1, as sRGB in 0..1."""
    light = (pq_light if transfer == PQ else hlg_light)(signal) / REFERENCE_WHITE
    light = (light @ BT2020_TO_BT709.T).clip(0)
    # Reinhard's curve above the knee, on the brightest channel so that hues stay.
    top = light.max(axis=-1, keepdims=True).clip(KNEE)
    over, most = (top - KNEE) / (1 - KNEE), (PEAK / REFERENCE_WHITE - KNEE) / (1 - KNEE)
    rolled_off = KNEE + (1 - KNEE) * (over * (1 + over / most**2) / (1 + over)).clip(max=1)
    light = light * rolled_off / top
    coded = np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
    return np.asarray(coded, np.float32)


@cache
def cube(transfer: int) -> bytes:
    """The mapping as a .cube table, in which red changes fastest."""
    steps = np.linspace(0, 1, TABLE_SIDE, dtype=np.float32)
    signals = np.stack(np.meshgrid(steps, steps, steps, indexing="ij")[::-1], axis=-1)
    rows = tone_mapped(signals.reshape(-1, 3), transfer).tolist()
    lines = (f"{red:.4f} {green:.4f} {blue:.4f}\n" for red, green, blue in rows)
    return f"LUT_3D_SIZE {TABLE_SIDE}\n{''.join(lines)}".encode()
