"""ICC profiles for files that name their colour space instead of embedding it."""

import math
import struct
from collections.abc import Callable
from functools import cache

Primaries = tuple[tuple[float, float, float], ...]

# Red, green and blue in XYZ, adapted to the D50 white that ICC profiles use.
D50 = (0.9642, 1.0, 0.8249)
SRGB: Primaries = ((0.4361, 0.2225, 0.0139), (0.3851, 0.7169, 0.0971), (0.1431, 0.0606, 0.7141))
ADOBE: Primaries = ((0.6097, 0.3111, 0.0195), (0.2053, 0.6257, 0.0609), (0.1492, 0.0632, 0.7446))
P3: Primaries = ((0.5151, 0.2412, -0.0011), (0.2920, 0.6922, 0.0419), (0.1571, 0.0666, 0.7841))
BT2020: Primaries = ((0.6735, 0.2790, -0.0019), (0.1657, 0.6753, 0.0300), (0.1250, 0.0456, 0.7969))
# The brightness of paper white in an HDR picture, in cd/m2.
HDR_WHITE = 203


def srgb_curve(value: float) -> float:
    return value / 12.92 if value <= 0.04045 else math.pow((value + 0.055) / 1.055, 2.4)


def adobe_curve(value: float) -> float:
    return math.pow(value, 563 / 256)


def linear_curve(value: float) -> float:
    return value


def pq_curve(value: float) -> float:
    root = math.pow(value, 1 / 78.84375)
    light = math.pow(max(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root), 16384 / 2610)
    return _roll_off(10_000 * light / HDR_WHITE)


def hlg_curve(value: float) -> float:
    if value <= 0.5:
        scene = value * value / 3
    else:
        scene = (math.exp((value - 0.55991073) / 0.17883277) + 0.28466892) / 12
    return _roll_off(1000 * math.pow(scene, 1.2) / HDR_WHITE)


def _roll_off(light: float) -> float:
    """Keep shadows and mid-tones, and squeeze HDR highlights into the top half."""
    return light if light <= 0.5 else 1 - 0.25 / light


def adobe_rgb() -> bytes:
    return matrix_profile(ADOBE, adobe_curve)


def coded_profile(primaries: int, transfer: int) -> bytes | None:
    """The profile for the ITU-T H.273 codes that HEIC, AVIF and PNG use; None for sRGB."""
    colours = {9: BT2020, 11: P3, 12: P3}.get(primaries, SRGB)
    curve = {8: linear_curve, 16: pq_curve, 18: hlg_curve}.get(transfer, srgb_curve)
    return None if (colours, curve) == (SRGB, srgb_curve) else matrix_profile(colours, curve)


@cache
def matrix_profile(primaries: Primaries, curve: Callable[[float], float]) -> bytes:
    def xyz(colour: tuple[float, float, float]) -> bytes:
        return struct.pack(">3i", *(round(part * 65536) for part in colour))

    levels = [round(65535 * curve(level / 255)) for level in range(256)]
    tags = {b"wtpt": b"XYZ \0\0\0\0" + xyz(D50)}
    for channel, colour in zip((b"r", b"g", b"b"), primaries, strict=True):
        tags[channel + b"XYZ"] = b"XYZ \0\0\0\0" + xyz(colour)
        tags[channel + b"TRC"] = struct.pack(">4s4xI256H", b"curv", 256, *levels)
    table, offset = struct.pack(">I", len(tags)), 132 + 12 * len(tags)
    for name, body in tags.items():
        table += struct.pack(">4sII", name, offset, len(body))
        offset += len(body)
    header = struct.pack(
        ">I4xI12s12x4s28x12s48x", offset, 0x02400000, b"mntrRGB XYZ ", b"acsp", xyz(D50)
    )
    return header + table + b"".join(tags.values())
