"""Excel's workbooks, with each cell as the text that its owner sees."""

import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import closing
from datetime import datetime
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from annotator.importers.entries import Unreadable
from annotator.tables import MAX_BYTES, Record

DAMAGED = (
    "It is damaged, protected by a password, or not an Excel workbook. Save it again as .xlsx."
)


def sheet_records(path: Path, choose: Callable[[list[str]], str]) -> list[Record]:
    """`choose` gets the names of the sheets that have something in them."""
    import openpyxl

    try:
        with ZipFile(path) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_BYTES:
                raise Unreadable(f"A workbook may hold at most {MAX_BYTES >> 20} MB unpacked.")
        # It warns of each feature that it would not keep in saving.
        with (
            warnings.catch_warnings(action="ignore", category=UserWarning),
            path.open("rb") as file,
            closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as book,
        ):
            shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            filled = [sheet.title for sheet in shown if next(_records(sheet), None)]
            return list(_records(book[choose(filled)])) if filled else []
    except Unreadable:
        raise
    except OSError as error:
        raise Unreadable(f"It cannot be read: {error.strerror or error}.") from error
    except Exception as error:  # openpyxl has no error of its own for a faulty part
        raise Unreadable(DAMAGED) from error


def _records(sheet: Any) -> Iterator[Record]:
    # Some programs state a wrong size, at which reading would stop.
    sheet.reset_dimensions()
    for row, cells in enumerate(sheet.iter_rows(), 1):
        if any(texts := ["" if cell.value is None else _text(cell) for cell in cells]):
            yield row, texts


def _text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, str):
        # Excel's way to store a carriage return.
        return value.replace("_x000D_", "").strip()
    if isinstance(value, datetime):
        return _date(value, re.sub(r'"[^"]*"|\[[^]]*]|\\.', "", cell.number_format.lower()))
    if isinstance(value, int | float) and not isinstance(value, bool):
        # A number such as 0042 or 1987.10 has its zeros only in the format.
        if digits := re.fullmatch(r"(0+)(?:\.(0+))?", cell.number_format):
            decimals = len(digits[2] or "")
            if round(value, decimals) == value:
                return f"{value:0{len(digits[0])}.{decimals}f}"
        return f"{value:.15g}"
    return str(value)


def _date(value: datetime, shown: str) -> str:
    """Excel stores a typed "May 1962" as the first of May, and shows it without the day."""
    if "h" in shown or value.time() != datetime.min.time():
        return value.isoformat(" ", "seconds")
    if "d" in shown or value.day > 1:
        return value.date().isoformat()
    return value.date().isoformat()[: 7 if "m" in shown or value.month > 1 else 4]
