"""One row of a spreadsheet as an entry. A bad cell is left out, and the others count."""

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeVar

from annotator import tables
from annotator.importers import spreadsheet_cells as cells
from annotator.importers.entries import Album, Entry, Omission
from annotator.importers.spreadsheet_cells import BadCell
from annotator.importers.spreadsheet_columns import MEANINGS, meaning_of
from annotator.importers.spreadsheet_dates import Dates, dates_of, with_precision
from annotator.importers.spreadsheet_formulas import FORMULA_ERROR, unguarded, without_apostrophes
from annotator.importers.spreadsheet_sheets import Asking, Column, Sheet, samples
from annotator.keyword_limits import MAX_LEVELS, MAX_NAME
from annotator.metadata import keywords, values
from annotator.metadata.moments import Moment, Precision
from annotator.metadata.record import Address, KeywordPath, Placement
from annotator.wording import fold, tidy

T = TypeVar("T")

TEXTS = ("title", "caption", "label", "creator", "copyright", "identifier")
LISTS = ("keywords", "rejected", "albums")
SEPARATORS = {"semicolon": "Semicolons only", "comma": "Commas too"}
EMPTY = dict.fromkeys(TEXTS, "") | dict.fromkeys(("favourite", "picked", "hidden"), False)


@dataclass
class Rows:
    """Reads the rows of one sheet, and gathers their albums and faults."""

    sheet: Sheet
    folder: Path
    asking: Asking
    omissions: list[Omission] = field(default_factory=list)
    albums: dict[str, Album] = field(default_factory=dict)
    # The place in the sheet of the row that is being read.
    at: int = 0

    def __post_init__(self) -> None:
        self.columns = {meaning: self.sheet.holding(meaning) for meaning in MEANINGS}
        dated = [*self.columns["taken"], *self.columns["year"]]
        self.dates = {
            column.name: dates_of(column.cells, self.asking, f":{column.name}" * (place > 0))
            for place, column in enumerate(dated)
        }
        lists = (column for meaning in LISTS for column in self.columns[meaning])
        self.separators = {column.name: self._separators(column) for column in lists}

    def _separators(self, column: Column) -> str:
        """Agencies and ExifTool list with commas, but "Smith, John" may be one name."""
        if not (with_commas := [cell for cell in column.cells if "," in cell]):
            return "[;\n]"
        default = None
        is_our_form = any(fold(one.name) == "path" for one in self.columns["path"])
        semicolons = sum(";" in cell for cell in column.cells)
        commas = sum(cell.count(",") > 1 and ";" not in cell for cell in with_commas)
        if is_our_form or semicolons > commas:
            default = "semicolon"
        elif commas > semicolons:
            default = "comma"
        label = f"What separates the items in “{column.name}”"
        name = f"separator:{column.name}"
        answer = self.asking.ask(name, label, SEPARATORS, default, samples(with_commas))
        return "[;,\n]" if answer == "comma" else "[;\n]"

    def entries(self) -> Iterator[Entry]:
        for place, row in enumerate(self.sheet.rows):
            self.at = place
            entry = Entry(self._path(), where=f"Row {row}", is_export=self.sheet.is_export)
            self._clear(entry)
            self._set_values(entry)
            if not entry.path and not entry.values.get("identifier"):
                self.omissions.append(Omission("The row names no photo.", entry.where))
                continue
            self._set_date(entry)
            entry.placement = self._placement() or entry.placement
            entry.turn = self._first("turn", cells.turn)
            entry.keywords = self._keywords("keywords")
            entry.rejected = self._keywords("rejected")
            entry.albums = self._albums()
            yield entry

    def _filled(self, meaning: str) -> Iterator[Column]:
        for column in self.columns[meaning]:
            if cell := column.cells[self.at]:
                if FORMULA_ERROR.fullmatch(cell):
                    self._omit(column, "The cell holds a formula's error.")
                else:
                    yield column

    def _omit(self, column: Column, cause: str) -> None:
        cell = samples([column.cells[self.at]])
        where = f"Row {self.sheet.rows[self.at]}, {column.name}: {cell}"
        self.omissions.append(Omission(cause, where))

    def _read(self, column: Column, parse: Callable[[str], T | None]) -> T | None:
        try:
            return parse(unguarded(column.cells[self.at]))
        except BadCell as error:
            self._omit(column, str(error))
            return None

    def _first(self, meaning: str, parse: Callable[[str], T | None]) -> T | None:
        found = None
        for column in self._filled(meaning) if self.columns[meaning] else ():
            value = self._read(column, parse)
            if found is None:
                found = value
            elif meaning in TEXTS and value != found:
                self._omit(column, f"Another column gives the {meaning}.")
        return found

    def _path(self) -> str:
        path = self._first("path", lambda cell: None if "\0" in cell else cell) or ""
        if path and not re.search(r"[/\\]", path) and (folder := self._first("folder", str)):
            path = f"{folder}/{path}"
        if path and os.path.isfile(beside := tables.locate(path, self.folder)):  # noqa: PTH113
            return str(beside)
        return path.replace("\\", "/")

    def _clear(self, entry: Entry) -> None:
        """Only this column erases. A filled cell in the same row counts before it."""
        for column in self._filled("cleared"):
            for item in filter(str.strip, re.split("[;,]", column.cells[self.at])):
                name = (meaning_of(item) or [""])[0]
                if name == "place":
                    entry.placement = Placement(None, "")
                elif name == "position":
                    entry.clears_position = True
                elif name in (*EMPTY, "rating"):
                    entry.values[name] = EMPTY.get(name)
                else:
                    names = ", ".join([*EMPTY, "rating", "place", "position"])
                    self._omit(column, f"What can be emptied is {names}.")

    def _set_values(self, entry: Entry) -> None:
        found: dict[str, object] = {name: self._first(name, values.prose) for name in TEXTS}
        found |= {name: self._first(name, cells.yes_or_no) for name in ("favourite", "hidden")}
        found["rating"], flag = (
            self._first("rating", cells.rating),
            self._first("picked", cells.flag),
        )
        if flag is not None:
            found["picked"] = flag > 0
        if flag == -1 or self._first("reject", cells.yes_or_no):
            found["rating"] = -1
        entry.values |= {name: it for name, it in found.items() if it not in (None, "")}

    def _set_date(self, entry: Entry) -> None:
        moment = self._moment()
        if moment:
            whole = moment
            moment = self._first("time", lambda cell: _at_time(whole, cell)) or moment
            timed = moment
            moment = self._first("precision", lambda cell: with_precision(timed, cell)) or moment
        offset = self._first("offset", cells.offset)
        if moment and moment.has_time and moment.offset is None:
            moment = replace(moment, offset=offset)
        entry.moment, entry.offset = moment, None if moment and moment.has_time else offset

    def _moment(self) -> Moment | None:
        for column in self._filled("taken"):
            if moment := self._read(column, self.dates[column.name].read):
                return moment
        for column in self._filled("year"):
            if year := self._read(column, self.dates[column.name].read):
                month = self._first("month", lambda cell: _narrowed(year, cell, Precision.YEAR))
                day = month and self._first("day", lambda it: _narrowed(month, it, Precision.MONTH))  # noqa: B023
                return day or month or year
        return None

    def _placement(self) -> Placement | None:
        parts = (self._first(part, tidy) or "" for part in ("place", "city", "state", "country"))
        name, position = str(Address(*dict.fromkeys(filter(None, parts)))), self._position()
        return Placement(position, name) if name or position else None

    def _position(self) -> tuple[float, float] | None:
        north, east = (self._first(side, str) or "" for side in ("north", "east"))
        faults = len(self.omissions)
        latitude = self._first("latitude", lambda cell: cells.coordinate(cell, "NS", north))
        longitude = self._first("longitude", lambda cell: cells.coordinate(cell, "EW", east))
        if latitude is None and longitude is None:
            return self._first("position", cells.position)
        if len(self.omissions) > faults and None in (latitude, longitude):
            return None
        column = next(self._filled("longitude" if latitude is None else "latitude"))
        return self._read(column, lambda _: cells.checked_position(latitude, longitude))

    def _items(self, column: Column) -> list[str]:
        cell = without_apostrophes(column.cells[self.at])
        return [*filter(None, map(tidy, re.split(self.separators[column.name], cell)))]

    def _keywords(self, meaning: str) -> tuple[KeywordPath, ...] | None:
        found: list[KeywordPath] = []
        for column in sorted(self._filled(meaning), key=lambda one: "|" not in one.cells[self.at]):
            # A flat list beside a hierarchical one repeats its levels.
            covered = keywords.levels(found)
            for path in filter(None, map(keywords.split, self._items(column))):
                if len(path) > MAX_LEVELS or max(map(len, path)) > MAX_NAME:
                    limits = f"{MAX_LEVELS} levels, of {MAX_NAME} characters each"
                    self._omit(column, f"A keyword can have {limits}.")
                elif len(path) > 1 or fold(path[0]) not in covered:
                    found.append(path)
        return tuple(keywords.distinct(found)) or None

    def _albums(self) -> dict[str, float] | None:
        names = [name for column in self._filled("albums") for name in self._items(column)]
        for name in names:
            self.albums.setdefault(fold(name), Album(fold(name), (name,)))
        return dict.fromkeys(map(fold, names), float(self.at)) or None


def _narrowed(moment: Moment, cell: str, precision: Precision) -> Moment | None:
    """A year to its month, or a month to its day."""
    if moment.precision != precision:
        raise BadCell("The date in this row is not exact enough for it.")
    return Dates().read(f"{moment.isoformat()}-{cell}")


def _at_time(moment: Moment, cell: str) -> Moment | None:
    if moment.precision > Precision.DAY:
        raise BadCell("The date in this row is not exact enough for it.")
    try:
        return Dates().read(f"{moment.clock.date()} {cell.replace('.', ':', ':' not in cell)}")
    except BadCell:
        raise BadCell("Write a time such as 14:30.") from None
