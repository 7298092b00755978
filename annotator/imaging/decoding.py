"""From a file to upright sRGB pixels, decoding no more of them than is needed."""

import os
import stat
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PIL import Image

from annotator.imaging import colour
from annotator.imaging.errors import Unreadable, Unsupported
from annotator.imaging.formats import HEAD_BYTES, check_bytes, is_video, sniff
from annotator.imaging.frames import Frame, jpeg_frame, plain_frame
from annotator.imaging.geometry import Fit, Size, by_short_edge, turned

# An original's path, or the bytes of a rendition.
Source = Path | bytes

TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


@dataclass(frozen=True)
class Picture:
    image: Image.Image  # RGB, upright, sRGB
    width: int  # in full, as displayed
    height: int
    format: str
    is_raw: bool
    damaged: bool


def decode(source: Source, short_edge: int | None) -> Picture:
    """The picture with about this short edge; never enlarged, and in full for None."""
    fit = partial(by_short_edge, edge=short_edge)
    return develop(load(source, fit), fit)


def picture_format(head: bytes) -> str:
    if format := sniff(head):
        return format
    if not head:
        raise Unreadable("The file is empty.")
    raise Unsupported("The file is not a picture or video in a supported format.")


def read_picture(source: Source) -> bytes:
    """Decoders take a picture whole. Another file, or one past the limit, is refused unread."""
    if isinstance(source, bytes):
        return source
    status = source.stat()
    if not stat.S_ISREG(status.st_mode):
        raise Unsupported("This is not a regular file.")
    with source.open("rb", buffering=0) as file:
        picture_format(os.pread(file.fileno(), HEAD_BYTES, 0))
        check_bytes(status.st_size)
        return file.readall()


def load(source: Source, fit: Fit) -> Frame:
    """Of a video, the frame that stands for it."""
    if isinstance(source, Path) and is_video(source):
        from annotator.imaging.video.stills import still

        return still(source, fit)
    data = read_picture(source)
    format = picture_format(data)
    check_bytes(len(data))
    try:
        return _load(data, format, fit)
    except (Unreadable, MemoryError, ImportError):
        raise
    except Exception as error:  # decoders raise all kinds on a bad file
        raise Unreadable(
            f"The {format.upper()} file is damaged, cut short or of a kind that Tagkin cannot read."
        ) from error


def _load(data: bytes, format: str, fit: Fit) -> Frame:
    # Each of these decoders is a large library, loaded with the first file that needs it.
    if format == "jpeg":
        return jpeg_frame(data, fit)
    if format == "heic":
        from annotator.imaging.heif import heif_frame

        return heif_frame(data, fit)
    if format == "jxl":
        from annotator.imaging.jxl import jxl_frame

        return jxl_frame(data, fit)
    if format in ("raw", "tiff"):
        from annotator.imaging.raw import raw_or_tiff_frame

        return raw_or_tiff_frame(data, format, fit)
    return plain_frame(data, format)


def shrink(image: Image.Image, wanted: Size) -> Image.Image:
    if wanted[0] * wanted[1] >= image.width * image.height:
        return image
    # At the size of a screen the cheaper filter looks the same, and is most of the work.
    kernel = Image.Resampling.HAMMING if min(wanted) > 640 else Image.Resampling.BICUBIC
    return image.resize(wanted, kernel, reducing_gap=2)


def develop(frame: Frame, fit: Fit) -> Picture:
    """Shrink first: converting and turning then cost little."""
    image = shrink(colour.eight_bit(frame.image, frame.bits), fit(frame.size))
    image = colour.to_srgb(image, frame.profile)
    if frame.orientation in TURNS:
        image = image.transpose(TURNS[frame.orientation])
    # Pillow would write a comment or XMP from here into whatever is saved.
    image.info = {}
    width, height = turned(frame.size, frame.orientation)
    return Picture(image, width, height, frame.format, frame.format == "raw", frame.damaged)
