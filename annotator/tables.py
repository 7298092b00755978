"""Reads a table of photos and their keywords: CSV or TSV, typed or saved by a spreadsheet."""

import csv
import io
import os
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import chardet

from annotator.wording import fold, tidy

COLUMNS = ("path", "keywords", "split")
DELIMITERS = "\t,;"
# The header may come after this many rows of titles and notes.
TITLE_ROWS = 50
MAX_BYTES = 256 * 2**20


class TableError(ValueError):
    """The message names the row and the cause."""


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


def read_table(path: Path | str) -> Table:
    path = Path(path)
    try:
        return parse(text_of(path), path.absolute().parent)
    except TableError as error:
        raise TableError(f"{path.name}: {error}") from None


def text_of(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise TableError(f"a table may have at most {MAX_BYTES >> 20} MB.")
        data = path.read_bytes()
    except OSError as error:
        raise TableError(f"cannot be read: {error.strerror}.") from None
    found = chardet.detect(
        data, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=MAX_BYTES, prefer_superset=True
    )
    with suppress(UnicodeError):
        if found["encoding"]:
            return data.decode(found["encoding"])
    raise TableError("this is not a text table. Save it as CSV UTF-8.")


def records(text: str, delimiter: str, **dialect: Any) -> Iterator[tuple[int, list[str]]]:
    """The rows that are not empty, each with the line that it starts on."""
    lines = io.StringIO(text, newline="")
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, **dialect)
    line = 1
    try:
        for cells in reader:
            cells = [cell.strip() for cell in cells]
            if any(cells):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise TableError(
            f"row {line} has a stray or unclosed quotation mark ({error}). "
            'Put the whole cell in quotes, and write "" for each one inside it.'
        ) from None


def whole_records(text: str, delimiter: str) -> list[tuple[int, list[str]]]:
    try:
        return list(records(text, delimiter, strict=True))
    except TableError:
        if delimiter != "\t":
            raise
    # Spreadsheets quote cells, but in plain TSV a quotation mark is only text.
    return list(records(text, delimiter, quoting=csv.QUOTE_NONE))


def find_header(text: str) -> tuple[str, int, list[str]]:
    """The delimiter, line and cells of the first row with the most column names in it."""
    candidates = []
    for delimiter in DELIMITERS:
        # Under the wrong delimiter, quotes can run on past the limit on a cell's size.
        with suppress(TableError):
            for line, cells in islice(records(text[:100_000], delimiter), TITLE_ROWS):
                known = len({fold(cell) for cell in cells} & set(COLUMNS))
                candidates.append(((known, -line, len(cells)), delimiter, line, cells))
    if not candidates:
        raise TableError("the table is empty. Its first row must name the columns path, keywords.")
    _, delimiter, line, cells = max(candidates)
    names = [fold(cell) for cell in cells]
    for column in COLUMNS:
        if names.count(column) > 1:
            raise TableError(f"row {line} has the column {column!r} twice.")
        if column not in names and column != "split":
            unknown = ", ".join(repr(cell[:40]) for cell in cells if fold(cell) not in COLUMNS)
            hint = f" Unknown columns: {unknown[:200]}." if unknown else ""
            raise TableError(f"row {line}, the header, has no column {column!r}.{hint}")
    return delimiter, line, cells


def parse(text: str, folder: Path) -> Table:
    delimiter, header_line, header = find_header(text)
    names = [fold(cell) for cell in header]
    while not names[-1]:
        names.pop()
    rows = []
    for line, cells in whole_records(text, delimiter):
        if line <= header_line or cells == header:
            continue
        if delimiter == ";" and names[-1] == "keywords":
            # Typed without quotes, the keywords are the rest of the row.
            cells[len(names) - 1 :] = [";".join(cells[len(names) - 1 :])]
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
