import pytest

from annotator.imaging.decoding import decode
from annotator.imaging.errors import Unreadable
from annotator.imaging.formats import sniff
from tests.imaging.pictures import as_stored, dng, is_upright, quarters, save, scene

SENSOR = (300, 200)
# LibRaw brightens what it develops.
DEVELOPED = 70


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_large_enough_preview_stands_in_and_is_turned(orientation):
    sensor, preview = scene(size=SENSOR), quarters((150, 100))
    data = dng(as_stored(sensor, orientation), as_stored(preview, orientation), orientation)
    picture = decode(data, 100)
    assert (picture.width, picture.height, picture.format) == (*SENSOR, "raw")
    assert picture.is_raw
    assert is_upright(picture.image)


def test_a_preview_stored_upright_is_not_turned_again():
    picture = decode(dng(scene(size=SENSOR), quarters((100, 150)), orientation=6), 100)
    assert (picture.width, picture.height) == (200, 300)
    assert is_upright(picture.image)


def test_a_crop_made_in_the_camera_is_not_stretched():
    picture = decode(dng(scene(size=SENSOR), quarters((160, 160))), 100)
    assert (picture.width, picture.height, picture.image.size) == (200, 200, (100, 100))


@pytest.mark.parametrize("preview", [None, scene(size=(32, 48))], ids=["none", "small"])
@pytest.mark.parametrize("edge", [100, None])
def test_without_a_large_preview_the_sensor_data_is_developed(preview, edge):
    picture = decode(dng(as_stored(quarters(SENSOR), 6), preview, orientation=6), edge)
    assert (picture.width, picture.height) == SENSOR
    assert picture.image.height == (edge or 200)
    assert is_upright(picture.image, DEVELOPED)


def test_a_tiff_that_names_a_camera_is_not_raw():
    for tags in ({271: "NIKON", 272: "D70"}, {271: "NIKON", 330: 0}):
        picture = decode(save(quarters(), "TIFF", tiffinfo=tags), 320)
        assert picture.format == "tiff"
        assert is_upright(picture.image)


@pytest.mark.parametrize(
    "head",
    [b"II*\0\x10\0\0\0CR\x02\0", b"\0\0\0\x18ftypcrx ", b"FUJIFILMCCD-RAW ", b"IIRO", b"IIU\0"],
)
def test_a_broken_raw_says_so(head):
    assert sniff(head) == "raw"
    with pytest.raises(Unreadable, match="RAW file is damaged"):
        decode(head + bytes(500), 320)
