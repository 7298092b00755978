"""Names that other programs gave, and those that they get back."""

import io
import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageOps

from annotator.imaging.rectangles import as_displayed, as_stored
from annotator.imaging.turns import inverse
from annotator.metadata.record import Region
from annotator.metadata.regions import displayed_faces, read_regions, write_regions
from annotator.metadata.xmp import EMPTY, Packet
from annotator.services.accounts import libraries
from annotator.services.export import exporting
from annotator.services.keywords import tagging
from annotator.services.people import naming
from tests.family import Family
from tests.imaging.pictures import exiftool
from tests.pictures import picture, put
from tests.portraits import scene

ORIENTATION = 0x0112
BOX = (0.1, 0.2, 0.3, 0.6)


def mwg(*regions):
    listed = ",".join(
        f"{{Area={{X={x},Y={y},W={w},H={h},Unit=normalized}},Name={name},Type={kind}}}"
        for name, kind, x, y, w, h in regions
    )
    return f"-RegionInfo={{RegionList=[{listed}]}}"


WAYS = {
    "mwg": [mwg(("Zoë Hart", "Face", 0.2, 0.4, 0.2, 0.4), ("Rex", "Pet", 0.8, 0.8, 0.1, 0.1))],
    "microsoft": [
        "-RegionInfoMP={Regions=[{PersonDisplayName=Zoë Hart,Rectangle=0.1|, 0.2|, 0.2|, 0.4}]}"
    ],
    "iptc": [
        "-ImageRegion={PersonInImage=Zoë Hart,RegionBoundary="
        "{RbShape=rectangle,RbUnit=relative,RbX=0.1,RbY=0.2,RbW=0.2,RbH=0.4}}"
    ],
    "pixels": [
        "-ImageRegion={PersonInImage=Zoë Hart,RegionBoundary="
        "{RbShape=rectangle,RbUnit=pixel,RbX=20,RbY=20,RbW=40,RbH=40}}"
    ],
}
WAYS["digikam"] = WAYS["mwg"] + WAYS["microsoft"]


def stored_turned(data, orientation):
    """The same picture as a camera that was held another way would store it."""
    image = Image.open(io.BytesIO(data))
    image.getexif()[ORIENTATION] = inverse(orientation)
    exif, out = Image.Exif(), io.BytesIO()
    exif[ORIENTATION] = orientation
    ImageOps.exif_transpose(image).save(out, "JPEG", quality=95, exif=exif)
    return out.getvalue()


def regions_in(path):
    info = json.loads(exiftool("-j", "-struct", "-n", path))[0].get("RegionInfo", {})
    return info.get("RegionList", [])


@pytest.mark.parametrize("way", WAYS)
def test_a_region_is_a_named_face_even_without_the_models(library, tmp_path, way):
    put(tmp_path / "a.jpg", exiftool(*WAYS[way], data=picture(size=(200, 100))))
    family = Family(library, tmp_path)
    assert family.who("a") == [("Zoë Hart", True)] and family.found("zoe") == {"a"}
    assert family.faces("a")[0]["box"] == pytest.approx(BOX)


def test_names_without_a_place_are_keywords(library, tmp_path):
    put(tmp_path / "a.jpg", exiftool("-PersonInImage=Ada", data=picture(seed=1)))
    put(tmp_path / "b.jpg", picture(seed=2))
    record = {"title": "b.jpg", "photoTakenTime": {"timestamp": "1617451200"}}
    record["people"] = [{"name": "Ben"}, {"name": 3}, "Cy"]
    put(tmp_path / "b.jpg.json", json.dumps(record).encode())
    family = Family(library, tmp_path)
    assert sorted(library.keywords.values_list("name", flat=True)) == ["Ada", "Ben"]
    assert (family.found("Ada"), family.found("Ben"), family.faces("a")) == ({"a"}, {"b"}, [])


def test_a_region_takes_the_keyword_of_that_name_in_its_hierarchy(library, tmp_path):
    tags = (*WAYS["mwg"], "-HierarchicalSubject=People|Zoë Hart", "-Subject=Zoë Hart")
    put(tmp_path / "a.jpg", exiftool(*tags, data=picture()))
    assert Family(library, tmp_path).who("a") == [("People|Zoë Hart", True)]


