"""From any pixel format and colour space to 8-bit sRGB."""

from functools import lru_cache
from io import BytesIO
from typing import cast

from PIL import Image, ImageCms, ImageStat

SRGB_NAMES = ("sRGB IEC61966-2.1", "sRGB built-in", "sRGB")
FAULTS = (OSError, ValueError, ImageCms.PyCMSError)
LIGHT_BACKDROP, DARK_BACKDROP = (255, 255, 255), (64, 64, 64)


def eight_bit(image: Image.Image, bits: int) -> Image.Image:
    """The picture in a mode that can be resampled. `bits` is the depth of deep grey pixels."""
    if image.mode.startswith(("I", "F")):
        return _deep_grey(image, bits)
    if image.has_transparency_data and image.mode not in ("LA", "RGBA"):
        return image.convert("LA" if image.mode in ("1", "L", "La") else "RGBA")
    if image.mode in ("L", "LA", "RGB", "RGBA", "CMYK", "LAB"):
        return image
    return image.convert("L" if image.mode == "1" else "RGB")


def _deep_grey(image: Image.Image, bits: int) -> Image.Image:
    white = float(2**bits - 1)
    if image.mode in ("I", "F"):
        # 32-bit pixels have no agreed white: take the smallest usual one that holds them.
        top = cast(float, image.getextrema()[1])
        white = 1 if top <= 2 else next((usual for usual in (255, 65535) if top <= usual), top)
    elif image.mode != "I;16":
        image = image.convert("I")
    return image.point(lambda level: level * (255 / white) + 0.5).convert("L")


def to_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    alpha = None
    if image.mode in ("LA", "RGBA"):
        alpha = image.getchannel("A")
        image = image.convert(image.mode[:-1])
    if profile and not is_srgb(profile) and (transform := _transform(profile, image.mode)):
        image = transform.apply(image)
    if image.mode != "RGB":
        image = image.convert("RGB")
    return image if alpha is None else _flatten(image, alpha)


@lru_cache(maxsize=16)
def is_srgb(profile: bytes) -> bool:
    try:
        name = ImageCms.getProfileDescription(ImageCms.ImageCmsProfile(BytesIO(profile)))
    except FAULTS:
        return False
    return name.strip() in SRGB_NAMES


@lru_cache(maxsize=16)
def _transform(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    """None when the profile is broken, or is for another kind of pixel."""
    try:
        source = ImageCms.ImageCmsProfile(BytesIO(profile))
        return ImageCms.buildTransform(source, ImageCms.createProfile("sRGB"), mode, "RGB")
    except FAULTS:
        return None


def _flatten(image: Image.Image, alpha: Image.Image) -> Image.Image:
    """On white, unless the drawing is itself white."""
    drawn = ImageStat.Stat(image.convert("L"), alpha.point(lambda opacity: 255 * (opacity > 32)))
    is_white = drawn.count[0] > 0 and drawn.mean[0] > 235 and drawn.stddev[0] < 20
    flat = Image.new("RGB", image.size, DARK_BACKDROP if is_white else LIGHT_BACKDROP)
    flat.paste(image, mask=alpha)
    return flat
