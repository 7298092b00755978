import json
import random
from io import BytesIO

import exiv2
import pytest
from lxml import etree
from PIL import Image

from annotator.imaging.errors import Unreadable, Unsupported
from annotator.metadata.exported import Exported
from annotator.metadata.inspection import inspect
from annotator.metadata.merging import merge
from annotator.metadata.writing import embed, merge_sidecar
from annotator.metadata.xmp import Packet
from tests.datasets import dataset
from tests.imaging.pictures import dng, exif, exiftool, quarters, save, scene
from tests.metadata.packets import alt, bag, photo, read_metadata, xmp

PATHS = [
    "Animals|Birds|Owl",
    "Style|black/white",
    "日本|東京",
    "Fruit|Orange",
    "Places|Orange",
    "Orange",
    "Animals",
    "R&D <1>",
]
EXPORTED = Exported(
    keywords=tuple(tuple(path.split("|")) for path in PATHS),
    predicted=(("Owl",), ("Weather", "fog"), ("animals",)),
    title="Tītle",
    caption='Line "one"\n& <two>',
    label="Red",
    rating=-1,
)
OWNED = {
    "Subject",
    "PersonInImage",
    "RegionInfo",
    "RegionInfoMP",
    "HierarchicalSubject",
    "TagsList",
    "LastKeywordXMP",
    "CatalogSets",
    "Title",
    "Description",
    "Label",
    "Rating",
    "Pick",
    "Good",
    "PickLabel",
    "Predicted",
    "Version",
    "Written",
    "ImageDescription",
    "UserComment",
    "Caption",
    "Notes",
    "Categories",
    "ColorLabel",
    "Colorlabels",
    "RatingPercent",
    "Keywords",
}


def beside(sidecar, picture=None):
    return read_metadata(picture or photo(), [("a.xmp", sidecar)])


def assert_holds_the_export(found):
    for field in ("keywords", "title", "caption", "label", "rating"):
        assert getattr(found, field) == getattr(EXPORTED, field)


def assert_exiftool_reads_the_export(data):
    (tags,) = json.loads(exiftool("-json", "-XMP:all", "-warning", data=data))
    assert tags["HierarchicalSubject"] == [*PATHS, "Owl", "Weather|fog"]
    assert tags["Subject"] == ["Owl", "black/white", "東京", "Orange", "Animals", "R&D <1>", "fog"]
    assert tags["Predicted"] == ["Owl", "Weather|fog"]
    wanted = {"Title": "Tītle", "Description": EXPORTED.caption, "Label": "Red", "Rating": -1}
    assert wanted.items() <= tags.items()
    assert "Warning" not in tags


def test_a_round_trip_keeps_everything_but_predictions():
    sidecar = merge_sidecar(None, EXPORTED)
    assert_exiftool_reads_the_export(sidecar)
    assert_holds_the_export(beside(sidecar))
    assert merge_sidecar(sidecar, EXPORTED) == sidecar
    # Another program saves the sidecar again, with a keyword of its own.
    found = beside(exiftool("-Subject+=new", data=sidecar))
    assert found.keywords == (*EXPORTED.keywords, ("new",))


def test_adobes_toolkit_reads_it():
    """It is inside exiv2, which digiKam and darktable use."""
    existing = xmp(alt("dc:title", "Old"), attributes='xmp:Rating="2"')
    for sidecar in (merge_sidecar(None, EXPORTED), merge_sidecar(existing, EXPORTED)):
        image = exiv2.ImageFactory.open(sidecar)
        image.readMetadata()
        assert list(image.xmpData()["Xmp.lr.hierarchicalSubject"].value())[: len(PATHS)] == PATHS
        assert image.xmpData()["Xmp.xmp.Rating"].toString() == "-1"


