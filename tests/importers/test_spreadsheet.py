import csv
import io
from datetime import date, datetime

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.importers import spreadsheet_cells
from annotator.importers.entries import Unreadable
from annotator.importers.spreadsheet import READER
from annotator.importers.spreadsheet_columns import MEANINGS, meaning_of
from annotator.importers.spreadsheet_formulas import guarded, unguarded
from annotator.metadata.record import Placement

seeded = settings(max_examples=200, deadline=None, derandomize=True)


@pytest.fixture
def read(tmp_path):
    def read(data, name="t.csv", **answers):
        (tmp_path / name).write_bytes(data if isinstance(data, bytes) else data.encode())
        return READER.read(tmp_path / name, answers)

    return read


def column(header, *cells):
    text = io.StringIO()
    csv.writer(text).writerows([("File", header), *(("a.jpg", cell) for cell in cells)])
    return text.getvalue()


def dates(contents):
    return [entry.moment and str(entry.moment) for entry in contents.entries]


def open_questions(contents):
    return [question.name for question in contents.questions if question.answer is None]


def faults(contents):
    return [omission.subject for omission in contents.omissions]


def test_a_german_archives_table_as_excel_saves_it(read, tmp_path):
    (tmp_path / "Scans").mkdir()
    (tmp_path / "Scans" / "a.tif").touch()
    contents = read(
        "Bestand 12;;;\r\n\r\n"
        "Bild;Signatur;Titel;Datierung;Breitengrad;Längengrad;Ort;Fotograf;Favorit;Zustand;"
        "Schlagwörter\r\n"
        'Scans\\a.tif;MS 12/3-a;"Markt;\r\nNordseite";3.5.1962;50,72;-12,5;Zwickau;E. Roth;WAHR;'
        'gut;"Orte|Markt; Roth, Emil"\r\n'
        "Scans\\b.tif;;'=1+1;um 1950;;;;;FALSCH;;\r\n".encode("utf-8-sig")
    )
    first, second = contents.entries
    assert (first.path, second.path) == (str(tmp_path / "Scans/a.tif"), "Scans/b.tif")
    assert first.values == {
        "identifier": "MS 12/3-a",
        "title": "Markt;\nNordseite",
        "creator": "E. Roth",
        "favourite": True,
    }
    assert first.placement == Placement((50.72, -12.5), "Zwickau")
    assert first.keywords == (("Orte", "Markt"), ("Roth, Emil",))
    assert dates(contents) == ["3 May 1962", "about 1950"]
    # An empty cell says nothing.
    assert second.values == {"title": "=1+1", "favourite": False}
    assert (second.where, second.placement, second.keywords) == ("Row 5", None, None)
    assert (faults(contents), open_questions(contents)) == (["Zustand"], [])


def test_exiftools_table(read):
    (entry,) = read(
        "SourceFile,File:FileName,EXIF:DateTimeOriginal,EXIF:GPSLatitude,EXIF:GPSLatitudeRef,"
        "EXIF:GPSLongitude,EXIF:GPSLongitudeRef,EXIF:OffsetTimeOriginal,Composite:Rotation,"
        "IPTC:Keywords,XMP-lr:HierarchicalSubject,IPTC:Caption-Abstract,XMP-xmp:Rating\n"
        'x/a.jpg,a.jpg,2019:05:03 14:00:07,"33 deg 52\' 30.00""",South,151.2,East,+10:00,90,'
        '"Birds, heron, dawn",Birds|heron,At dawn,4\n'
    ).entries
    assert (entry.path, entry.turn) == ("x/a.jpg", None)
    assert (entry.moment.isoformat(), entry.moment.offset) == ("2019-05-03T14:00:07", 600)
    assert entry.placement.position == (-33.875, 151.2)
    assert entry.keywords == (("Birds", "heron"), ("dawn",))
    assert entry.values == {"caption": "At dawn", "rating": 4}


