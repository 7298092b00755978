"""JPEG XL. Its decoder makes the turn itself, and offers no way to read only the header."""

from dataclasses import replace

from PIL import Image
from pillow_jxl import Decoder

from annotator.imaging.boxes import boxes
from annotator.imaging.formats import check_pixels
from annotator.imaging.frames import Frame, jpeg_frame
from annotator.imaging.geometry import Fit, Size

RATIOS = {1: (1, 1), 2: (12, 10), 3: (4, 3), 4: (3, 2), 5: (16, 9), 6: (5, 4), 7: (2, 1)}


def jxl_frame(data: bytes, fit: Fit) -> Frame:
    check_pixels(*stated_size(data))
    was_jpeg, info, pixels, profile, _ = Decoder()(data)
    if was_jpeg:
        return replace(jpeg_frame(bytes(pixels), fit), format="jxl")
    mode = "F" if info.mode == "F;16" else info.mode
    image = Image.frombytes(mode, (info.width, info.height), pixels)
    return Frame(image, image.size, "jxl", profile=bytes(profile))


def stated_size(data: bytes) -> Size:
    """The codestream's SizeHeader, whose bits run from the least significant."""
    start = 0
    if not data.startswith(b"\xff\x0a"):
        skip = {b"jxlc": 0, b"jxlp": 4}
        start = next((at + skip[kind] for kind, at, _ in boxes(data) if kind in skip), len(data))
    bits = int.from_bytes(data[start + 2 : start + 12], "little")

    def take(count: int) -> int:
        nonlocal bits
        bits, value = divmod(bits, 1 << count)
        return value

    def edge() -> int:
        return 8 * (take(5) + 1) if small else take((9, 13, 18, 30)[take(2)]) + 1

    small = take(1)
    height = edge()
    ratio = RATIOS.get(take(3))
    return (height * ratio[0] // ratio[1] if ratio else edge()), height
