"""What other programs find in an export, and what they leave of it."""

import json
import subprocess

import pytest

from annotator.models import Job
from annotator.services.accounts import libraries
from annotator.services.export import exporting
from annotator.services.keywords import tagging
from tests.imaging.pictures import exiftool
from tests.metadata.packets import bag, takeout, xmp
from tests.services.ingest.shoebox import DATE, Shoebox, jpeg
from tests.working import drain

REGION = (
    "-RegionInfo={AppliedToDimensions={W=240,H=160,Unit=pixel},"
    "RegionList=[{Area={X=0.5,Y=0.5,W=0.1,H=0.1,Unit=normalized},Name=Anna,Type=Face}]}"
)


@pytest.fixture
def box(library, owner, tmp_path):
    return Shoebox(library, owner, tmp_path / "photos")


def tags(path):
    return json.loads(exiftool("-j", "-struct", "-n", path))[0]


def darktable(path, tmp_path):
    """Has darktable import the picture, save its sidecar and develop it. Returns the result."""
    home = tmp_path / "darktable"
    options = ["--configdir", home, "--cachedir", home, "--library", home / "library.db"]
    options += ["--conf", "write_sidecar_files=on import", "--disable-opencl"]
    command = ["darktable-cli", path, tmp_path / "developed.jpg", "--core", *options]
    subprocess.run(command, check=True, capture_output=True)
    assert b"darktable:xmp_version" in path.with_name(f"{path.name}.xmp").read_bytes()
    return tmp_path / "developed.jpg"


@pytest.mark.parametrize(
    "names", [("Artist", "EXIF:Copyright"), ("By-line", "CopyrightNotice"), ("Creator", "Rights")]
)
def test_darktable_keeps_the_creator_and_copyright(box, tmp_path, names):
    data = exiftool(f"-{names[0]}=Jo Lens", f"-{names[1]}=(c) Jo", data=jpeg(1))
    box.curate(box.add("a.jpg", data))
    box.export()
    developed = tags(darktable(box.folder / "a.jpg", tmp_path))
    assert (developed["Creator"], developed["Rights"]) == (["Jo Lens"], "(c) Jo")


@pytest.mark.parametrize("exported", [True, False])
def test_keywords_that_darktable_cuts_at_a_comma_stay_whole(box, tmp_path, exported):
    paths = ["Ghent, Belgium|Canal", "People|Smith", "People|Smith, Jane", "People|Smith, John"]
    photo = box.add("a.jpg", jpeg(1, DATE, xmp=xmp(bag("lr:hierarchicalSubject", *paths))))
    if exported:
        tagging.tag(box.library, box.owner, [photo.pk], ["typed, here"])
        box.export()
    before = box.record(photo)
    darktable(box.folder / "a.jpg", tmp_path)
    assert "Ghent" in tags(box.folder / "a.jpg.xmp")["HierarchicalSubject"]
    box.scan()
    assert box.keywords(photo) == before["keywords"]
    box.library = libraries.create("Fresh")
    box.scan()
    assert box.keywords(box.photo("a.jpg")) == before["keywords"]
    box.export()
    assert tags(box.folder / "a.jpg.xmp")["HierarchicalSubject"] == before["keywords"]


def test_a_new_sidecar_starts_from_the_picture_and_follows_it(box):
    inside = (REGION, "-Creator=Jo", "-IPTC:City=Ghent", "-XMP:Credit=Agency")
    photo = box.curate(box.add("a.jpg", exiftool(*inside, data=jpeg(1, DATE))))
    before, sidecar = box.record(photo), box.folder / "a.jpg.xmp"
    box.export()
    assert tags(sidecar)["RegionInfo"] == tags(box.folder / "a.jpg")["RegionInfo"]
    assert (box.record(photo), box.export().written) == (before, 0)
    box.exiftool("a.jpg.xmp", "-XMP:Credit=Own")
    box.exiftool("a.jpg", "-Creator=Kim", "-XMP:Credit=Other", "-RegionInfo=")
    box.export()
    found = tags(sidecar)
    assert (found["Creator"], found["City"], found["Credit"]) == (["Kim"], "Ghent", "Own")
    assert "RegionInfo" not in found


def test_a_sidecar_of_the_first_release_is_completed(box):
    box.put("a.jpg.xmp", xmp(bag("dc:subject", "boat"), attributes='tagkin:Version="1"'))
    box.add("a.jpg", exiftool("-Artist=Jo", data=jpeg(1)))
    box.export()
    assert tags(box.folder / "a.jpg.xmp")["Creator"] == ["Jo"]


@pytest.mark.parametrize("where", ["sidecar", "picture"])
def test_other_programs_own_fields_are_brought_in_line(box, where):
    categories = '<Categories><Category Assigned="0">Pets<Category Assigned="1">cat</Category>'
    packet = xmp(
        bag("dc:subject", "Places", "France", "Paris", "Pets", "cat"),
        bag("lr:hierarchicalSubject", "Places|France|Paris"),
        f"<acdsee:categories>{categories.replace('<', '&lt;')}</acdsee:categories>",
        attributes='digiKam:ColorLabel="1" acdsee:rating="1" xmp:Rating="1"',
    )
    if where == "sidecar":
        box.put("a.jpg.xmp", packet)
    photo = box.add("a.jpg", jpeg(1, xmp=packet if where == "picture" else b""))
    assert box.keywords(photo) == ["Pets|cat", "Places|France|Paris"]
    tagging.untag(box.library, box.owner, [photo.pk], box.library.keywords.get(name="cat").pk)
    box.type(photo, label="Green", rating=4)
    box.export()
    found = tags(box.folder / "a.jpg.xmp")
    assert (found["Subject"], found["ColorLabel"]) == (["Places", "France", "Paris"], 4)
    assert exiftool("-s3", "-XMP-acdsee:Rating", box.folder / "a.jpg.xmp").strip() == b"4"
    assert found["Categories"] == (
        '<Categories><Category Assigned="0">Places<Category Assigned="0">France'
        '<Category Assigned="1">Paris</Category></Category></Category></Categories>'
    )


@pytest.mark.parametrize("embed", [False, True])
def test_a_date_and_position_from_takeout_are_carried_over(box, tmp_path, embed):
    box.put("a.jpg.json", takeout(10**9, geoData={"latitude": -33.85678, "longitude": 151.21529}))
    names = ("taken", "offset", "latitude", "longitude")
    before = box.values(box.add("a.jpg", jpeg(1, DATE)), *names)
    box.export(to=str(tmp_path / "out"), embed=embed)
    copy = Shoebox(libraries.create("Fresh"), box.owner, tmp_path / "out" / "photos")
    if not embed:
        copy.put("a.jpg", jpeg(1, DATE))
    copy.scan()
    assert copy.values(copy.photo("a.jpg"), *names) == pytest.approx(before)


def test_an_export_with_a_failure_does_not_end_as_done(box):
    box.put("a.jpg.xmp", b"not XMP")
    box.curate(box.add("a.jpg", jpeg(1)))
    job = exporting.request(box.library, box.owner)
    drain(box.library)
    job.refresh_from_db()
    assert (job.state, job.result["failed"]) == (Job.State.FAILED, 1)
    assert "a.jpg.xmp: The sidecar is cut short or damaged." in job.message
