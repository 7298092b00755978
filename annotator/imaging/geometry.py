"""Sizes of renditions. No pixels here."""

from collections.abc import Callable

Size = tuple[int, int]
# Given a picture's full size, the size that is wanted of it. Turning one turns the other.
Fit = Callable[[Size], Size]

# The longest side that libjpeg writes.
JPEG_EDGE = 65_500


def scaled(size: Size, scale: float) -> Size:
    """Never larger than it was, and never less than a pixel."""
    scale = min(scale, 1.0)
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


def by_short_edge(size: Size, edge: int | None) -> Size:
    """A panorama gives up half of its short edge before its long edge passes 6 times `edge`."""
    if edge is None:
        return size
    short, long = sorted(size)
    scale = max(min(edge / short, 6 * edge / long), edge / 2 / short)
    return scaled(size, min(scale, 25 * edge / long))


def by_long_edge(size: Size, edge: int | None) -> Size:
    """A panorama runs past `edge`, so that its short edge keeps an eighth of it."""
    short, long = sorted(size)
    if edge is None:
        return scaled(size, JPEG_EDGE / long)
    return scaled(size, min(max(edge / long, edge / 8 / short), min(8 * edge, JPEG_EDGE) / long))


def turned(size: Size, orientation: int) -> Size:
    return (size[1], size[0]) if orientation >= 5 else size