def test_a_name_in_a_file_finds_the_person_elsewhere(people):
    left, top, right, bottom = people.faces("a0")[0]["box"]
    area = ((left + right) / 2, (top + bottom) / 2, right - left, bottom - top)
    exiftool(
        mwg(("Ada", "Face", *area)), "-o", people.folder / "a0.jpg.xmp", people.folder / "a0.jpg"
    )
    people.rescan()
    assert people.who("a0") == [("Ada", True)]
    assert people.found("Ada") == {"a0", "a1", "a2", "a3", "ab"}


def test_a_correction_outlasts_the_file_and_reaches_its_sidecar(library, owner, tmp_path):
    put(tmp_path / "a.jpg", exiftool(*WAYS["digikam"], data=picture()))
    family = Family(library, tmp_path)
    naming.name(library, owner, family.ids("a"), "Ada")
    exporting.write_xmp(library)
    family.rescan()
    assert family.who("a") == [("Ada", True)] and family.found("is:given Ada") == {"a"}
    assert [one["Name"] for one in regions_in(tmp_path / "a.jpg.xmp") if one["Type"] == "Face"] == [
        "Ada"
    ]
    assert Family(libraries.create("Second"), tmp_path).who("a") == [("Ada", True)]

    tagging.untag(library, owner, [family.photos["a.jpg"].pk], family.keyword("Ada"))
    exporting.write_xmp(library)
    third = Family(libraries.create("Third"), tmp_path)
    assert third.who("a") == [] and not third.library.keywords.exists()


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_name_goes_out_on_the_face_however_the_photo_is_turned(
    with_faces, library, owner, tmp_path, orientation
):
    upright = Image.new("RGB", (500, 400), "grey")
    upright.paste(Image.open(io.BytesIO(scene((0, 0)))))
    upright.save(out := io.BytesIO(), "JPEG", quality=95)
    put(tmp_path / "a.jpg", stored_turned(out.getvalue(), orientation))
    family = Family(library, tmp_path)
    naming.name(library, owner, family.ids("a"), "Ada")
    exporting.write_xmp(library)

    [region] = regions_in(tmp_path / "a.jpg.xmp")
    stored = np.asarray(Image.open(tmp_path / "a.jpg").convert("L"), float)
    rows, columns = np.nonzero(abs(stored - 128) > 20)
    centre = (np.median(columns) / stored.shape[1], np.median(rows) / stored.shape[0])
    assert (region["Area"]["X"], region["Area"]["Y"]) == pytest.approx(centre, abs=0.07)
    [face] = Family(libraries.create("Second"), tmp_path).faces("a")
    assert face["person"] == "Ada"
    assert face["box"] == pytest.approx(family.faces("a")[0]["box"], abs=1e-3)


spans = st.tuples(st.floats(0, 0.45), st.floats(0.55, 1))
names = st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1, max_size=20)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(spans, spans, st.integers(1, 8), names)
def test_what_is_written_is_read(across, down, orientation, name):
    box, packet = (across[0], down[0], across[1], down[1]), Packet(EMPTY)
    assert as_displayed(as_stored(box, orientation), orientation) == pytest.approx(box)
    write_regions(packet, [Region(f"<{name}>", as_stored(box, orientation))], (30, 20), [])
    [(read, found)] = displayed_faces(read_regions(packet), (30, 20), orientation)
    assert found == pytest.approx(box, abs=1e-4) and read.startswith("<")


def test_a_region_that_is_right_keeps_another_programs_fields(library, tmp_path):
    put(tmp_path / "a.jpg", picture())
    sidecar = tmp_path / "a.jpg.xmp"
    exiftool(WAYS["mwg"][0].replace("Type=Face", "Type=Face,Description=Left"), sidecar)
    before = regions_in(sidecar)
    Family(library, tmp_path)
    assert exporting.write_xmp(library).written == 1 and regions_in(sidecar) == before
