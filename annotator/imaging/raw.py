"""Camera RAW, shown by the camera's own preview where that is large enough."""

import math
from contextlib import suppress
from dataclasses import replace
from io import BytesIO
from typing import Any

from PIL import Image

from annotator.imaging.errors import Unreadable
from annotator.imaging.formats import check_pixels
from annotator.imaging.frames import Frame, Tag, flagged_profile, jpeg_frame, plain_frame
from annotator.imaging.geometry import Fit, Size, scaled, turned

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
            frame = _raw_frame(raw, fit)
    except rawpy.LibRawError as error:
        # A scan or an export may name a camera too. A RAW's first page is only its thumbnail.
        if format == "tiff" and not first_tags(data).get(Tag.NewSubfileType, 0) & 1:
            with suppress(SyntaxError, OSError):
                return plain_frame(data, "tiff")
        raise Unreadable(
            "The RAW file is damaged, cut short, or from a camera that is not supported yet."
        ) from error
    if frame.coded and not frame.profile and data.startswith((b"II*", b"MM\0*")):
        # A preview is in the colour space that the camera was set to.
        frame.profile = flagged_profile(first_tags(data))
    return frame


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
    import rawpy

    sensor = (raw.sizes.width, raw.sizes.height)
    check_pixels(*sensor)
    orientation, least = ORIENTATIONS[raw.sizes.flip & 7], SMALLEST_STAND_IN * max(fit(sensor))

    def enough(size: Size) -> Size:
        return max(fit(size), scaled(size, math.ceil(least) / max(size)))

    preview = None
    with suppress(rawpy.LibRawError, Unreadable, OSError, SyntaxError):
        preview = _preview(raw.extract_thumb().data, sensor, orientation, enough)
    if preview and max(preview.image.size) >= least:
        return preview
    try:
        pixels = raw.postprocess(
            use_camera_wb=True,
            user_flip=0,
            half_size=least <= max(sensor) / 2,
            gamma=(2.4, 12.92),
        )
    except rawpy.LibRawError:
        # New cameras' compression reaches LibRaw long after the cameras reach people.
        if preview:
            return preview
        raise
    image = Image.fromarray(pixels[:, :, 0] if pixels.shape[2] == 1 else pixels)
    return Frame(image, _framed(sensor, image.size), "raw", orientation)


def _preview(embedded: Any, sensor: Size, orientation: int, fit: Fit) -> Frame | None:
    if isinstance(embedded, bytes):
        frame = jpeg_frame(embedded, fit)
    else:
        image = Image.fromarray(embedded.squeeze())
        frame = Frame(image, image.size, "raw")
    if frame.damaged:
        return None
    if orientation >= 5 and (frame.size[0] < frame.size[1]) != (sensor[0] < sensor[1]):
        # Most previews lie as the sensor does, but this one was stored upright.
        sensor, orientation = turned(sensor, orientation), 1
    return replace(frame, size=_framed(sensor, frame.size), format="raw", orientation=orientation)


def _framed(sensor: Size, shown: Size) -> Size:
    """The sensor's size, or the part of it that a crop made in the camera left."""
    across, down = sensor[0] / shown[0], sensor[1] / shown[1]
    if abs(across / down - 1) < 0.02:
        return sensor
    return round(shown[0] * min(across, down)), round(shown[1] * min(across, down))
