import io
import json
from itertools import product

import numpy as np
import pytest
from PIL import Image

from annotator.imaging.decoding import TURNS
from annotator.imaging.turns import MOVES, combined, inverse
from annotator.services import undo
from annotator.services.accounts import libraries, link_downloads
from annotator.services.people import naming
from annotator.services.photos import photo_edits, pictures
from tests.imaging.pictures import exiftool
from tests.metadata.packets import xmp
from tests.services.ingest.shoebox import Shoebox, jpeg
from tests.working import drain


@pytest.fixture
def box(library, owner, tmp_path):
    return Shoebox(library, owner, tmp_path / "photos")


def turned(image, turn):
    return image.transpose(TURNS[turn]) if turn in TURNS else image


def opened(data):
    return Image.open(io.BytesIO(data))


def looks_like(data, image):
    small = (np.asarray(one.convert("L").resize((16, 16)), float) for one in (opened(data), image))
    return abs(next(small) - next(small)).mean() < 3


def test_turns_combine_as_pixels_do():
    image = Image.fromarray(np.arange(6, dtype=np.uint8).reshape(2, 3))
    for first, then in product(MOVES, MOVES):
        assert turned(turned(image, first), then) == turned(image, combined(first, then))
        assert turned(turned(image, first), inverse(first)) == image


def test_a_turn_shows_everywhere_takes_the_faces_along_and_is_undone(box, owner):
    data = jpeg(1)
    photo = box.add("a.jpg", data)
    width, height = photo.width, photo.height
    naming.draw(box.library, owner, photo, (0.1, 0.2, 0.3, 0.6), "Ada")
    change = photo_edits.turn(box.library, owner, [photo.pk], "right")
    drain(box.library)
    photo.refresh_from_db()
    for made in (pictures.thumbnail_bytes, pictures.preview_bytes, link_downloads.bare_copy):
        assert looks_like(made(photo), turned(opened(data), 6))
    assert box.values(photo, "width", "height", "turn") == (height, width, 6)
    assert box.record(photo)["faces"][0]["box"] == pytest.approx([0.4, 0.1, 0.8, 0.3])
    assert (box.folder / "a.jpg").read_bytes() == data and photo.features.exists()

    undo.undo(box.library, owner, change.pk)
    assert box.values(photo, "width", "height", "turn") == (width, height, 1)
    assert box.record(photo)["faces"][0]["box"] == pytest.approx([0.1, 0.2, 0.3, 0.6])


def test_a_turn_goes_out_on_top_of_the_cameras_and_comes_back(box, owner, tmp_path):
    photo = box.add("a.jpg", exiftool("-Orientation#=6", data=jpeg(1)))
    naming.draw(box.library, owner, photo, (0.1, 0.2, 0.3, 0.6), "Ada")
    photo_edits.turn(box.library, owner, [photo.pk], "right")
    box.export()
    box.export(to=str(tmp_path / "copies"), embed=True)
    for path in (box.folder / "a.jpg.xmp", next((tmp_path / "copies").rglob("a.jpg"))):
        assert json.loads(exiftool("-j", "-n", path))[0]["Orientation"] == 3
    second = Shoebox(libraries.create("Second"), owner, box.folder)
    second.scan()
    names = ("width", "height", "turn")
    assert second.values(second.photo("a.jpg"), *names) == box.values(photo, *names)
    for one in (box, second):
        [face] = one.record(one.photo("a.jpg"))["faces"]
        assert face["box"] == pytest.approx([0.4, 0.1, 0.8, 0.3])

    photo_edits.turn(box.library, owner, [photo.pk], "left")
    box.export()
    second.scan()
    assert second.record(second.photo("a.jpg"))["turn"] == 1


def test_a_sidecar_turns_a_picture_unless_it_has_been_turned_for_good(box):
    photo = box.add("a.jpg", jpeg(1))
    size = f"<tiff:ImageWidth>{photo.width}</tiff:ImageWidth>"
    size += f"<tiff:ImageLength>{photo.height}</tiff:ImageLength>"
    box.put("a.jpg.xmp", xmp(f"<tiff:Orientation>8</tiff:Orientation>{size}"))
    box.scan()
    upright = (photo.height, photo.width)
    assert box.values(photo, "width", "height", "turn") == (*upright, 8)
    box.add("a.jpg", jpeg(turned(opened(jpeg(1)), 8)))
    assert box.values(photo, "width", "height", "turn") == (*upright, 1)


def test_a_picture_that_is_turned_here_and_then_elsewhere_is_turned_once(box, owner):
    photo = box.add("a.jpg", jpeg(1))
    photo_edits.turn(box.library, owner, [photo.pk], "right")
    box.exiftool("a.jpg", "-Orientation#=6")
    box.scan()
    assert box.values(photo, "width", "height", "turn") == (photo.height, photo.width, 1)
