"""Reads CSV or TSV, typed or saved by a spreadsheet, and the table of keywords to evaluate on."""

import codecs
import csv
import io
import os
import re
import unicodedata
from argparse import ArgumentParser
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from annotator.wording import fold, tidy

COLUMNS = ("path", "keywords", "split")
DELIMITERS = "\t,;"
# The header may come after this many rows of titles and notes.
TITLE_ROWS = 50
MAX_BYTES = 256 * 2**20
# What Excel writes as plain "CSV". The bytes do not tell which, so the user has to.
CODE_PAGES = {
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp874": "Thai",
    "cp932": "Japanese",
    "gbk": "Simplified Chinese",
    "cp950": "Traditional Chinese",
    "cp949": "Korean",
    "mac-roman": "Macintosh",
    "cp850": "MS-DOS",
}
# A row's number, as a spreadsheet counts, and its cells.
Record = tuple[int, list[str]]

# An export of ours can hold a photo's thousands of keywords in one cell.
csv.field_size_limit(MAX_BYTES)


class TableError(ValueError):
    """The message names the row and the cause."""


class WrongEncoding(TableError):
    def __init__(self, data: bytes, at: int, encoding: str) -> None:
        self.row, self.readings = len(data[: at + 1].splitlines()), _readings(data, at)
        advice = "Save it as CSV UTF-8"
        if self.readings:
            advice += ", or add the option that reads this cell correctly:"
        choices = (
            f"  --encoding {name:10} {CODE_PAGES[name]:20} {cell}"
            for name, cell in self.readings.items()
        )
        first = f"row {self.row} is not in {encoding.upper()}. {advice}"
        super().__init__("\n".join([first, *choices]))


@dataclass(frozen=True)
class Row:
    line: int
    # Absolute. The file may not exist.
    path: Path
    keywords: tuple[str, ...]
    # Folded; None when the table has no such column.
    split: str | None


@dataclass(frozen=True)
class Table:
    rows: tuple[Row, ...]
    header_line: int
    # The names of the columns that were not read.
    ignored: tuple[str, ...]


def add_encoding_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--encoding", metavar="NAME", help="of a table that is not UTF-8 or UTF-16, such as cp1252"
    )


def read_table(path: Path | str, encoding: str | None = None) -> Table:
    path = Path(path)
    try:
        return parse(text_of(path, encoding), path.absolute().parent)
    except TableError as error:
        raise TableError(f"{path.name}: {error}") from None


def text_of(path: Path, encoding: str | None = None) -> str:
    return decoded(bytes_of(path), encoding)


