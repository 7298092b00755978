"""A file's main frame as it is stored, from the formats that Pillow reads itself."""

import struct
from contextlib import suppress
from dataclasses import dataclass, field
from importlib import import_module
from io import BytesIO

import simplejpeg
from PIL import ExifTags, Image, PngImagePlugin

from annotator.imaging import jpeg, profiles
from annotator.imaging.formats import check_pixels
from annotator.imaging.geometry import Fit, Size

# `check_pixels` takes the place of Pillow's own, lower limit.
Image.MAX_IMAGE_PIXELS = None
# Photoshop's editing history and some profiles are larger than Pillow expects a chunk to be.
PngImagePlugin.MAX_TEXT_CHUNK = PngImagePlugin.MAX_TEXT_MEMORY

Tag = ExifTags.Base

PLUGINS = {
    "jpeg": "Jpeg",
    "png": "Png",
    "gif": "Gif",
    "bmp": "Bmp",
    "tiff": "Tiff",
    "webp": "WebP",
    "avif": "Avif",
}


@dataclass
class Frame:
    image: Image.Image  # in any mode; smaller than `size` where the decoder could save time
    size: Size  # in full, before turning
    format: str
    orientation: int = 1  # as in EXIF: the turn that is still to be made
    profile: bytes | None = None
    bits: int = 16  # of deep grey pixels
    frames: int = 1
    damaged: bool = False
    # The compressed picture, where that identifies it better than reduced pixels do.
    coded: list[memoryview] = field(default_factory=list)


def open_image(data: bytes, format: str) -> Image.Image:
    """Read the header with this format's decoder and no other."""
    plugin = PLUGINS[format]
    module = import_module(f"PIL.{plugin}ImagePlugin")
    image: Image.Image = getattr(module, f"{plugin}ImageFile")(BytesIO(data))
    check_pixels(*image.size)
    return image


def jpeg_frame(data: bytes, fit: Fit) -> Frame:
    parsed = jpeg.parse(data)
    image = open_image(parsed.whole, "jpeg")
    frame = Frame(image, image.size, "jpeg", *exif_hints(image), damaged=parsed.damaged)
    frame.coded = parsed.coded
    width, height = fit(frame.size)
    if not frame.damaged and image.mode in ("RGB", "L"):
        # The same decoder as Pillow's, but it reports corrupt data and reduces by any eighths.
        layout = "RGBX" if image.mode == "RGB" else "GRAY"
        try:
            pixels = simplejpeg.decode_jpeg(
                data, layout, min_width=width, min_height=height, strict=True
            )
        except ValueError as error:
            frame.damaged = "Corrupt JPEG data" in str(error)
        else:
            size, packing = (pixels.shape[1], len(pixels)), layout.replace("GRAY", "L")
            frame.image = Image.frombytes(image.mode, size, pixels.data, "raw", packing)
            return frame
    image.draft(None, (width, height))
    image.load()
    return frame


def plain_frame(data: bytes, format: str) -> Frame:
    image = open_image(data, format)
    frames = count_frames(data, format)
    if format == "tiff":
        # Some scanners put a small copy before the picture.
        while image.getexif().get(Tag.NewSubfileType) == 1 and image.tell() + 1 < frames:
            image.seek(image.tell() + 1)
        check_pixels(*image.size)
    # Pillow turns a TIFF as it loads, and then drops the tag.
    image.load()
    frame = Frame(image, image.size, format, *exif_hints(image), frames=frames)
    if format == "tiff" and image.getexif().get(Tag.BitsPerSample) in (12, (12,)):
        frame.bits = 12
    if not frame.profile and (box := {"avif": b"colrnclx", "png": b"\0\0\0\4cICP"}.get(format)):
        codes = data[:4096].partition(box)[2][:4]
        if len(codes) == 4:
            layout = ">HH" if format == "avif" else "BBxx"
            frame.profile = profiles.coded_profile(*struct.unpack(layout, codes))
    return frame


def count_frames(data: bytes, format: str) -> int:
    try:
        return int(getattr(open_image(data, format), "n_frames", 1))
    except Exception:  # a broken later frame does not spoil the first
        return 1


def exif_hints(image: Image.Image) -> tuple[int, bytes | None]:
    """The orientation and the colour profile."""
    orientation, profile = 1, image.info.get("icc_profile")
    # Malformed EXIF raises many kinds of error, and none of them spoils the pixels.
    with suppress(Exception):
        exif = image.getexif()
        if exif.get(Tag.Orientation) in range(1, 9):
            orientation = int(exif[Tag.Orientation])
        profile = profile or flagged_profile(exif)
    return orientation, profile if isinstance(profile, bytes) else None


def flagged_profile(exif: Image.Exif) -> bytes | None:
    """Cameras embed no profile for Adobe RGB, and say so in EXIF alone."""
    with suppress(Exception):
        space = exif.get_ifd(ExifTags.IFD.Exif).get(Tag.ColorSpace)
        if space == 2 or (space == 0xFFFF and exif.get_ifd(ExifTags.IFD.Interop).get(1) == "R03"):
            return profiles.adobe_rgb()
    return None
