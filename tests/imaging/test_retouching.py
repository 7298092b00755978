import random
from itertools import pairwise

import pytest
from PIL import Image, ImageDraw, ImageEnhance

from annotator.imaging.renditions import open_thumbnail, thumbnail_of
from annotator.imaging.retouching import is_edit
from tests.datasets import dataset
from tests.imaging.pictures import save

EDITS = {
    "brighter": lambda image: ImageEnhance.Brightness(image).enhance(1.3),
    "grey": lambda image: image.convert("L"),
    "cropped": lambda image: image.crop((60, 40, image.width - 20, image.height - 50)),
    "turned": lambda image: image.transpose(Image.Transpose.ROTATE_90),
    "straightened": lambda image: image.rotate(2).crop(
        (20, 20, image.width - 20, image.height - 20)
    ),
}


@pytest.fixture(scope="module")
def photos():
    return [thumbnail_of(path) for path in sorted(dataset("cc0").glob("*.jpg"))[:8]]


def page(seed):
    chance, image = random.Random(seed), Image.new("RGB", (620, 877), "white")
    for y in range(60, 820, 22):
        line = "".join(chance.choices("abcdefghiklmnop   ", k=72))
        ImageDraw.Draw(image).text((50, y), line, fill="black", font_size=14)
    return thumbnail_of(save(image))


@pytest.mark.parametrize("edit", EDITS)
def test_an_edit_is_recognised_from_either_side(photos, edit):
    for number, photo in enumerate(photos[:4]):
        edited = thumbnail_of(save(EDITS[edit](open_thumbnail(photo))))
        assert is_edit(photo, edited) if number % 2 else is_edit(edited, photo)


def test_other_photos_pages_and_plain_colours_are_not(photos):
    plain = [thumbnail_of(save(Image.new("RGB", (64, 48), name))) for name in ("red", "blue")]
    pictures = [*photos, page(1), page(2), *plain, thumbnail_of(save(Image.new("RGB", (1, 1))))]
    assert not any(is_edit(*pair) for pair in pairwise(pictures))
