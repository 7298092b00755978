import pytest

from annotator.errors import Refused
from annotator.importers import digikam, lightroom
from annotator.importers.folders import Moves, parse_move
from tests.catalogues import TITLE, XMP, DigiKam, Lightroom

INTERNAL = "_Digikam_Internal_Tags_"


def read(reader, made):
    made.database.close()
    contents = reader.read(made.path, {})
    return contents, {(one.cause, one.subject) for one in contents.omissions}


def test_lightrooms_versions_and_oddities(tmp_path):
    made = Lightroom(tmp_path / "a.lrcat", "D:/Photos")
    old = made.photo("old.NEF", sidecars="JPG,xmp,WAV", rating=3, pick=-1)
    made.set(
        "Adobe_AdditionalMetadata", old, xmp=XMP.format(attributes="", title=TITLE.format("É"))
    )
    city, creator = made.add("AgInternedIptcCity", value="Ghent"), "Ann Lee"
    references = {"cityRef": city, "creatorRef": made.add("AgInternedIptcCreator", value=creator)}
    made.add("AgHarvestedIptcMetadata", image=old, **references)
    damaged = made.photo("damaged.jpg", rating="", caption="OLYMPUS DIGITAL CAMERA")
    made.set("Adobe_AdditionalMetadata", damaged, xmp=b"\0\0\0\1junk")
    made.collection("Five stars", kind="smart_collection")
    made.collection("Books|Wedding", [old], kind="book")
    made.run("DROP TABLE AgLibraryFace")

    contents, omitted = read(lightroom, made)
    old, damaged = contents.entries
    assert (old.companions, old.placement.name) == (("old.JPG",), "Ghent")
    assert [old.values[name] for name in ("title", "creator", "rating")] == ["É", creator, -1]
    assert ("title" in damaged.values, damaged.values["caption"]) == (False, "")
    assert [album.levels for album in contents.albums] == [("Books", "Wedding")]
    assert omitted == {
        (lightroom.STARS_OF_REJECT, "old.NEF"),
        (lightroom.XMP_DAMAGED, "damaged.jpg"),
        (lightroom.SMART_OMITTED, "Five stars"),
        (lightroom.SET_OMITTED, "Books"),
    }


def test_digikams_tags_labels_faces_and_trash(tmp_path):
    made = DigiKam(tmp_path / "digikam4.db", "/Old", "networkshareid:?mountpath=%2Fmnt%2Fnas")
    labels = [f"{INTERNAL}|Pick Label Accepted", f"{INTERNAL}|Color Label Magenta"]
    people = ["People|Ann", "People|Bob", "People|Unbekannt"]
    size = {"orientation": 6, "width": 400, "height": 200}
    a = made.photo(
        "Rome/a.jpg", [*labels, *people], creationDate="1999-01-02T03:04:05.000Z", **size
    )
    made.photo("b.jpg", [f"{INTERNAL}|Pick Label Rejected"])
    made.photo("gone.jpg", status=3)
    made.add("TagProperties", tagid=made.keyword(people[2]), property="unknownPerson")
    for person, kind in zip(people, ("tagRegion", "autodetectedPerson", "tagRegion"), strict=True):
        rectangle = '<rect height="100" x="20" width="80" y="40"/>'
        tag = made.keyword(person)
        made.add("ImageTagProperties", imageid=a, tagid=tag, property=kind, value=rectangle)
    for language, comment in (("de-DE", "Rom"), ("x-default", "Rome"), ("fr-FR", "Roma")):
        made.add("ImageComments", imageid=a, type=1, language=language, comment=comment)
    for name in ("Ann", "Bob"):
        made.add("ImageCopyright", imageid=a, property="creator", value=name)

    contents, omitted = read(digikam, made)
    a, b = contents.entries
    assert (a.root.path, a.path, b.path) == ("/mnt/nas/Old", "Rome/a.jpg", "b.jpg")
    stated = {name: value for name, value in a.values.items() if value}
    assert stated == {"picked": True, "label": "Purple", "caption": "Rome", "creator": "Ann; Bob"}
    assert (b.values["rating"], a.moment.offset, a.keywords) == (-1, None, (("People", "Ann"),))
    assert [face.box for face in a.faces] == [(0.1, 0.1, 0.5, 0.35)]
    assert {one.levels[-1] for one in contents.keywords} == {"People", "Ann", "Bob"}
    assert (digikam.IN_TRASH, "gone.jpg") in omitted


def test_the_deepest_move_counts_and_only_for_whole_names():
    moves = Moves({"D:\\Photos": "/a", "d:/photos/2019/": "/b/", "\\\\nas\\share": "/c"})
    paths = ("D:/Photos/x", "D:/Photos/2019/x", "//NAS/share/x", "D:/Photos2/x", "E:/Photos/x")
    assert [*map(moves.new_place, paths)] == ["/a/x", "/b/x", "/c/x", None, None]


def test_a_move_may_hold_equals_signs(tmp_path):
    (folder := tmp_path / "a=b").mkdir()
    assert parse_move(f"D:/x=y={folder}") == ("D:/x=y", str(folder))
    with pytest.raises(Refused, match="OLD=NEW"):
        parse_move("/mnt/photos")
