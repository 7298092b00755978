"""After an export, what was typed here stands, and what is entered elsewhere still counts."""

import os

import pytest

from annotator.metadata.xmp import Packet
from annotator.services.accounts import libraries
from annotator.services.keywords import tagging
from tests.imaging.pictures import dng, exiftool, scene
from tests.pictures import xmp
from tests.services.ingest.shoebox import DATE, jpeg
from tests.working import import_folder

DARKTABLES = xmp(xmp_Rating=1, xmlns_darktable="http://darktable.sf.net/", darktable_xmp_version=5)
TYPED = {"title": "Typed", "caption": "Here", "rating": 5, "label": "Red"}


@pytest.fixture
def photo(box):
    inside = ("-Subject=kept", "-Subject=removed", "-Title=Inside", "-Rating=2")
    photo = box.add("a.jpg", exiftool(*inside, data=jpeg(1, DATE)))
    tagging.untag(box.library, box.owner, [photo.pk], box.library.keywords.get(name="removed").pk)
    box.type(box.curate(photo), **TYPED)
    assert not box.export().problems
    box.scan()
    return photo


@pytest.mark.parametrize(
    "content", [None, b"", b"<x:xmpmeta", xmp(xmp_Rating=2), xmp(xmp_Rating=0), DARKTABLES]
)
def test_typed_values_outlive_their_sidecar(box, photo, content):
    if content is None:
        (box.folder / "a.jpg.xmp").unlink()
    else:
        box.put("a.jpg.xmp", content)
    box.scan()
    assert box.values(photo, *TYPED, "keywords") == (*TYPED.values(), ["kept", "mine"])


def test_so_do_those_that_the_first_release_had_handed_over_to_it(box, photo):
    file = photo.files.get()
    file.metadata = {
        name: it for name, it in file.metadata.items() if name not in ("exports", "edits")
    }
    file.save()
    box.library.photos.update(edited=[])
    (box.folder / "a.jpg.xmp").unlink()
    box.scan()
    assert box.values(photo, *TYPED) == tuple(TYPED.values())


def test_an_older_export_that_is_put_back_changes_nothing(box, photo):
    older = (box.folder / "a.jpg.xmp").read_bytes()
    box.type(photo, title="Newer")
    box.export()
    box.add("a.jpg", (box.folder / "a.jpg").read_bytes())
    box.put("a.jpg.xmp", older)
    box.scan()
    assert box.record(photo)["title"] == "Newer"


@pytest.mark.parametrize("name", ["a.jpg", "a.jpg.xmp"])
@pytest.mark.parametrize("next_step", ["scan", "export"])
def test_what_another_program_enters_after_an_export_counts(box, photo, name, next_step):
    box.exiftool(name, "-Subject+=added", "-Rating=3", "-DateTimeOriginal=2001:02:03 04:05:06")
    for step in (next_step, "export", "scan"):
        getattr(box, step)()
        assert box.values(photo, "keywords", "rating", "title", "taken") == (
            ["added", "kept", "mine"],
            3,
            "Typed",
            "2001-02-03T04:05:06",
        )


def test_a_new_library_reads_both_sides_too(box, photo):
    box.exiftool("a.jpg", "-Subject+=added", "-Subject-=kept")
    fresh = import_folder(libraries.create("Fresh"), box.folder)["a.jpg"]
    assert {said.keyword.name for said in fresh.statements.all()} == {"added", "mine"}


def test_a_rating_can_be_changed_elsewhere_and_back(box, photo):
    for stars in (2, 5):
        box.exiftool("a.jpg.xmp", f"-Rating={stars}")
        box.scan()
        assert box.record(photo)["rating"] == stars


def test_no_stars_written_into_the_picture_do_not_count(box, photo):
    box.exiftool("a.jpg", "-Rating=0")
    box.scan()
    assert box.record(photo)["rating"] == 5


def test_a_label_changed_in_darktable_counts(box, photo):
    sidecar = box.folder / "a.jpg.xmp"
    packet = Packet(sidecar.read_bytes())
    packet.set_items("darktable:colorlabels", ["3"], "Seq")
    sidecar.write_bytes(packet.to_bytes())
    for _ in range(2):
        box.export()
        assert box.record(photo)["label"] == "Blue"


def test_two_programs_each_add_to_their_own_sidecar(box):
    photo = box.curate(box.add("a.nef", dng(scene())))
    box.export()
    box.exiftool("a.xmp", "-Subject+=lightroom")
    box.exiftool("a.nef.xmp", "-Subject+=digikam")
    box.scan()
    assert box.keywords(photo) == ["digikam", "lightroom", "mine"]


@pytest.mark.parametrize(("is_newer", "found"), [(False, ["ours"]), (True, ["inside", "ours"])])
def test_a_sidecar_of_the_first_release_hides_only_an_older_picture(box, is_newer, found):
    version = {"xmlns_tagkin": "urn:tagkin:xmp:1.0/", "tagkin_Version": 1}
    picture = box.put("a.jpg", jpeg(1, xmp=xmp(["inside"])))
    sidecar = box.put("a.jpg.xmp", xmp(["ours"], **version))
    os.utime(sidecar if is_newer else picture, (10**9, 10**9))
    box.scan()
    assert box.keywords(box.photo("a.jpg")) == found
