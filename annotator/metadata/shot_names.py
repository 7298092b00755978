"""The part of a name that the files of one shot have in common."""

import re
from pathlib import PurePath

# A Pixel adds its modes and each file's role: PXL_20240504_091500123.NIGHT.RAW-01.MP.COVER.jpg.
# A second JPEG, such as .PORTRAIT-02.ORIGINAL.jpg, is another picture.
PIXEL = re.compile(r"(PXL_\d{8}_\d{9})(?:\.[A-Z_]+(?:-\d\d)?)*(.*)", re.I | re.S)
SECOND_JPEG = re.compile(r"\.ORIGINAL[^.]*\.jpe?g$", re.I)
# The first Pixels renamed the JPEG of a motion photo, but not its RAW.
MOTION = re.compile(r"^MV(?=IMG_\d{8}_\d{6})", re.I)
# Apple Photos names all files of an asset by its id: ID.heic, ID_3.mov and ID_4.cr2.
ASSET = re.compile(r"([0-9A-F]{8}(?:-[0-9A-F]{4}){3}-[0-9A-F]{12})(?:_\w+)?", re.I)


def shot_name(name: str) -> str:
    stem = PurePath(name).stem
    if (pixel := PIXEL.fullmatch(stem)) and not SECOND_JPEG.search(name):
        return pixel[1] + pixel[2]
    return MOTION.sub("", stem)


def asset_in(name: str) -> str:
    """Of a file in an Apple Photos library, a preview included. Empty if it is no asset's."""
    found = ASSET.fullmatch(name.partition(".")[0])
    return found[1].upper() if found else ""
