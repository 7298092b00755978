import csv
import io
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator import tables
from annotator.tables import TableError, parse, read_table

CLEAN = 'path,keywords,split\nimg/a.jpg,café;Zürich,train\nimg/b c.jpg,"Smith, Zoë;château",test\n'
EXCEL = (
    'path;keywords;split\r\nimg\\a.jpg;"café;Zürich";train\r\n'
    'img\\b c.jpg;"Smith, Zoë;château";test\r\n'
)


def read(folder, data, encoding=None):
    (folder / "t.csv").write_bytes(data if isinstance(data, bytes) else data.encode())
    return read_table(folder / "t.csv", encoding)


@pytest.mark.parametrize(
    "data",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("path,keywords,split", " Path , KEYWORDS,Split ,,").replace("train", "Train"),
        unicodedata.normalize("NFD", CLEAN),
        CLEAN.replace("café;", " café ;;CAFÉ; "),
        EXCEL,
        f"sep=;\r\n{EXCEL}",
        f'"Holiday, 2024";;\r\n;;\r\n{EXCEL};;\r\n\r\n',
        CLEAN.replace(",", "\t").replace("h\t Z", "h, Z").encode("utf-16"),
        "split;path;keywords\ntrain;img/a.jpg;café;Zürich\ntest;./img/b c.jpg;Smith, Zoë;château",
    ],
    ids=range(11),
)
def test_spreadsheet_saves_read_like_clean_tables(tmp_path, data):
    assert [(row.path, row.keywords, row.split) for row in read(tmp_path, data).rows] == [
        (tmp_path / "img/a.jpg", ("café", "Zürich"), "train"),
        (tmp_path / "img/b c.jpg", ("Smith, Zoë", "château"), "test"),
    ]


@pytest.mark.parametrize(
    ("encoding", "word"),
    [("cp1250", "Łódź"), ("cp1252", "niño"), ("cp1251", "закат"), ("cp932", "海の夕焼け")],
)
def test_a_code_page_is_never_guessed_but_offered(tmp_path, encoding, word):
    data = f"path,keywords\r\na.jpg,sky\r\nb.jpg,sea;{word};sun\r\n".encode(encoding)
    with pytest.raises(TableError, match=rf"row 3 is not in UTF-8(?s:.*){encoding} .* {word}\n"):
        read(tmp_path, data)
    assert read(tmp_path, data, encoding).rows[1].keywords == ("sea", word, "sun")


def test_a_table_that_names_its_encoding_overrules_the_option(tmp_path):
    for encoding in ("utf-8-sig", "utf-16"):
        assert read(tmp_path, CLEAN.encode(encoding), "cp1252").rows[0].keywords[0] == "café"


@pytest.mark.parametrize("name", ["windows", "hex"])
def test_an_unknown_encoding_is_named(tmp_path, name):
    with pytest.raises(TableError, match=f"--encoding {name} is unknown"):
        read(tmp_path, CLEAN, name)


def test_a_cell_may_hold_any_number_of_keywords(tmp_path):
    cell = ";".join(f"keyword {number}" for number in range(12_000))
    assert len(read(tmp_path, f'path,keywords\na.jpg,"{cell}"').rows[0].keywords) == 12_000


def test_lines_other_columns_and_rows_without_keywords(tmp_path):
    table = read(tmp_path, 'Title\npath,Note,keywords\na.jpg,"two\nlines",sky\n\nb.jpg\n')
    assert (table.header_line, table.ignored) == (2, ("Note",))
    assert [(r.line, r.keywords, r.split) for r in table.rows] == [
        (3, ("sky",), None),
        (5, (), None),
    ]


def test_quotation_marks_in_plain_tsv_are_text(tmp_path):
    table = read(tmp_path, 'path\tcaption\tkeywords\na.jpg\t"Stop" sign\tsign\nb.jpg\t"Go\troad\n')
    assert [row.keywords for row in table.rows] == [("sign",), ("road",)]


def test_a_file_is_found_in_the_unicode_form_that_it_has(tmp_path):
    file = tmp_path / unicodedata.normalize("NFD", "été.jpg")
    file.touch()
    assert read(tmp_path, "path,keywords\nété.jpg,sky\n").rows[0].path.samefile(file)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("", "t.csv: the table is empty"),
        ("path,tags\na.jpg,sky", "row 1, the header, has no column 'keywords'.*Unknown.*'tags'"),
        ("path,keywords,Keywords\na,b,c", "row 1 has the column 'keywords' twice"),
        ("path,keywords\na.jpg,\n", "no row below the header, row 1, has any keywords"),
        ("path,keywords\na.jpg,sky\n,sea", "row 3 has no usable path"),
        ("path,keywords\na.jpg,sky,sea", "row 2 has more cells.*Separate keywords with ';'"),
        ('path,keywords\na.jpg,"sky\nb.jpg,sea', "row 2 has a stray or unclosed quotation mark"),
        (b"PK\x03\x04\x14\x00\x06\x00" + bytes(range(256)), "not a text table"),
    ],
    ids=range(8),
)
def test_errors_name_the_row_and_cause(tmp_path, data, message):
    with pytest.raises(TableError, match=message):
        read(tmp_path, data)


def test_a_missing_or_huge_table_is_refused(tmp_path, monkeypatch):
    with pytest.raises(TableError, match="cannot be read: No such file"):
        read_table(tmp_path / "absent.csv")
    monkeypatch.setattr(tables, "MAX_BYTES", 10)
    with pytest.raises(TableError, match="at most"):
        read(tmp_path, CLEAN)


WORDS = st.text("abé猫\"',=|", min_size=1, max_size=6)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.lists(st.lists(WORDS, min_size=1, unique=True), min_size=1, max_size=4),
    st.sampled_from("\t,;"),
)
def test_whatever_a_csv_writer_writes_is_read_back(tmp_path_factory, photos, delimiter):
    text = io.StringIO()
    rows = [("path", "keywords"), *(("a.jpg", ";".join(words)) for words in photos)]
    csv.writer(text, delimiter=delimiter).writerows(rows)
    table = parse(text.getvalue(), tmp_path_factory.getbasetemp())
    assert [list(row.keywords) for row in table.rows] == photos
