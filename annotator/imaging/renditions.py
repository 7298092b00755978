"""The JPEGs that pages show. None of them carries metadata."""

from dataclasses import replace
from functools import partial
from io import BytesIO

from PIL import Image

from annotator.imaging.decoding import TURNS, Picture, Source, decode, develop, load, shrink
from annotator.imaging.errors import Unreadable
from annotator.imaging.frames import Frame
from annotator.imaging.geometry import Fit, Size, by_long_edge, by_short_edge, scaled
from annotator.imaging.rectangles import Box
from annotator.imaging.turns import combined

THUMBNAIL_EDGE, PREVIEW_EDGE = 320, 2048
PREVIEW_QUALITY = 85


def thumbnail_size(size: Size) -> Size:
    return by_short_edge(size, THUMBNAIL_EDGE)


def thumbnail(picture: Picture) -> bytes:
    return _thumbnail(picture.image, (picture.width, picture.height))


def _thumbnail(image: Image.Image, full: Size) -> bytes:
    wanted = thumbnail_size(full)
    image = shrink(image, wanted)
    if wanted == full:
        # Not shrunk, so a second compression would add to the artefacts of the first.
        return encode_jpeg(image, quality=96, subsampling=0)
    return encode_jpeg(image, quality=86)


def open_thumbnail(data: bytes) -> Image.Image:
    return Image.open(BytesIO(data), formats=["JPEG"]).convert("RGB")


def turned_jpeg(data: bytes, turn: int) -> bytes:
    """Of a rendition."""
    return (
        data if turn == 1 else encode_jpeg(open_thumbnail(data).transpose(TURNS[turn]), quality=90)
    )


def thumbnail_of(source: Source, box: Box | None = None) -> bytes:
    """A thumbnail of a file, or of the part of it given as left, top, right, bottom in 0..1."""
    if box is None:
        return thumbnail(decode(source, THUMBNAIL_EDGE))
    left, top, right, bottom = box
    if not (0 <= left < right <= 1 and 0 <= top < bottom <= 1):
        raise Unreadable("The chosen area is empty or outside the picture.")

    def fit(size: Size) -> Size:
        return scaled(size, THUMBNAIL_EDGE / min(size) / min(right - left, bottom - top))

    picture = develop(load(source, fit), fit)
    width, height = picture.image.size
    x, y = int(left * width), int(top * height)
    part = picture.image.crop(
        (x, y, max(x + 1, round(right * width)), max(y + 1, round(bottom * height)))
    )
    return _thumbnail(part, part.size)


def preview(source: Source, long_edge: int | None = PREVIEW_EDGE, turn: int = 1) -> bytes:
    """The picture for the viewer, with this long edge or slightly less; in full for None."""
    fit = partial(by_long_edge, edge=long_edge)
    frame = load(source, partial(_enough_for, fit))
    frame = replace(frame, orientation=combined(frame.orientation, turn))
    return encode_jpeg(develop(frame, fit).image, quality=PREVIEW_QUALITY if long_edge else 92)


def preview_and_thumbnail(source: Source) -> tuple[Frame, bytes, Picture]:
    """With one decoding: its frame, the preview, and the picture at a thumbnail's size."""
    fit = partial(by_long_edge, edge=PREVIEW_EDGE)
    frame = load(source, partial(_enough_for, fit))
    large = develop(frame, fit)
    small = shrink(large.image, thumbnail_size((large.width, large.height)))
    return frame, encode_jpeg(large.image, PREVIEW_QUALITY), replace(large, image=small)


def _enough_for(fit: Fit, size: Size) -> Size:
    # Most photos can then be decoded at some eighths of their size, with no resampling.
    return size if fit(size) == size else scaled(fit(size), 0.85)


def encode_jpeg(image: Image.Image, quality: int, subsampling: int = 2) -> bytes:
    out = BytesIO()
    image.save(out, "JPEG", quality=quality, subsampling=subsampling)
    return out.getvalue()
