import json

import pytest

from annotator.errors import Refused
from annotator.queries.search.search import search
from annotator.services.accounts import libraries
from annotator.services.ingest.rereading import reread
from annotator.services.photos import duplicates, placing
from annotator.services.undo import undo
from tests.imaging.pictures import exiftool
from tests.services.ingest.shoebox import DATE, Shoebox, jpeg

PLACE = ("latitude", "longitude", "place")
KYOTO = (35.0116, 135.768, "Kyoto, Kyoto, Japan")
IN_KYOTO = ("-GPSLatitude=35.0116", "-GPSLatitudeRef=N")
IN_KYOTO += ("-GPSLongitude=135.768", "-GPSLongitudeRef=E")
AROUND_GHENT = "area:51,3.6,51.1,3.8"


@pytest.fixture
def box(library, owner, tmp_path):
    return Shoebox(library, owner, tmp_path / "photos")


def add(box, *tags, name="a.jpg"):
    box.put(name, jpeg(1, DATE))
    if tags:
        box.exiftool(name, *tags)
    box.scan()
    return box.photo(name)


def place(box, photo, *given):
    return placing.set_place(box.library, box.owner, [photo.pk], *given)


def count(box, query):
    box.library.refresh_from_db()
    return search(box.library, query).count


@pytest.mark.parametrize(
    "tags",
    [
        ("-IPTC:City=Ghent", "-IPTC:Country-PrimaryLocationName=Belgium"),
        ("-XMP-photoshop:City=Ghent", "-XMP-photoshop:Country=Belgium", "-IPTC:Sub-location=Old"),
        ("-LocationShown={City=Ghent,CountryName=Belgium}",),
    ],
)
def test_a_typed_place_counts_without_gps(box, tags):
    photo = add(box, *tags)
    assert box.values(photo, *PLACE) == (None, None, "Ghent, Belgium")
    assert [count(box, q) for q in ("place:Ghent", AROUND_GHENT, "is:unplaced")] == [1, 1, 0]
    box.curate(photo)
    box.export()
    assert b"GPS" not in (box.folder / "a.jpg.xmp").read_bytes()
    assert box.values(photo, *PLACE) == (None, None, "Ghent, Belgium")


def test_a_photo_that_was_read_without_its_typed_place_gains_it(box):
    photo = add(box, "-IPTC:City=Ghent")
    file = photo.files.get()
    photo.files.update(metadata=file.metadata | {"place": ""})
    box.library.photos.update(place="")
    reread(box.library, [photo.pending.model(photo=photo)])
    assert box.values(photo, "place") == ("Ghent",)


def test_a_position_counts_before_a_typed_place(box):
    assert box.values(add(box, *IN_KYOTO, "-IPTC:City=Ghent"), *PLACE) == pytest.approx(KYOTO)


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (("ghent",), (51.05, 3.71667, "Ghent, Flanders, Belgium")),
        (("Barn,Ghent, Belgium",), (51.05, 3.71667, "Barn, Ghent, Belgium")),
        (("", (51.06, 3.72)), (51.06, 3.72, "Gent, Flanders, Belgium")),
        (("33.9° S 18.4° E",), (-33.9, 18.4, "Cape Town, Western Cape, South Africa")),
        (("At sea", (-40, -20)), (-40, -20, "At sea")),
        (("Inn, Kyoto, Japan",), (*KYOTO[:2], "Inn, Kyoto, Japan")),
        (("Home",), (*KYOTO[:2], "Home")),
    ],
)
def test_a_place_is_set_and_undone(box, given, expected):
    photo = add(box, *IN_KYOTO)
    change = place(box, photo, *given)
    assert box.values(photo, *PLACE) == pytest.approx(expected)
    assert place(box, photo, *given).pk is None
    undo(box.library, box.owner, change.pk)
    assert box.values(photo, *PLACE) == pytest.approx(KYOTO)


@pytest.mark.parametrize("given", [("",), ("x" * 301,), ("", (91, 0)), ("0, 0",), ("3 E, 51 N",)])
def test_what_is_no_place_is_refused(library, owner, given):
    with pytest.raises(Refused):
        placing.set_place(library, owner, [], *given)


def test_a_rescan_leaves_what_a_person_set(box):
    photo = add(box)
    place(box, photo, "Barn, Ghent")
    box.exiftool("a.jpg", *IN_KYOTO, "-XMP:Rating=3")
    box.scan()
    assert box.values(photo, "rating", "latitude", "place") == (3, 51.05, "Barn, Ghent")
    box.export()
    (box.folder / "a.jpg.xmp").unlink()
    box.scan()
    assert count(box, AROUND_GHENT) == 1


def test_a_place_from_a_duplicate_yields_to_the_file_until_a_person_sets_one(box):
    kept, other = add(box), add(box, *IN_KYOTO, "-AllDates+=1", name="b.jpg")
    box.library.photos.update(copy_group=0)
    duplicates.keep_one(box.library, box.owner, kept.pk, [kept.pk, other.pk])
    assert box.values(kept, "place") == KYOTO[2:]
    box.exiftool("a.jpg", *IN_KYOTO, "-GPSLatitude=34.69", "-GPSLongitude=135.5")
    box.scan()
    assert box.values(kept, "latitude") == pytest.approx((34.69,))
    place(box, kept, "Ghent")
    box.exiftool("a.jpg", *IN_KYOTO)
    box.scan()
    assert count(box, AROUND_GHENT) == 1


@pytest.mark.parametrize("embed", [False, True])
@pytest.mark.parametrize("given", [("Barn, Ghent, Belgium", (51.06, 3.72)), ("Home",), None])
def test_an_export_carries_the_place_to_another_library(box, tmp_path, embed, given):
    photo = add(box, *IN_KYOTO, "-IPTC:City=Kioto", "-IPTC:Province-State=Kansai")
    if given:
        place(box, photo, *given)
    else:
        placing.remove_place(box.library, box.owner, [photo.pk])
    box.export(to=str(tmp_path / "out"), embed=embed)
    copy = Shoebox(libraries.create("Fresh"), box.owner, tmp_path / "out" / "photos")
    if not embed:
        copy.put("a.jpg", (box.folder / "a.jpg").read_bytes())
    copy.scan()
    assert copy.values(copy.photo("a.jpg"), *PLACE) == box.values(photo, *PLACE)
    (tags,) = json.loads(exiftool("-j", "-n", copy.folder / ("a.jpg" if embed else "a.jpg.xmp")))
    assert not {"Kioto", "Kansai"} & set(map(str, tags.values()))
    if given and len(given) == 2:
        names = ("Location", "City", "Country", "GPSLatitude")
        assert [tags[name] for name in names] == ["Barn", "Ghent", "Belgium", pytest.approx(51.06)]


def test_a_photo_follows_an_exported_place_that_another_program_moves(box):
    photo = add(box)
    place(box, photo, "Ghent")
    box.export()
    box.exiftool("a.jpg.xmp", "-XMP:Rating=2")
    box.scan()
    assert box.values(photo, "rating", "place") == (2, "Ghent, Flanders, Belgium")
    box.exiftool("a.jpg.xmp", "-XMP:GPSLatitude=35.0116", "-XMP:GPSLongitude=135.768")
    box.scan()
    assert box.values(photo, *PLACE) == pytest.approx(KYOTO)
