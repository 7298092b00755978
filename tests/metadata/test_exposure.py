import pytest
from PIL import Image
from PIL.TiffImagePlugin import IFDRational as Ratio

from annotator.metadata.merging import merge
from annotator.metadata.reading import read_layers
from annotator.queries.photos import details_of
from tests.pictures import picture, put, xmp
from tests.working import import_folder

F_NUMBER, TIME, ISO, FOCAL, APEX_APERTURE, APEX_TIME = 33437, 33434, 34855, 37386, 37378, 37377
RECOMMENDED_INDEX = 34866
USUAL = {F_NUMBER: Ratio(28, 10), TIME: Ratio(1, 250), ISO: 100, FOCAL: Ratio(50)}
NAMES = ("aperture", "shutter", "iso", "focal_length")


def shot(tags):
    exif = Image.Exif()
    exif.get_ifd(0x8769).update(tags)
    return picture(exif=exif)


def read(tags, *sidecars):
    metadata = merge(read_layers(shot(tags), [("a.xmp", one) for one in sidecars]))
    return tuple(getattr(metadata, name) for name in NAMES)


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        (USUAL, (2.8, 0.004, 100, 50)),
        ({APEX_APERTURE: Ratio(4), APEX_TIME: Ratio(6)}, (4, 1 / 64, None, None)),
        ({ISO: 65535, RECOMMENDED_INDEX: 102400}, (None, None, 102400, None)),
        # A manual lens, and a phone that knows nothing.
        ({**USUAL, F_NUMBER: Ratio(0), FOCAL: Ratio(0, 0)}, (None, 0.004, 100, None)),
        ({APEX_APERTURE: Ratio(2**31), APEX_TIME: Ratio(0), ISO: 65535}, (None,) * 4),
    ],
)
def test_exposure_is_read_as_cameras_write_it(tags, expected):
    assert read(tags) == expected


def test_a_sidecar_overrules_only_what_it_says():
    assert read(USUAL, xmp(exif_FNumber="14/10", exif_FocalLength="nan")) == (1.4, 0.004, 100, 50)


def test_the_viewer_and_the_export_give_it(client, library, owner, tmp_path):
    put(tmp_path / "a.jpg", shot(USUAL))
    photo = import_folder(library, tmp_path)["a.jpg"]
    record = details_of(library, [photo])[0].record()
    assert [record[name] for name in NAMES] == [2.8, 0.004, 100, 50]
    client.force_login(owner)
    page = client.get(f"/l/{library.pk}/photos/{photo.pk}/").text
    assert "f/2.8 · 1/250 s · ISO 100 · 50 mm" in " ".join(page.split())


def test_a_file_that_was_read_without_it_is_still_known_when_it_moves(library, tmp_path):
    path = put(tmp_path / "a.jpg", shot(USUAL))
    file = import_folder(library, tmp_path)["a.jpg"].files.get()
    file.metadata = {name: it for name, it in file.metadata.items() if name not in NAMES}
    file.save()
    path.rename(tmp_path / "b.jpg")
    photo = import_folder(library, tmp_path)["b.jpg"]
    assert (photo.pk, photo.iso, photo.files.count()) == (file.photo_id, 100, 1)
