import csv
import io
import random
import shutil
from datetime import datetime

import pytest

from annotator.models import Keyword, Statement
from annotator.services.accounts import libraries
from annotator.services.export import exporting
from annotator.services.keywords import held_list, tagging
from annotator.services.photos import albums, photo_edits, placing, redating
from tests.pictures import put, xmp
from tests.services.ingest.shoebox import DATE, Shoebox, jpeg
from tests.spreadsheets import as_csv, import_table

PIECES = [*"=+-@;,|'\"\t\n", "; ", "\n=", "x", "No", "1", "Zoë", "京都", " ", "#N/A", "TRUE"]
DATES = ["ca. 1950", "1950s", "1974", "1974-08", "3 May 1962", "17 August 1974 14:30:05"]
PLACES = [("Ghent", None), ("Barn; =1", None), ("", (-33.9, 151.2)), ("-Home", (0.00001, -3.5))]
TEXTS = ("title", "caption", "label", "creator", "copyright", "identifier")
# These are not for a person to set.
COMPUTED = ("id", "path", "files", "predicted", "dated_by", "taken_guess")


@pytest.fixture
def box(library, owner, tmp_path):
    return Shoebox(library, owner, tmp_path / "photos")


def records(library):
    library.refresh_from_db()
    found = {one.photo.name: one.record() for one in exporting.matching(library)}
    return {
        name: {key: it for key, it in record.items() if key not in COMPUTED}
        for name, record in found.items()
    }


def fill(box, count):
    for number in range(count):
        fields = {"xmp_Rating": 2, "xmp_Label": "Red", "dc_identifier": "Old 1"}
        fields |= {"exif_GPSLatitude": "48,51.4N", "exif_GPSLongitude": "2,21.1E"}
        packet = xmp(["from file", "also"], **fields) if number % 2 else b""
        name = f"IMG_20200102_03040{number}.jpg" if number % 3 == 0 else f"={number};é.jpg"
        box.put(name, jpeg(number, DATE if number % 3 == 1 else None, xmp=packet))
    box.scan()


def edit_at_random(library, owner, chance):
    def text():
        return "".join(chance.choices(PIECES, k=chance.randint(1, 4)))

    def name():
        return f"{text()}a{text()}".strip("|")

    some_albums = [albums.create(library, name()) for _ in range(3)]
    for pk in library.photos.values_list("id", flat=True):
        given = (library, owner, [pk])
        values = {field: chance.choice([text(), text(), ""]) for field in TEXTS}
        values |= {field: chance.random() < 0.5 for field in ("favourite", "picked", "hidden")}
        values["rating"] = chance.choice([None, -1, 0, 3, 5])
        steps = [
            lambda given=given: tagging.tag(*given, [name(), name()]),
            lambda given=given: redating.set_date(*given, chance.choice(DATES)),
            lambda given=given: redating.set_zone(*given, chance.choice(["-03:30", "UTC", "+2"])),
            lambda given=given: placing.set_place(*given, *chance.choice(PLACES)),
            lambda given=given: photo_edits.turn(*given, chance.choice(["left", "vertical"])),
            lambda pk=pk: albums.add(chance.choice(some_albums), owner, [pk]),
            lambda pk=pk: albums.add(chance.choice(some_albums), owner, [pk]),
        ]
        if chance.random() < 0.3:
            placing.remove_place(*given)
        for step in steps:
            if chance.random() < 0.6:
                step()
        if chance.random() < 0.4 and (said := Statement.objects.filter(photo=pk).first()):
            tagging.answer(library, owner, said.keyword_id, [], [pk])
        photo_edits.set_details(*given, **dict(chance.sample(sorted(values.items()), 7)))


def saved_again(table):
    """As a German Excel would, but for the dates."""
    rows = list(csv.DictReader(io.StringIO(table.decode("utf-8-sig"), newline="")))
    for row in rows:
        row |= {name: row[name].replace(".", ",") for name in ("latitude", "longitude")}
        flags = ("favourite", "picked", "hidden")
        row |= {name: {"True": "WAHR", "False": "FALSCH"}[row[name]] for name in flags}
    writer = csv.DictWriter(text := io.StringIO(), rows[0], delimiter=";")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().encode("utf-8-sig")


