"""A spreadsheet's file as columns of text, each with what it holds."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from annotator import tables
from annotator.importers.entries import Question, Unreadable
from annotator.importers.spreadsheet_cells import ANSWERS, is_file_name
from annotator.importers.spreadsheet_columns import MEANINGS, meaning_of
from annotator.importers.spreadsheet_workbooks import sheet_records
from annotator.tables import Record
from annotator.wording import fold, tidy

IGNORED = "ignore"
# With a header, the name of the question what that column holds.
COLUMN_QUESTION = "column:"
CHOICES = {IGNORED: "Not imported"} | {name: one.label for name, one in MEANINGS.items()}
KEYS = ("path", "identifier")
MAX_COLUMNS, MAX_CELLS = 16_384, 50_000_000
# ExifTool writes thousands of columns. Those that are matched are always shown.
COLUMNS_SHOWN = 100
SAMPLES, SAMPLE_LENGTH = 3, 40


class Unanswered(Exception):
    """Nothing can be read until the last question has an answer."""


@dataclass
class Asking:
    answers: Mapping[str, str]
    questions: list[Question] = field(default_factory=list)

    def ask(
        self, name: str, label: str, choices: Mapping[str, str], default: str | None, hint: str = ""
    ) -> str | None:
        """An answer that is not among the choices leaves the question open."""
        answer = self.answers.get(name) or default
        answer = answer if answer in choices else None
        self.questions.append(Question(name, label, choices, answer, hint))
        return answer


@dataclass
class Column:
    # Its header, made unique.
    name: str
    # One for each row.
    cells: list[str]
    meaning: str = IGNORED
    rank: int = 0


@dataclass(frozen=True)
class Sheet:
    # As the spreadsheet numbers them.
    rows: list[int]
    columns: list[Column]
    # Rows that have more cells than the header, so that none of theirs can be trusted.
    overlong: list[int]
    # Whether `export --csv` wrote it.
    is_export: bool

    def holding(self, meaning: str) -> list[Column]:
        found = (column for column in self.columns if column.meaning == meaning)
        return sorted(found, key=lambda column: column.rank)


def samples(cells: list[str]) -> str:
    some = dict.fromkeys(islice(filter(None, cells), 100))
    texts = (tidy(cell[: SAMPLE_LENGTH + 1]) for cell in islice(some, SAMPLES))
    return " · ".join(it if len(it) <= SAMPLE_LENGTH else f"{it[:-1]}…" for it in texts)


def read_sheet(path: Path, asking: Asking) -> Sheet:
    def choose(names: list[str]) -> str:
        choices = {name: name for name in names}
        return (len(names) > 1 and asking.ask("sheet", "Sheet", choices, names[0])) or names[0]

    if path.suffix.lower() in (".xlsx", ".xlsm"):
        delimiter, records = "", sheet_records(path, choose)
        start, header = tables.likeliest_header(records, _meanings_in)
    else:
        text = _text(path, asking)
        delimiter, start, header = tables.find_header(text, _meanings_in)
        records = tables.whole_records(text, delimiter)
        # ExifTool's header can be longer than what was searched.
        header = next((cells for row, cells in records if row == start), header)
    if any(map(is_file_name, header)):
        raise Unreadable("Its first row must name the columns, such as File, Title and Keywords.")
    sheet = _sheet(header, [one for one in records if one[0] > start], delimiter)
    if not sheet.rows and not sheet.overlong:
        raise Unreadable(f"It has nothing below its header, row {start}.")
    _match_columns(sheet, asking)
    return sheet


def _text(path: Path, asking: Asking) -> str:
    data, named = tables.bytes_of(path), asking.answers.get("encoding")
    try:
        if not (named and b"\0" in data[:1000]):
            tables.decoded(data)
    except tables.WrongEncoding as wrong:
        choices = {
            name: f"{tables.CODE_PAGES[name]}: {cell}" for name, cell in wrong.readings.items()
        }
        if not (choices or named):
            raise
        hint = f"Row {wrong.row} is not in UTF-8. Choose the one that reads correctly."
        choices = {named: named} | choices if named else choices
        if not asking.ask("encoding", "Character set", choices, None, hint):
            raise Unanswered from wrong
    return tables.decoded(data, named)


def _meanings_in(cells: list[str]) -> int:
    """A row that has a file's name is no header, whatever else it says."""
    if any(map(is_file_name, cells)):
        return 0
    return len({found[0] for found in map(meaning_of, cells[:MAX_COLUMNS]) if found})


def _sheet(header: list[str], records: list[Record], delimiter: str) -> Sheet:
    width = max(place for place, cell in enumerate(header, 1) if cell)
    ends_in_list = (meaning_of(header[width - 1]) or [""])[0] == "keywords"
    kept, overlong = [], []
    for row, cells in records:
        if cells == header:
            continue
        if delimiter == ";" and ends_in_list:
            cells = tables.with_rest_joined(cells, width)
        # In a workbook, or under an empty header, a further cell is only a note in the margin.
        if delimiter and any(cells[len(header) :]):
            overlong.append(row)
        else:
            kept.append((row, cells))
    filled = sorted({place for _, cells in kept for place, cell in enumerate(cells) if cell})
    if len(filled) > MAX_COLUMNS or len(filled) * len(kept) > MAX_CELLS:
        raise Unreadable(f"A table may have {MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells.")
    columns, seen = [], Counter[str]()
    for place in filled:
        name = tidy("".join(header[place : place + 1]))[:100] or f"Column {place + 1}"
        seen[name] += 1
        cells = [cells[place] if place < len(cells) else "" for _, cells in kept]
        columns.append(Column(name if seen[name] == 1 else f"{name} ({seen[name]})", cells))
    return Sheet([row for row, _ in kept], columns, overlong, "predicted" in header)


def _match_columns(sheet: Sheet, asking: Asking) -> None:
    for column in sheet.columns:
        column.meaning, column.rank = meaning_of(column.name) or (IGNORED, 0)
    if not sheet.is_export:
        _match_by_cells(sheet)
    for column in sheet.columns:
        answer = asking.answers.get(COLUMN_QUESTION + column.name)
        if answer in CHOICES and answer != column.meaning:
            # What a person chose counts before what a header says.
            column.meaning, column.rank = answer, -1
    for place, column in enumerate(sheet.columns):
        name = COLUMN_QUESTION + column.name
        if place < COLUMNS_SHOWN or column.meaning != IGNORED or name in asking.answers:
            asking.ask(name, column.name, CHOICES, column.meaning, samples(column.cells))
    if sheet.columns and not any(map(sheet.holding, KEYS)):
        names = {column.name: column.name for column in sheet.columns}
        hint = "Each row needs a file's name or an identifier."
        if not (name := asking.ask("files", "The column of file names", names, None, hint) or ""):
            raise Unanswered
        next(column for column in sheet.columns if column.name == name).meaning = "path"


def _match_by_cells(sheet: Sheet) -> None:
    """Where the headers alone are silent or would mislead."""
    for column in sheet.columns if not sheet.holding("path") else ():
        some = list(islice(filter(None, column.cells), 100))
        if column.meaning == IGNORED and sum(map(is_file_name, some)) > len(some) / 2:
            column.meaning = "path"
            break
    for column in sheet.holding("rejected"):
        if all(fold(cell) in ANSWERS for cell in column.cells if cell):
            column.meaning = "reject"
    # Alone, "State" is as likely a print's condition.
    if not any(map(sheet.holding, ("place", "city", "country"))):
        for column in sheet.holding("state"):
            column.meaning = IGNORED
