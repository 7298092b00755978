import sqlite3
from datetime import datetime
from pathlib import Path

import pytest

from annotator.importers import apple_photos
from annotator.importers.entries import Unreadable
from annotator.metadata.moments import Moment
from tests.importers.photos_library import VERSIONS, PhotosLibrary
from tests.pictures import put

# 2020-08-12 22:43:32.214 UTC
CREATED = 618965012.214


@pytest.fixture(params=VERSIONS)
def made(request, tmp_path):
    return PhotosLibrary(tmp_path / "Photos Library.photoslibrary", request.param)


def read(made):
    contents = apple_photos.read(made.path, {})
    omitted = {one.subject: one.cause for one in contents.omissions}
    return {entry.where: entry for entry in contents.entries}, omitted, contents


def test_what_is_said_of_a_photo(made):
    caption = made.insert("ZASSETDESCRIPTION", ZLONGDESCRIPTION="At the mill")
    more = {"ZTITLE": "Mill", "ZASSETDESCRIPTION": caption, "ZTIMEZONEOFFSET": 19800}
    columns = {"ZDATECREATED": CREATED, "ZLATITUDE": 1.5, "ZLONGITUDE": -2.5, "ZFAVORITE": 1}
    pk, stem = made.add("IMG_1.JPG", b"x", more, ZWIDTH=400, ZHEIGHT=200, ZHIDDEN=1, **columns)
    for ending in ("_3.mov", "_4.cr2", "_5.aae"):
        put(Path(f"{stem}{ending}"), b"x")
    made.tag(pk, "travel")
    anna = made.insert("ZPERSON", ZFULLNAME="Anna Berg", ZDISPLAYNAME="Anna")
    made.see(pk, made.insert("ZPERSON", ZMERGETARGETPERSON=anna))
    made.see(pk, made.insert("ZPERSON", ZFULLNAME=""))
    made.add("IMG_2.JPG", b"x", ZLATITUDE=-180.0, ZLONGITUDE=-180.0, ZAVALANCHEPICKTYPE=24)

    one, two = read(made)[0].values()
    assert (one.name, one.path) == ("IMG_1.JPG", f"{stem.name[0]}/{stem.name}.jpeg")
    assert [path[-6:] for path in one.companions] == ["_3.mov", "_4.cr2"]
    said = {"title": "Mill", "caption": "At the mill", "favourite": True, "hidden": True}
    assert one.values == {**said, "picked": False}
    assert one.moment == Moment(datetime(2020, 8, 13, 4, 13, 32), 330, millisecond=214)
    assert (one.placement.position, two.placement.position) == ((1.5, -2.5), None)
    assert one.keywords == (("travel",), ("Anna Berg",))
    assert [face.box for face in one.faces] == [pytest.approx((0.15, 0.05, 0.35, 0.45))]
    assert (two.values["picked"], two.keywords, two.moment) == (True, (), None)


def test_a_cropped_photo_keeps_its_people_but_not_their_boxes(made):
    more = {"ZORIGINALWIDTH": 400, "ZORIGINALHEIGHT": 200, "ZORIGINALORIENTATION": 6}
    anna = made.insert("ZPERSON", ZFULLNAME="Anna")
    for name, height in (("toned", 400), ("cropped", 300)):
        made.see(
            made.add(name, b"x", more, ZWIDTH=200, ZHEIGHT=height, **{made.edited: 1})[0], anna
        )
    entries, omitted, _ = read(made)
    assert [(one.keywords, len(one.faces)) for one in entries.values()] == [
        ((("Anna",),), 1),
        ((("Anna",),), 0),
    ]
    assert set(omitted.values()) == {apple_photos.EDITED}


def test_a_zone_may_be_known_only_by_name(made):
    made.add("a", b"x", {"ZTIMEZONENAME": "Europe/Berlin"}, ZDATECREATED=CREATED)
    made.add("b", b"x", {"ZTIMEZONENAME": "../x"}, ZDATECREATED=1e300)
    assert [one.moment and one.moment.offset for one in read(made)[0].values()] == [120, None]


def test_albums_in_folders(made):
    def album(title, kind, parent=None, **more):
        return made.insert("ZGENERICALBUM", ZTITLE=title, ZKIND=kind, ZPARENTFOLDER=parent, **more)

    travel = album("Travel", 4000, album(None, 3999))
    rome = album("Rome", 2, travel, ZUUID="R", ZCUSTOMSORTKEY=0)
    others = [album("Old", 2, ZTRASHEDSTATE=1), album("Smart", 1507), album(None, 1506)]
    pk, _ = made.add("a", b"x")
    for one in (rome, *others):
        made.collect(one, pk, 2048)
    entries, omitted, contents = read(made)
    assert [(one.levels, one.is_arranged) for one in contents.albums] == [
        (("Travel", "Rome"), True)
    ]
    assert (entries["a"].albums, list(omitted)) == ({"R": 2048}, ["Smart"])


def test_originals_that_are_elsewhere(made):
    made.add("cloud", ZCLOUDASSETGUID="G")
    made.add("shared", ZSAVEDASSETTYPE=4)
    made.add("lost")
    made.add("a.jpg", ZDIRECTORY="/Users/x/Shoots/1", ZFILENAME="a.jpg")
    pk, _ = made.add("b.jpg", ZDIRECTORY="/Users/x/Shoots/2", ZFILENAME="b.jpg")
    bookmark = made.insert("ZFILESYSTEMBOOKMARK", ZPATHRELATIVETOVOLUME="Users/x/Shoots/2/b.nef")
    made.insert("ZINTERNALRESOURCE", ZASSET=pk, ZDATASTORESUBTYPE=17, ZFILESYSTEMBOOKMARK=bookmark)
    entries, omitted, _ = read(made)
    assert omitted == {"cloud": apple_photos.IN_ICLOUD, "shared": apple_photos.SHARED}
    assert list(entries) == ["lost", "a.jpg", "b.jpg"]
    b = entries["b.jpg"]
    assert (b.root.path, b.path, b.companions) == ("/Users/x/Shoots", "2/b.jpg", ("2/b.nef",))


def test_a_library_that_cannot_be_read_says_why(tmp_path, monkeypatch):
    library = tmp_path / "Old.photoslibrary"
    put(library / "database/photos.db", b"")
    with pytest.raises(Unreadable, match=r"before macOS 10\.15"):
        apple_photos.read(library, {})
    sqlite3.connect(library / "database/Photos.sqlite").close()
    with pytest.raises(Unreadable, match="lacks the tables"):
        apple_photos.read(library, {})

    def refuse(path):
        raise PermissionError(1, "Operation not permitted")

    monkeypatch.setattr(Path, "iterdir", refuse)
    with pytest.raises(Unreadable, match="Full Disk Access"):
        apple_photos.read(library, {})