@pytest.mark.parametrize("seed", [0, 1, 9])
def test_a_round_trip_keeps_all_that_people_set(box, owner, tmp_path, seed):
    fill(box, 8)
    first = box.library
    edit_at_random(first, owner, random.Random(seed))
    table = put(tmp_path / "all.csv", saved_again(as_csv(first)) if seed % 2 else as_csv(first))
    wanted = records(first)
    assert not import_table(first, table).changes

    # The new library is on another machine.
    shutil.move(box.folder, tmp_path / "moved")
    box.library, box.folder = libraries.create("Fresh"), tmp_path / "moved"
    box.scan()
    report = import_table(box.library, table)
    assert records(box.library) == wanted
    assert list(report.omissions) == ["These columns are ignored."]


def test_what_files_and_guesses_said_stays_their_word(box, tmp_path):
    fill(box, 4)
    table = put(tmp_path / "all.csv", as_csv(box.library))
    box.library = libraries.create("Fresh")
    box.scan()
    assert not import_table(box.library, table).changes
    assert not box.library.photos.exclude(edited=[]).exists()
    assert box.library.photos.filter(taken_is_guess=True).count() == 1
    box.put("=1;é.jpg", jpeg(1, "2001:02:03 04:05:06", xmp=xmp(["also"], xmp_Rating=4)))
    box.scan()
    found = box.values(box.photo("=1;é.jpg"), "keywords", "rating", "taken")
    assert found == (["also"], 4, "2001-02-03T04:05:06")


def test_albums_of_one_name_stay_apart(box, owner, tmp_path):
    for number, name in enumerate(["Trip", "trip", "Trip (2)"]):
        album = box.library.albums.create(name=name)
        albums.add(album, owner, [box.add(f"{number}.jpg", jpeg(number)).pk])
    table = put(tmp_path / "all.csv", as_csv(box.library))
    box.library = libraries.create("Fresh")
    box.scan()
    import_table(box.library, table)
    found = [one["albums"] for _, one in sorted(records(box.library).items())]
    assert found == [["Trip"], ["trip (3)"], ["Trip (2)"]]


def test_a_filled_cell_overrules_and_an_empty_one_does_not(box, owner, tmp_path):
    photo = box.curate(box.add("a.jpg", jpeg(1, DATE)))
    box.type(photo, title="Typed", caption="Kept")
    redating.set_zone(box.library, owner, [photo.pk], "+2")
    rows = "File,Title,Caption,Date,Tags,Album\na,Mill,,3 May 1962 14:00,mill,Mills"
    import_table(box.library, table := put(tmp_path / "t.csv", rows.encode()))
    names = ("title", "caption", "offset", "keywords", "albums")
    lists = (["mill", "mine"], ["Mills", "Shared"])
    assert box.values(photo, *names) == ("Mill", "Kept", "+02:00", *lists)
    assert box.photo("a.jpg").taken == datetime(1962, 5, 3, 14)
    # A row that has not changed does not undo what was typed since.
    box.type(photo, title="Later")
    import_table(box.library, table)
    assert box.values(photo, "title") == ("Later",)


def test_a_library_that_is_held_to_its_list_takes_no_typo(box, owner, tmp_path):
    photo = box.add("a.jpg", jpeg(1))
    tagging.tag(box.library, owner, [box.add("b.jpg", jpeg(2)).pk], ["Birds|grey heron", "dawn"])
    held_list.hold(box.library, True)
    table = put(tmp_path / "t.csv", b"path,keywords\na.jpg,grey heron;dwan")
    (cause,) = import_table(box.library, table).omissions
    assert 'Did you mean "dawn"?' in cause
    assert box.keywords(photo) == ["Birds|grey heron"]
    assert not Keyword.objects.filter(name="dwan").exists()