def test_any_keywords_survive_any_number_of_exports():
    chance = random.Random(3)
    words = ["a", "b", "a/b", "c, d", "猫", "jpg", "2019", "x;y"]
    sidecar = xmp(
        bag("dc:subject", "darktable", "format", "jpg"),
        bag("lr:hierarchicalSubject", "darktable|format|jpg"),
        bag("digiKam:TagsList", "old/one"),
    )
    for _ in range(100):
        given, predicted = (
            {
                tuple(chance.choices(words, k=chance.randint(1, 3)))
                for _ in range(chance.randrange(5))
            }
            for _ in range(2)
        )
        sidecar = merge_sidecar(sidecar, Exported(sorted(given), sorted(predicted)))
        assert set(read_metadata(b"", [("a.xmp", sidecar)]).keywords) == given
    assert Packet(sidecar).items("lr:hierarchicalSubject")[0] == "darktable|format|jpg"
    assert Packet(sidecar).items("dc:subject")[:3] == ["darktable", "format", "jpg"]


def test_no_keywords_left_overrides_the_embedded_ones():
    picture = photo([(2, 25, b"old")], xmp=xmp(bag("dc:subject", "old")))
    sidecar = merge_sidecar(None, Exported())
    assert beside(sidecar, picture).keywords == ()
    assert beside(exiftool("-XMP:Rating=1", data=sidecar), picture).keywords == ()


def test_an_embedded_prediction_stays_one_until_tagkin_says_otherwise():
    picture = embed(photo(), Exported(predicted=[("fog",)]))
    assert beside(xmp(bag("dc:subject", "fog", "sea")), picture).keywords == (("sea",),)
    assert beside(merge_sidecar(None, Exported([("fog",)])), picture).keywords == (("fog",),)


def test_an_empty_field_invents_nothing_and_erases_nothing():
    empty = Exported(title="", caption=None, label="", rating=None)
    fresh = merge_sidecar(None, empty)
    assert not any(name in fresh for name in (b"title", b"description", b"Label", b"Rating"))
    theirs = beside(merge_sidecar(xmp(alt("dc:title", "Old"), attributes='xmp:Rating="2"'), empty))
    assert (theirs.title, theirs.rating) == ("Old", 2)


def test_a_value_that_the_library_no_longer_has_is_taken_back():
    assert beside(merge_sidecar(merge_sidecar(None, EXPORTED), Exported())).title == ""


def test_a_field_that_a_person_cleared_stays_cleared():
    cleared = Exported(cleared={"title", "caption", "label", "rating"})
    picture = embed(photo(), EXPORTED)
    for found in (
        beside(merge_sidecar(None, cleared), picture),
        read_metadata(embed(picture, cleared), []),
    ):
        assert (found.title, found.caption, found.label, found.rating) == ("", "", "", 0)


def test_text_that_xml_cannot_hold_is_dropped():
    found = beside(merge_sidecar(None, Exported([("a\0b",)], caption="c\x0b\udc80d")))
    assert (found.keywords, found.caption) == ((("ab",),), "cd")


def test_other_fields_stay_exactly_as_they_were():
    others = [
        "<!-- a comment -->",
        "<exif:DateTimeOriginal>2021-03-28T02:30:00.50+01:00</exif:DateTimeOriginal>",
        '<z:edit xmlns:z="urn:z"><rdf:Description xmp:Rating="1" z:v=" +0.50 "/></z:edit>',
        '<rdf:li xml:lang="de">Alt</rdf:li>',
    ]
    title = alt("dc:title", "Old").replace("</rdf:Alt>", others[-1] + "</rdf:Alt>")
    existing = xmp(*others[:-1], title, attributes='xmp:Rating="2" tiff:Orientation="6"')
    merged = merge_sidecar(existing, EXPORTED)
    for text in [*others, 'xmp:Rating="-1" tiff:Orientation="6"']:
        assert text.encode() in merged
    assert b"Old" not in merged
    assert_holds_the_export(beside(merged))


