import json

import pytest
from PIL import PngImagePlugin

from annotator.errors import Refused
from annotator.queries.search.results import Order
from annotator.queries.search.search import search
from annotator.services import undo
from annotator.services.accounts import libraries
from annotator.services.photos import redating
from tests.imaging import pictures
from tests.imaging.pictures import exiftool
from tests.services.ingest.shoebox import DATE, Shoebox, jpeg


@pytest.fixture
def box(library, owner, tmp_path):
    return Shoebox(library, owner, tmp_path / "photos")


def found(box, query):
    box.library.refresh_from_db()
    hits = search(box.library, query, order=Order.OLDEST).page().hits
    return [hit.photo.name.partition(".")[0] for hit in hits]


def test_every_source_of_a_date_and_a_typed_one_before_the_scanner(box):
    scanner, text = "2020:02:03 09:00:00", PngImagePlugin.PngInfo()
    text.add_text("Creation Time", "Sat, 17 Mar 2018 10:00:00 +0100")
    gps = ["-GPSDateStamp=2018:07:01", "-GPSTimeStamp=23:00:00", "-GPSLatitude=35"]
    gps += ["-GPSLatitudeRef=N", "-GPSLongitude=135.7", "-GPSLongitudeRef=E"]
    tagged = {
        "typed.jpg": ([f"-AllDates={scanner}", "-XMP:DateCreated=1974:08"], "1974-08"),
        "1931-05-04 scan.jpg": ([f"-EXIF:CreateDate={scanner}"], "1931-05-04"),
        "20010101 camera.jpg": ([f"-DateTimeOriginal={scanner}"], "2020-02-03T09:00:00"),
        "circa.jpg": (["-CircaDateCreated=ca 1950"], "1950"),
        "gps.jpg": (gps, "2018-07-02T08:00:00"),
        "saved.jpg": ([f"-ModifyDate={scanner}"], None),
    }
    for seed, (name, (tags, _)) in enumerate(tagged.items()):
        box.put(name, exiftool(*tags, data=jpeg(seed)))
    png = box.add("a.png", pictures.save(pictures.scene(9), "PNG", pnginfo=text))
    assert box.values(png, "taken", "offset") == ("2018-03-17T10:00:00", "+01:00")
    for name, (_, taken) in tagged.items():
        assert box.record(box.photo(name))["taken"] == taken, name
    assert box.values(box.photo("saved.jpg"), "dated_by", "precision") == ("saved", None)
    assert found(box, "is:undated") == ["saved"]


def test_takeout_is_local_where_it_gives_a_place(box):
    record = {"photoTakenTime": {"timestamp": "1625140800"}}
    record["geoData"] = {"latitude": -33.87, "longitude": 151.2}
    box.put("a.jpg.json", json.dumps(record).encode())
    assert box.values(box.add("a.jpg", jpeg(1)), "taken", "offset") == (
        "2021-07-01T22:00:00",
        "+10:00",
    )


def test_a_date_from_a_name_outlasts_the_name(box):
    photo = box.add("IMG-20190602-WA0012.jpg", jpeg(1))
    (box.folder / photo.name).rename(box.folder / "beach.jpg")
    box.scan()
    assert box.values(photo, "taken", "dated_by") == ("2019-06-02", "name")
    assert len(box.record(photo)["files"]) == 1 and box.library.files.count() == 1


def test_a_burst_is_in_the_order_of_its_fractions(box):
    for seed, (name, fraction) in enumerate({"a": "85", "b": "1", "c": "350", "d": "05"}.items()):
        box.put(f"{name}.jpg", exiftool(f"-SubSecTimeOriginal={fraction}", data=jpeg(seed, DATE)))
    box.scan()
    assert found(box, "") == ["d", "b", "c", "a"]


def test_a_vague_date_is_searched_and_exported_as_that(box, owner):
    dates = {"day": "1 Jan 1950", "month": "1950-01", "year": "1950", "about": "c. 1950"}
    dates["decade"] = "1950s"
    for seed, (name, typed) in enumerate(dates.items()):
        redating.set_date(box.library, owner, [box.add(f"{name}.jpg", jpeg(seed)).pk], typed)
    box.export()
    second = Shoebox(libraries.create("Second"), owner, box.folder)
    second.scan()
    for one in (box, second):
        assert found(one, "date:1950-01-01") == ["day"]
        assert found(one, "January 1950") == ["month", "day"]
        assert found(one, "date:1950") == ["about", "year", "month", "day"]
        assert found(one, "1951") == found(one, "date:<1950") == ["about"]
        assert found(one, "1950s") == ["decade", "about", "year", "month", "day"]
        assert found(one, "about 1949") == ["about", "year", "month", "day"]


def test_a_set_date_holds_until_it_is_changed_in_its_export(box, owner):
    photo = box.add("a.jpg", jpeg(1, DATE))
    change = redating.set_date(box.library, owner, [photo.pk], "3 May 2001")
    assert box.record(photo)["taken"] == "2001-05-03T10:11:12"
    undo.undo(box.library, owner, change.pk)
    box.exiftool("a.jpg", "-DateTimeOriginal=2019:07:15 10:11:12")
    box.scan()
    assert box.values(photo, "taken", "dated_by") == ("2019-07-15T10:11:12", "metadata")

    redating.set_date(box.library, owner, [photo.pk], "2019")
    box.exiftool("a.jpg", "-DateTimeOriginal=2019:07:16 10:11:12")
    box.scan()
    box.export()
    assert box.record(photo)["taken"] == "2019"
    box.exiftool("a.jpg.xmp", "-DateTimeOriginal=2002:02:02 02:02:02", "-DateCreated=")
    box.scan()
    assert box.record(photo)["taken"] == "2002-02-02T02:02:02"


def test_shifting_and_zones(box, owner):
    timed, year, undated = (box.add(f"{n}.jpg", jpeg(n, DATE * (n == 0))) for n in range(3))
    redating.set_date(box.library, owner, [year.pk], "1974")
    everything = (box.library, owner, [timed.pk, year.pk, undated.pk])

    def dates():
        return [box.record(photo)["taken"] for photo in (timed, year, undated)]

    assert "Left 1" in redating.shift(*everything, "-1 year, 2 days and 1h").summary
    assert dates() == ["2018-07-12T09:11:12", "1973", None]
    redating.shift(*everything, "+0:30")
    redating.set_zone(*everything, "paris")
    assert box.values(timed, "taken", "offset") == ("2018-07-12T09:41:12", "+02:00")
    redating.set_zone(*everything, "UTC-4", convert=True)
    assert box.values(timed, "taken", "offset") == ("2018-07-12T03:41:12", "-04:00")
    for wrong in ("2", "soon", "+9000 years", "1 day ago"):
        with pytest.raises(Refused):
            redating.shift(*everything, wrong)
    with pytest.raises(Refused):
        redating.set_zone(*everything, "Atlantis")
    assert dates() == ["2018-07-12T03:41:12", "1973", None]
