import random
from io import BytesIO

import numpy as np
import pillow_heif
import pytest
from PIL import Image

from annotator.imaging.decoding import decode
from annotator.imaging.errors import Unreadable
from annotator.imaging.heif_items import grid_in
from annotator.metadata.inspection import inspect
from tests.imaging.pictures import quarters, save, scene


def tiled(image, **options):
    return save(image, "HEIF", tile_size=64, enc_params={"preset": "ultrafast"}, **options)


def difference(data, short_edge=None):
    """From what libheif makes of it, in levels."""
    ours = decode(data, short_edge).image
    theirs = pillow_heif.open_heif(BytesIO(data)).to_pillow().resize(ours.size, Image.BOX)
    return np.abs(np.asarray(ours, float) - np.asarray(theirs)).mean()


@pytest.mark.parametrize("orientation", range(1, 9))
def test_tiles_are_turned_as_libheif_turns_them(orientation):
    exif = Image.Exif()
    exif[0x112] = orientation
    data = tiled(quarters((200, 136)), exif=exif.tobytes())
    assert grid_in(data).orientation == orientation
    picture = decode(data, None)
    assert (picture.width, picture.height) == pillow_heif.open_heif(BytesIO(data)).size
    assert difference(data) < 1.5


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"matrix_coefficients": 1, "full_range_flag": 0},
        {"matrix_coefficients": 9, "full_range_flag": 1},
        {"matrix_coefficients": 0, "chroma": 444, "quality": -1},
        {"chroma": 422},
    ],
)
def test_tiles_have_the_colours_that_libheif_gives_them(options):
    data = tiled(quarters((256, 192)), **options)
    assert len(grid_in(data).tiles) == 12
    assert difference(data) < 1.5
    assert difference(data, short_edge=48) < 2.5


def test_ten_bit_tiles():
    pixels = np.asarray(quarters((128, 128)), np.uint16) * 257
    pillow_heif.from_bytes("RGB;16", (128, 128), pixels.tobytes()).save(
        out := BytesIO(), tile_size=64
    )
    assert grid_in(out.getvalue())
    assert difference(out.getvalue()) < 1.5


def test_transparent_tiles_are_left_to_libheif():
    image = Image.new("RGBA", (128, 128), (0, 0, 0, 0))
    assert decode(tiled(image), None).image.getpixel((100, 100)) == (255, 255, 255)


def test_saving_metadata_keeps_the_fingerprint_of_tiles():
    image = scene().resize((192, 128))
    plain, titled, other = tiled(image), tiled(image, xmp=b"<x/>"), tiled(image.rotate(180))
    assert inspect(plain).fingerprint == inspect(titled).fingerprint != inspect(other).fingerprint


def test_damaged_boxes_give_a_picture_or_a_clear_error():
    whole, chance = tiled(quarters((128, 128))), random.Random(0)
    outcomes = set()
    for _ in range(150):
        data = bytearray(whole)
        data[chance.randrange(24, whole.index(b"mdat") + 60)] = chance.randrange(256)
        grid_in(bytes(data))
        try:
            outcomes.add(decode(bytes(data), 32).format)
        except Unreadable:
            outcomes.add("refused")
    assert outcomes == {"heic", "refused"}