def test_real_sidecars_keep_every_field_that_is_not_ours(tmp_path):
    originals = sorted(dataset("formats").rglob("*.xmp"))
    copies = [tmp_path / f"{number}.xmp" for number in range(len(originals))]
    for original, copy in zip(originals, copies, strict=True):
        copy.write_bytes(merge_sidecar(original.read_bytes(), EXPORTED))
        assert_holds_the_export(beside(copy.read_bytes()))
        exiv2.ImageFactory.open(copy.read_bytes()).readMetadata()
    records = json.loads(exiftool("-json", "-n", "-struct", "-G1", "-XMP:all", *originals, *copies))
    others = [
        {key: it for key, it in tags.items() if ":" in key and key.split(":")[1] not in OWNED}
        for tags in records
    ]
    assert len(originals) > 20
    for original, before, after in zip(originals, others, others[len(originals) :], strict=False):
        # ExifTool does not recognise some UTF-16 sidecars until they are rewritten as UTF-8.
        assert before == after or (not before and original.read_bytes()[:2] == b"\xff\xfe")


@pytest.mark.parametrize("existing", [b"notes", b"<html/>", xmp()[:-9], b"<!DOCTYPE x>" + xmp()])
def test_a_sidecar_that_is_not_xmp_is_refused(existing):
    with pytest.raises(Unreadable):
        merge_sidecar(existing, EXPORTED)


def test_an_empty_sidecar_is_started_afresh():
    assert etree.fromstring(merge_sidecar(b"\n", EXPORTED)).tag == "{adobe:ns:meta/}xmpmeta"


@pytest.mark.parametrize("format", ["JPEG", "TIFF", "PNG", "WEBP", "DNG"])
def test_an_embedded_copy_is_the_same_picture(format):
    if format == "DNG":
        data = dng(scene(), quarters((240, 160)), orientation=6)
    else:
        data = save(scene(), format, exif=exif({274: 6, 271: "Maker", 272: "Model"}))
    copy = embed(embed(data, Exported([("old",)])), EXPORTED)
    assert_exiftool_reads_the_export(copy)
    before, after = inspect(data), inspect(copy)
    assert_holds_the_export(merge(after.layers))
    assert (after.fingerprint, merge(after.layers).camera) == (before.fingerprint, "Maker Model")


def test_embedding_removes_what_older_fields_would_bring_back():
    tags = exif({0x9C9E: "gone\0".encode("utf-16-le")})
    data = photo([(2, 25, b"old"), (2, 25, b"older"), (2, 116, b"(c) Jo")], exif=tags)
    copy = embed(data, Exported([("new",)]))
    assert read_metadata(copy, []).keywords == (("new",),)
    assert b"(c) Jo" in copy


def test_embedding_keeps_further_frames_and_a_motion_photos_video():
    data = save(scene(), "MPO", save_all=True, append_images=[quarters()]) + b"video"
    copy = embed(data, EXPORTED)
    assert copy.endswith(b"video")
    with Image.open(BytesIO(copy)) as image:
        image.seek(1)
        assert image.size == quarters().size


def test_a_tiff_is_refused_rather_than_lose_pages():
    with pytest.raises(Unsupported, match="several pages"):
        embed(save(scene(), "TIFF", save_all=True, append_images=[quarters()] * 6), EXPORTED)


@pytest.mark.parametrize("format", ["GIF", "HEIF", "BMP"])
def test_other_formats_cannot_be_embedded_in(format):
    with pytest.raises(Unsupported, match="only in JPEG"):
        embed(save(quarters(), format), EXPORTED)


def test_more_than_a_jpeg_can_hold_is_refused():
    with pytest.raises(Unreadable, match="could not be embedded"):
        embed(photo(), Exported(caption="long " * 20_000))


def test_embedding_does_not_turn_a_cameras_boilerplate_into_a_caption():
    original = (dataset("formats") / "immich/albums/nature/el_torcal_rocks.jpg").read_bytes()
    copy = embed(original, Exported(keywords=(("rocks",),)))
    assert read_metadata(copy, []).caption == read_metadata(original, []).caption == ""
