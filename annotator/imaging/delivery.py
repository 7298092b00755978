"""A picture as the sRGB JPEG that agencies take, with nothing else in the file."""

from dataclasses import dataclass, replace
from functools import cache
from io import BytesIO

from PIL import ImageCms

from annotator.imaging import colour, jpeg
from annotator.imaging.decoding import develop, load
from annotator.imaging.errors import Unreadable
from annotator.imaging.formats import sniff
from annotator.imaging.frames import exif_hints, open_image
from annotator.imaging.geometry import JPEG_EDGE, Size, scaled
from annotator.imaging.turns import combined

QUALITY = 95
JFIF = b"\xff\xe0\0\x10JFIF\0\1\1\0\0\1\0\1\0\0"
ICC_MARKER, ICC_HEADER = b"\xff\xe2", b"ICC_PROFILE\0\1\1"


@dataclass(frozen=True)
class Bare:
    data: bytes
    # Of the pixels as stored, and the EXIF orientation that they still need.
    size: Size
    orientation: int = 1


def bare_jpeg(data: bytes, turn: int, long_edge: int | None) -> Bare:
    """A JPEG that needs no change is not compressed again."""

    def fit(size: Size) -> Size:
        return scaled(size, (long_edge or JPEG_EDGE) / max(size))

    if turn == 1 and sniff(data) == "jpeg" and not (parsed := jpeg.parse(data)).damaged:
        header = open_image(data, "jpeg")
        orientation, profile = exif_hints(header)
        # A JFIF header promises YCbCr, which Adobe's marker can deny.
        is_plain = header.mode == "RGB" and header.info.get("adobe_transform") != 0
        if (
            is_plain
            and fit(header.size) == header.size
            and (not profile or colour.is_srgb(profile))
        ):
            return Bare(_assembled(parsed), header.size, orientation)
    frame = load(data, fit)
    if frame.damaged:
        raise Unreadable("The picture is damaged or cut short.")
    image = develop(replace(frame, orientation=combined(frame.orientation, turn)), fit).image
    made = BytesIO()
    image.save(made, "JPEG", quality=QUALITY, subsampling=0)
    return Bare(_assembled(jpeg.parse(made.getvalue())), image.size)


def _assembled(parsed: jpeg.Jpeg) -> bytes:
    """Whatever followed the picture, such as a motion photo's video, is left behind too."""
    return b"".join([jpeg.START, JFIF, _srgb_segment(), *parsed.coded, jpeg.END])


@cache
def _srgb_segment() -> bytes:
    profile = bytearray(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())
    # Its header has the time of its making, and the same copy must be the same bytes.
    profile[24:36] = b"".join(part.to_bytes(2) for part in (2000, 1, 1, 0, 0, 0))
    return ICC_MARKER + (2 + len(ICC_HEADER) + len(profile)).to_bytes(2) + ICC_HEADER + profile