def test_a_table_may_have_thousands_of_columns(read):
    unknown = [f"MakerNoteOfSomeCamera{number}" for number in range(5000)]
    contents = read(f"SourceFile,{','.join(unknown)},Title\na.jpg,{'1,' * 5000}Mill")
    assert contents.entries[0].values == {"title": "Mill"}
    assert faults(contents) == unknown and len(contents.questions) == 101


def test_commas_separate_keywords_only_where_that_shows_or_was_said(read):
    table = column("Keywords", "Smith, John", "sea")
    assert open_questions(read(table)) == ["separator:Keywords"]
    assert len(read(table, **{"separator:Keywords": "comma"}).entries[0].keywords) == 2
    listed = read(column("Subject", "oar, net, sea", "sun, sea, sand", "R&amp;D"))
    assert len(listed.entries[0].keywords) == 3
    assert read('path,keywords\na.jpg,"oar, net, sea"').entries[0].keywords == (("oar, net, sea",),)


def test_a_column_can_be_given_another_meaning(read):
    table = "Nr,Notes,Title\n17,Torn,Mill\n"
    assert open_questions(read(table)) == ["files"]
    answers = {"column:Nr": "identifier", "column:Notes": "caption", "column:Title": "ignore"}
    contents = read(table, **answers)
    assert contents.entries[0].values == {"identifier": "17", "caption": "Torn"}
    assert (faults(contents), open_questions(contents)) == (["Title"], [])
    assert read(table, files="Nr").entries[0].path == "17"
    assert open_questions(read(table, **answers | {"column:Notes": "notes"})) == ["column:Notes"]


def test_no_header_has_two_meanings():
    for name, meaning in MEANINGS.items():
        assert {meaning_of(header.upper())[0] for header in meaning.headers.split(",")} == {name}


@pytest.mark.parametrize(
    ("other", "meant"),
    [("23/5/1962", "3 May 1962"), ("5/23/1962 2:00 PM", "5 March 1962")],
)
def test_one_date_settles_day_and_month_for_its_column(read, other, meant):
    contents = read(column("Date", "3/5/1962", other, "3.5.1962", "May 1962", "1950s", "n.d."))
    assert dates(contents) == [meant, "23 May 1962", "3 May 1962", "May 1962", "1950s", None]
    assert not open_questions(contents) and not faults(contents)


@pytest.mark.parametrize("others", [["4/4/1962"], ["23/5/1962", "5/23/1962"], ["31/2/1962"]])
def test_otherwise_it_is_asked(read, others):
    table = column("Date", "3/5/1962", *others)
    assert open_questions(read(table)) == ["order"]
    assert dates(read(table, order="month"))[0] == "5 March 1962"
    assert dates(read(table, order="day"))[0] == "3 May 1962"


def test_the_century_is_asked(read):
    table = column("Date", "23.5.62", "Aug-74", "3-May-08")
    assert open_questions(read(table)) == ["century"]
    assert dates(read(table, century="1900")) == ["23 May 1962", "August 1974", "3 May 1908"]
    assert dates(read(table, century="latest"))[2] == "3 May 2008"


def test_dates_in_several_columns(read):
    contents = read("File,Year,Month,Day,Time\na.jpg,1962,May,3,14.30\nb.jpg,1962,5\nc.jpg,1950s")
    assert dates(contents) == ["3 May 1962", "May 1962", "1950s"]
    assert contents.entries[0].moment.clock == datetime(1962, 5, 3, 14, 30)
    contents = read(
        "path,taken,precision\na.jpg,01.08.1974,month\nb.jpg,1950,decade\nc.jpg,3.5.1962,year"
    )
    assert dates(contents) == ["August 1974", "1950s", "3 May 1962"]


def test_a_bad_cell_is_named_and_loses_nothing_else(read):
    contents = read(
        "File,Title,Rating,Date,Lat,Lon\n"
        'a.jpg,"Two\nlines",7,31.2.1950,51,\n'
        "b.jpg,#N/A,★★★☆☆,1950,95,3\n"
        ",Nameless,1\n"
        "d.jpg,Rain, again,1,1950,51,3\n"
    )
    assert [entry.values for entry in contents.entries] == [{"title": "Two\nlines"}, {"rating": 3}]
    assert sorted(faults(contents)) == [
        *("Row 2, Date: 31.2.1950", "Row 2, Lat: 51", "Row 2, Rating: 7"),
        *("Row 3, Lat: 95", "Row 3, Title: #N/A", "Row 4", "Row 5"),
    ]


