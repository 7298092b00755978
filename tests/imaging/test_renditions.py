from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from annotator.imaging.decoding import decode
from annotator.imaging.errors import Unreadable
from annotator.imaging.renditions import open_thumbnail, preview, thumbnail, thumbnail_of
from tests.imaging.pictures import GREEN, as_stored, exif, is_upright, near, quarters, save, scene


@pytest.mark.parametrize(
    ("size", "small"),
    [
        ((1500, 1000), (480, 320)),
        ((192, 128), (192, 128)),
        ((1, 1), (1, 1)),
        ((9000, 1), (8000, 1)),
    ],
)
def test_thumbnail_sizes(size, small):
    assert open_thumbnail(thumbnail_of(save(quarters(size)))).size == small


def test_an_extreme_panorama_keeps_a_usable_short_edge():
    data = save(quarters((800, 37_000)))
    small, large = open_thumbnail(thumbnail_of(data)), open_thumbnail(preview(data))
    assert small.size == (160, 7400)
    assert large.width >= 256
    assert is_upright(small)


def test_a_small_picture_is_kept_almost_exactly():
    picture = decode(save(scene(), quality=75), 320)
    lost = np.asarray(open_thumbnail(thumbnail(picture)), float) - np.asarray(picture.image)
    assert np.abs(lost).mean() < 1.5


def test_a_picture_decoded_in_full_still_gives_a_small_thumbnail():
    assert open_thumbnail(thumbnail(decode(save(quarters((900, 600))), None))).size == (480, 320)


@pytest.mark.parametrize("render", [thumbnail_of, preview])
def test_renditions_are_upright_and_tell_nothing(render):
    tags = exif({274: 6, 270: "secret"}, gps={1: "N", 2: (1, 2, 3)})
    data = render(save(as_stored(quarters(), 6), exif=tags, comment="secret", xmp=b"secret"))
    assert b"secret" not in data
    assert not Image.open(BytesIO(data)).getexif()
    assert is_upright(open_thumbnail(data))


def test_a_crop_is_of_the_upright_picture_and_keeps_detail():
    data = save(as_stored(quarters((2400, 1600)), 6), exif=exif({274: 6}))
    part = open_thumbnail(thumbnail_of(data, (0.6, 0.1, 0.9, 0.4)))
    assert near(part.size, (480, 320), 1)
    assert near(np.asarray(part), GREEN)


def test_a_crop_needs_an_area():
    assert open_thumbnail(thumbnail_of(save(quarters()), (0.999, 0.999, 1, 1))).size == (1, 1)
    for box in [(0.5, 0, 0.5, 1), (0, 0, 2, 1), (0, 0, float("nan"), 1)]:
        with pytest.raises(Unreadable, match="area"):
            thumbnail_of(save(quarters()), box)


@pytest.mark.parametrize(
    ("edge", "width"), [(480, 480), (800, 750), (520, 500), (2048, 1000), (None, 1000)]
)
def test_preview_sizes(edge, width):
    assert open_thumbnail(preview(save(quarters((1000, 500))), edge)).size == (width, width // 2)


@pytest.mark.parametrize(("embedded", "used"), [(320, (320, 240)), (160, (427, 320))])
def test_a_heics_own_thumbnail_is_used_when_large_enough(embedded, used):
    data = save(quarters((640, 480)), "HEIF", thumbnails=[embedded])
    picture = decode(data, 320)
    assert (picture.width, picture.height, picture.image.size) == (640, 480, used)
    assert open_thumbnail(preview(data)).size == (640, 480)