def bytes_of(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise TableError(f"a table may have at most {MAX_BYTES >> 20} MB.")
        return path.read_bytes()
    except OSError as error:
        raise TableError(f"it cannot be read: {error.strerror}.") from None


def decoded(data: bytes, encoding: str | None = None) -> str:
    """A byte-order mark names the encoding, and otherwise it is `encoding` or UTF-8."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    elif data.startswith(codecs.BOM_UTF8):
        encoding = "utf-8"
    encoding = encoding or "utf-8"
    if b"\0" in data[:1000] and not re.match("utf.?(16|32)", encoding, re.IGNORECASE):
        raise TableError("it holds zero bytes, so it is not a text table. Save it as CSV UTF-8.")
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except LookupError:
        raise TableError(f"--encoding {encoding} is unknown. Try a name such as cp1252.") from None
    except UnicodeDecodeError as error:
        raise WrongEncoding(data, error.start, encoding) from None


def _readings(data: bytes, at: int) -> dict[str, str]:
    """The cell that holds byte `at`, as each code page that fits the whole table reads it."""
    # No code page uses these separators within a character.
    before = re.split(rb'[\t\r\n,;"/]', data[max(at - 30, 0) : at])[-1]
    cell = before + re.split(rb'[\t\r\n,;"/]', data[at : at + 30])[0]
    readings = {}
    for name in CODE_PAGES:
        with suppress(UnicodeDecodeError):
            data.decode(name)
            readings[name] = tidy(cell.decode(name, "replace"))
    return readings


def records(text: str, delimiter: str, **dialect: Any) -> Iterator[Record]:
    """The rows that are not empty."""
    lines = io.StringIO(text, newline="")
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, **dialect)
    line = 1
    try:
        for cells in reader:
            cells = [cell.strip() for cell in cells]
            if any(cells):
                yield line, cells
            line += 1
    except csv.Error as error:
        raise TableError(
            f"row {line} has a stray or unclosed quotation mark ({error}). "
            'Put the whole cell in quotes, and write "" for each one inside it.'
        ) from None


def whole_records(text: str, delimiter: str) -> list[Record]:
    try:
        return list(records(text, delimiter, strict=True))
    except TableError:
        if delimiter != "\t":
            raise
    # Spreadsheets quote cells, but in plain TSV a quotation mark is only text.
    return list(records(text, delimiter, quoting=csv.QUOTE_NONE))


def find_header(text: str, known: Callable[[list[str]], int]) -> tuple[str, int, list[str]]:
    """The delimiter, number and cells of the header. `known` counts a row's column names."""
    start = text[:100_000]
    found = [(one, *likeliest_header(records(start, one), known)) for one in DELIMITERS]
    return max(found, key=lambda header: _likelihood(header[1:], known))


def likeliest_header(rows: Iterable[Record], known: Callable[[list[str]], int]) -> Record:
    if not (first := list(islice(rows, TITLE_ROWS))):
        raise TableError("the table is empty. Its first row must name the columns path, keywords.")
    return max(first, key=lambda row: _likelihood(row, known))


def _likelihood(row: Record, known: Callable[[list[str]], int]) -> tuple[int, ...]:
    """The first with the most column names. A title above the header has one cell."""
    number, cells = row
    return known(cells), sum(map(bool, cells)) > 1, -number, len(cells)


def with_rest_joined(cells: list[str], width: int) -> list[str]:
    """Typed between semicolons without quotes, the last column's keywords are the rest of a row."""
    return [*cells[: width - 1], ";".join(filter(None, cells[width - 1 :]))]


def _check_header(line: int, cells: list[str]) -> None:
    names = [fold(cell) for cell in cells]
    for column in COLUMNS:
        if names.count(column) > 1:
            raise TableError(f"row {line} has the column {column!r} twice.")
        if column not in names and column != "split":
            unknown = ", ".join(repr(cell[:40]) for cell in cells if fold(cell) not in COLUMNS)
            hint = f" Unknown columns: {unknown[:200]}." if unknown else ""
            raise TableError(f"row {line}, the header, has no column {column!r}.{hint}")


def parse(text: str, folder: Path) -> Table:
    delimiter, header_line, header = find_header(
        text, lambda cells: len(set(map(fold, cells)) & set(COLUMNS))
    )
    _check_header(header_line, header)
    names = [fold(cell) for cell in header]
    while not names[-1]:
        names.pop()
    rows = []
    for line, cells in whole_records(text, delimiter):
        if line <= header_line or cells == header:
            continue
        if delimiter == ";" and names[-1] == "keywords":
            cells = with_rest_joined(cells, len(names))
        if any(cells[len(names) :]):
            raise TableError(
                f"row {line} has more cells than the header has columns. Separate keywords with "
                f"';', and put a cell that holds {delimiter!r} in quotes."
            )
        values = dict(zip(names, cells, strict=False))
        if not values.get("path") or "\0" in values["path"]:
            raise TableError(f"row {line} has no usable path.")
        split = fold(values.get("split", "")) if "split" in names else None
        keywords = keywords_of(values.get("keywords", ""))
        rows.append(Row(line, locate(values["path"], folder), keywords, split))
    if not any(row.keywords for row in rows):
        raise TableError(f"no row below the header, row {header_line}, has any keywords.")
    ignored = tuple(cell for cell in header if cell and fold(cell) not in COLUMNS)
    return Table(tuple(rows), header_line, ignored)


def keywords_of(cell: str) -> tuple[str, ...]:
    spellings: dict[str, str] = {}
    for name in filter(None, map(tidy, cell.split(";"))):
        spellings.setdefault(fold(name), name)
    return tuple(spellings.values())


def locate(cell: str, folder: Path) -> Path:
    """The path as written if it exists, or else as Windows or macOS would have meant it."""
    plain = cell.replace("\\", "/")
    spellings = (cell, *(unicodedata.normalize(form, plain) for form in ("NFC", "NFD")))
    paths = [os.path.normpath(folder / spelling) for spelling in dict.fromkeys(spellings)]
    return Path(next(filter(os.path.exists, paths), os.path.normpath(folder / plain)))
