"""Small pictures in every format, made on the spot."""

import shutil
import subprocess
from io import BytesIO

import numpy as np
import pillow_heif
import pillow_jxl  # noqa: F401 (registers its encoder)
import pytest
import tifffile
from PIL import Image

from annotator.imaging.decoding import TURNS

RED, GREEN, BLUE, GREY = (200, 40, 40), (40, 200, 40), (40, 40, 200), (128, 128, 128)
FORMATS = ["JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF", "HEIF", "AVIF", "JXL"]

pillow_heif.register_heif_opener()


def quarters(size=(96, 64)):
    """A different colour in each corner, so that any turn or flip shows."""
    image = Image.new("RGB", (2, 2))
    image.putdata([RED, GREEN, BLUE, GREY])
    return image.resize(size, Image.Resampling.NEAREST)


def scene(seed=0, size=(240, 160)):
    blotches = np.random.default_rng(seed).integers(0, 256, (12, 18, 3), np.uint8)
    return Image.fromarray(blotches).resize(size, Image.Resampling.BICUBIC)


def is_upright(image, tolerance=25):
    corners = [(x * image.width // 4, y * image.height // 4) for y in (1, 3) for x in (1, 3)]
    return near([image.getpixel(at) for at in corners], [RED, GREEN, BLUE, GREY], tolerance)


def near(found, wanted, tolerance=6):
    return np.abs(np.subtract(found, wanted)).max() <= tolerance


def as_stored(image, orientation):
    """The pixels that a camera stores for an upright `image` with this EXIF orientation."""
    undo = {6: 8, 8: 6}.get(orientation, orientation)
    return image.transpose(TURNS[undo]) if undo > 1 else image


def save(image, format="JPEG", **options):
    out = BytesIO()
    image.save(out, format, **options)
    return out.getvalue()


def exif(main=None, photo=None, gps=None):
    tags = Image.Exif()
    tags.update(main or {})
    for pointer, values in ((0x8769, photo), (0x8825, gps)):
        if values:
            tags[pointer] = values
    return tags.tobytes()


def dng(sensor, preview=None, orientation=1):
    """A Bayer RAW of the picture `sensor`, with a JPEG of the picture `preview` inside."""
    light = (np.asarray(sensor) / 255) ** 2.2 * 65535
    mosaic = light[:, :, 1].astype(np.uint16)
    mosaic[::2, ::2], mosaic[1::2, 1::2] = light[::2, ::2, 0], light[1::2, 1::2, 2]
    xyz_to_srgb = (32406, -15372, -4986, -9689, 18758, 415, 557, -2040, 10570)
    camera = [
        (271, "s", 0, "Maker"),
        (272, "s", 0, "Model"),
        (274, "H", 1, orientation),
        (50706, "B", 4, (1, 4, 0, 0)),
        (50721, "2i", 9, [part for entry in xyz_to_srgb for part in (entry, 10000)]),
        (50728, "2I", 3, (1, 1) * 3),
    ]
    pattern = [(33421, "H", 2, (2, 2)), (33422, "B", 4, (0, 1, 1, 2))]
    out = BytesIO()
    with tifffile.TiffWriter(out) as file:
        if preview:
            file.write(
                iter([save(preview)]),
                shape=(preview.height, preview.width, 3),
                dtype="uint8",
                compression=8,
                photometric="rgb",
                rowsperstrip=preview.height,
                subfiletype=1,
                subifds=1,
                extratags=camera,
                metadata=None,
            )
        tags = pattern if preview else camera + pattern
        file.write(mosaic, photometric="cfa", extratags=tags, metadata=None)
    if preview:  # tifffile writes no JPEG by itself
        out.seek(0)
        with tifffile.TiffFile(out) as file:
            file.pages[0].tags["Compression"].overwrite(7)
            file.pages[0].tags["PhotometricInterpretation"].overwrite(6)
    return out.getvalue()


def exiftool(*arguments, data=None):
    """ExifTool's output. `data` is the file that it works on."""
    if not shutil.which("exiftool"):
        pytest.skip("ExifTool is not installed")
    command = ["exiftool", *map(str, arguments), *([] if data is None else ["-"])]
    return subprocess.run(command, input=data, capture_output=True, check=True).stdout
