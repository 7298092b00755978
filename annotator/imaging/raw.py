"""Camera RAW, shown by the camera's own preview where that is large enough."""

from contextlib import suppress
from io import BytesIO
from typing import Any

from PIL import ExifTags, Image

from annotator.imaging.errors import Unreadable
from annotator.imaging.formats import check_pixels
from annotator.imaging.frames import Frame, jpeg_frame, plain_frame
from annotator.imaging.geometry import Fit

Tag = ExifTags.Base
# LibRaw's `flip` as an EXIF orientation.
ORIENTATIONS = (1, 2, 4, 3, 5, 8, 6, 7)
# Most cameras embed 1,600 pixels or more, which serves for the viewer's 2,048.
SMALLEST_STAND_IN = 0.75


def raw_or_tiff_frame(data: bytes, format: str, fit: Fit) -> Frame:
    if format == "tiff" and not may_be_raw(data):
        return plain_frame(data, "tiff")
    import rawpy

    try:
        with rawpy.RawPy() as raw:
            raw.open_buffer(BytesIO(data))
            return _raw_frame(raw, fit)
    except rawpy.LibRawError as error:
        # A scan or an export may name a camera too. A RAW's first page is only its thumbnail.
        if format == "tiff" and not first_tags(data).get(Tag.NewSubfileType, 0) & 1:
            with suppress(SyntaxError, OSError):
                return plain_frame(data, "tiff")
        raise Unreadable(
            "The RAW file is damaged, cut short, or from a camera that is not supported yet."
        ) from error


def first_tags(data: bytes) -> Image.Exif:
    tags = Image.Exif()
    tags.load_from_fp(BytesIO(data))
    return tags


def may_be_raw(data: bytes) -> bool:
    """Whether a TIFF is a DNG, or names a camera and does not start with a finished picture."""
    tags = first_tags(data)
    finished = (
        tags.get(Tag.PhotometricInterpretation) in range(9)
        and tags.get(Tag.Compression) != 6
        and not tags.get(Tag.NewSubfileType, 0) & 1
        and Tag.SubIFDs not in tags
    )
    return Tag.DNGVersion in tags or (Tag.Make in tags and not finished)


def is_dng_or_plain(data: bytes) -> bool:
    """Whether a file that starts like a TIFF is safe to rewrite. A maker's own RAW is not."""
    return Tag.DNGVersion in first_tags(data) or not may_be_raw(data)


def _raw_frame(raw: Any, fit: Fit) -> Frame:
    sizes = raw.sizes
    size = (sizes.width, sizes.height)
    check_pixels(*size)
    orientation, wanted = ORIENTATIONS[sizes.flip & 7], fit(size)
    frame = _embedded(raw, fit)
    if frame and max(frame.size) >= SMALLEST_STAND_IN * max(wanted):
        return frame
    pixels = raw.postprocess(
        use_camera_wb=True, user_flip=0, half_size=2 * max(wanted) <= max(size), gamma=(2.4, 12.92)
    )
    return Frame(Image.fromarray(pixels), size, "raw", orientation)


def _embedded(raw: Any, fit: Fit) -> Frame | None:
    return None
