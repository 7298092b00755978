"""Reads a spreadsheet with a row for each photo: CSV, TSV or an Excel workbook."""

from collections.abc import Mapping
from pathlib import Path

from annotator.importers.entries import Contents, Omission, Reader, Unreadable
from annotator.importers.spreadsheet_rows import Rows
from annotator.importers.spreadsheet_sheets import IGNORED, Asking, Unanswered, read_sheet
from annotator.tables import TableError

SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".xlsx", ".xlsm")
# These are accepted only to say how to save them.
OTHER_WORKBOOKS = (".xls", ".ods", ".numbers")
OVERLONG = (
    "The row has more cells than the header. Separate keywords with ';', and put a cell that "
    "holds the separator of columns in quotes."
)


def accepts(path: Path) -> bool:
    return path.suffix.lower() in (*SUFFIXES, *OTHER_WORKBOOKS)


def read(path: Path, answers: Mapping[str, str]) -> Contents:
    if path.suffix.lower() in OTHER_WORKBOOKS:
        raise Unreadable("This kind of workbook is not read. Save it as .xlsx or as CSV UTF-8.")
    asking = Asking(answers)
    contents = Contents(
        "Spreadsheet", f"table {path.name}", questions=asking.questions, is_edit=True
    )
    try:
        sheet = read_sheet(path, asking)
    except Unanswered:
        return contents
    except TableError as error:
        raise Unreadable(str(error)[:1].upper() + str(error)[1:]) from None
    rows = Rows(sheet, path.absolute().parent, asking)
    contents.entries = list(rows.entries())
    contents.albums = list(rows.albums.values())
    contents.omissions = [
        *(Omission("These columns are ignored.", one.name) for one in sheet.holding(IGNORED)),
        *(Omission(OVERLONG, f"Row {row}") for row in sheet.overlong),
        *rows.omissions,
    ]
    return contents


READER = Reader(accepts, read)