@pytest.mark.parametrize(
    ("parse", "meant", "cells"),
    [
        ("rating", 3, ["3", "3,0", "***", "3 stars", "3/5"]),
        ("turn", 8, ["8", "270", "-90°", "Left"]),
        ("offset", -210, ["UTC-03:30", "-3,5", "-0330", "GMT −3:30"]),
        ("position", (51.5, -3.75), ["51.5,-3.75", "51,5; -3,75", "51°30'N 3°45'W", "51,5 -3,75"]),
    ],
)
def test_cells_as_people_type_them(parse, meant, cells):
    assert {getattr(spreadsheet_cells, parse)(cell) for cell in cells} == {meant}


@seeded
@given(st.text("0123456789-+.,:;/ °'eNSW*(", min_size=1, max_size=12))
def test_no_text_breaks_a_cells_parser(text):
    for parse in ("rating", "turn", "offset", "position", "flag"):
        try:
            assert getattr(spreadsheet_cells, parse)(text) is not None
        except spreadsheet_cells.BadCell as error:
            assert str(error).endswith(".")


@seeded
@given(st.text("a='\";\n\t -", max_size=8))
def test_the_guard_against_formulas_comes_off_again(text):
    assert not guarded(text).lstrip().startswith(("=", "-", '"='))
    assert unguarded(guarded(text)) == text


def test_the_character_set_is_asked(read):
    data = column("Title", "Łódź").encode("cp1250")
    (question,) = read(data).questions
    assert question.answer is None and question.choices["cp1250"] == "Central European: Łódź"
    assert read(data, encoding="cp1250").entries[0].values == {"title": "Łódź"}


def test_a_workbook_is_read_as_its_owner_sees_it(read):
    book = openpyxl.Workbook()
    book.active.append(["File", "Shelf mark", "Date", "Hidden", "Latitude", "Longitude"])
    book.active.append(["a.jpg", 42, date(1962, 5, 1), True, 51.05, -3.72])
    book.active.append(["b.jpg", 1987.1, datetime(1962, 5, 3, 14, 0)])
    book.active.append([1234, None, "ca. 1950"])
    for cell, shown in {"B2": "0000", "C2": "mmm-yy", "B3": "0.00"}.items():
        book.active[cell].number_format = shown
    book.create_sheet("Empty")
    for row in (["File", "Title"], ["c.jpg", "Mill"]):
        (book["More"] if "More" in book else book.create_sheet("More")).append(row)
    book.save(saved := io.BytesIO())
    contents = read(saved.getvalue(), "t.xlsx")
    first, second, third = contents.entries
    assert dates(contents) == ["May 1962", "3 May 1962", "about 1950"]
    assert first.values == {"identifier": "0042", "hidden": True}
    assert (second.values, third.path) == ({"identifier": "1987.10"}, "1234")
    assert first.placement.position == (51.05, -3.72)
    assert list(contents.questions[0].choices) == ["Sheet", "More"]
    assert read(saved.getvalue(), "t.xlsx", sheet="More").entries[0].values == {"title": "Mill"}


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("t.csv", "", "The table is empty"),
        ("t.csv", "File,Title\n", "nothing below its header"),
        ("t.csv", "a.jpg,Mill\nb.jpg,Barn", "first row must name the columns"),
        ("t.csv", 'File,Title\na.jpg,"Mill\nb.jpg,Barn', "Row 2 has a stray or unclosed quotation"),
        ("t.xlsx", "File,Title", "not an Excel workbook"),
        ("t.ods", "PK", "Save it as .xlsx"),
    ],
)
def test_what_cannot_be_read_says_why(read, name, data, message):
    with pytest.raises(Unreadable, match=message):
        read(data, name)
