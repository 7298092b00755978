"""A file's main frame as it is stored, from the formats that Pillow reads itself."""

import struct
from dataclasses import dataclass, field
from importlib import import_module
from io import BytesIO

from PIL import ExifTags, Image

from annotator.imaging import jpeg, profiles
from annotator.imaging.formats import check_pixels
from annotator.imaging.geometry import Fit, Size

# `check_pixels` takes the place of Pillow's own, lower limit.
Image.MAX_IMAGE_PIXELS = None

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
    size, damaged = image.size, parsed.damaged
    image.draft(None, fit(size))
    image.load()
    return Frame(image, size, "jpeg", *exif_hints(image), damaged=damaged, coded=parsed.coded)


def plain_frame(data: bytes, format: str) -> Frame:
    image = open_image(data, format)
    frames = _count_frames(data, format)
    # Pillow turns a TIFF as it loads, and then drops the tag.
    image.load()
    frame = Frame(image, image.size, format, *exif_hints(image), frames=frames)
    if format == "tiff" and image.getexif().get(ExifTags.Base.BitsPerSample) in (12, (12,)):
        frame.bits = 12
    if not frame.profile and (box := {"avif": b"colrnclx", "png": b"\0\0\0\4cICP"}.get(format)):
        codes = data[:4096].partition(box)[2][:4]
        if len(codes) == 4:
            layout = ">HH" if format == "avif" else "BBxx"
            frame.profile = profiles.coded_profile(*struct.unpack(layout, codes))
    return frame


def _count_frames(data: bytes, format: str) -> int:
    try:
        return int(getattr(open_image(data, format), "n_frames", 1))
    except Exception:  # a broken later frame does not spoil the first
        return 1


def exif_hints(image: Image.Image) -> tuple[int, bytes | None]:
    """The orientation and the colour profile. Cameras flag Adobe RGB in EXIF alone."""
    orientation, profile = 1, image.info.get("icc_profile")
    try:
        exif = image.getexif()
        if exif.get(ExifTags.Base.Orientation) in range(1, 9):
            orientation = int(exif[ExifTags.Base.Orientation])
        if not profile:
            space = exif.get_ifd(ExifTags.IFD.Exif).get(ExifTags.Base.ColorSpace)
            if space == 2 or (
                space == 0xFFFF and exif.get_ifd(ExifTags.IFD.Interop).get(1) == "R03"
            ):
                profile = profiles.adobe_rgb()
    except Exception:  # malformed EXIF raises many kinds, and none of them spoils the pixels
        pass
    return orientation, profile if isinstance(profile, bytes) else None
