"""JPEG XL."""

from io import BytesIO

from pillow_jxl.JpegXLImagePlugin import JXLImageFile

from annotator.imaging.frames import Frame
from annotator.imaging.geometry import Fit


def jxl_frame(data: bytes, fit: Fit) -> Frame:
    image = JXLImageFile(BytesIO(data))
    image.load()
    return Frame(image, image.size, "jxl", profile=image.info.get("icc_profile"))
