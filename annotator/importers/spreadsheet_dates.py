"""A spreadsheet's dates. What one cell leaves open is settled for the whole column."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import datetime

from annotator.importers.spreadsheet_cells import BadCell
from annotator.importers.spreadsheet_sheets import Asking, samples
from annotator.metadata.moments import Moment, Precision
from annotator.metadata.typed_dates import EitherWay, NoCentury, NoDate, order_shown, typed_date
from annotator.wording import fold

UNDATED = re.compile(r"\[?(n\.? ?d|s\.? ?d|o\.? ?[dj]|undated|unknown|undatiert|n/a|[-–?]+)\.?]?")
ORDERS = {"day": "The day is first", "month": "The month is first"}
CENTURIES = {
    "1800": "1800 to 1899",
    "1900": "1900 to 1999",
    "2000": "2000 to 2099",
    "latest": "The last hundred years",
}


@dataclass
class Dates:
    """Reads the cells of one column."""

    # For dates with dots, and for the others.
    day_first: dict[bool, bool | None] = field(default_factory=dict)
    whole_year: Callable[[int], int] | None = None

    def read(self, cell: str) -> Moment | None:
        if UNDATED.fullmatch(fold(cell)):
            return None
        if re.fullmatch(r"\d{5}([.,]\d+)?", cell):
            raise BadCell("This is a spreadsheet's count of days. Format the column as dates.")
        shown = order_shown(cell)
        try:
            return typed_date(cell, shown and self.day_first.get(shown[0]), self.whole_year)
        except (EitherWay, NoCentury):
            # Its question is open, so nothing will be applied yet.
            return None
        except NoDate as error:
            raise BadCell(str(error)) from None


def dates_of(cells: list[str], asking: Asking, suffix: str = "") -> Dates:
    """`suffix` tells the questions on this column from those on another."""
    dates, distinct = Dates(), list(dict.fromkeys(filter(None, cells)))
    orders = {cell: order for cell in distinct if (order := order_shown(cell))}
    for dotted in (False, True):
        # What is no date either way round, such as 31/2/1950, shows nothing.
        alike = {cell: first for cell, (dots, first) in orders.items() if dots == dotted}
        shown = {first for cell, first in alike.items() if first is not None and _read(cell, first)}
        doubtful = [
            cell
            for cell, first in alike.items()
            if first is None and _read(cell, True) != _read(cell, False)
        ]
        if doubtful and not (dotted and False not in shown):
            default = ("day" if True in shown else "month") if len(shown) == 1 else None
            name = f"{'dotted-' * dotted}order{suffix}"
            hint = f"These could be either way round: {samples(doubtful)}"
            answer = asking.ask(name, "Day and month", ORDERS, default, hint)
            dates.day_first[dotted] = None if answer is None else answer == "day"
    if short := [cell for cell in distinct if _lacks_century(cell)]:
        label = "Years of two digits"
        if century := asking.ask(f"century{suffix}", label, CENTURIES, None, samples(short)):
            start = datetime.now().year - 99 if century == "latest" else int(century)
            dates.whole_year = lambda year: start + (year - start) % 100
    return dates


def _read(cell: str, day_first: bool) -> Moment | None:
    try:
        return typed_date(cell, day_first, lambda year: 2000 + year)
    except NoDate:
        return None


def _lacks_century(cell: str) -> bool:
    try:
        if not re.search(r"\d{4}", cell):
            typed_date(cell, day_first=True)
    except NoDate as error:
        return isinstance(error, NoCentury)
    return False


def with_precision(moment: Moment, cell: str) -> Moment:
    """ISO 8601 has no "about" or decade, and Excel makes the first of August of "1974-08".

    A date that is not the start of such a period was typed since, and stays as exact as it is.
    """
    if cell.upper() not in Precision.__members__:
        raise BadCell("A precision is time, day, month, year, about or decade.")
    precision, clock = Precision[cell.upper()], moment.clock
    year = clock.year - clock.year % 10 * (precision == Precision.DECADE)
    month = 1 if precision > Precision.MONTH else clock.month
    start = datetime(year, month, 1 if precision > Precision.DAY else clock.day)
    if precision > moment.precision and clock == start:
        return replace(moment, precision=precision, offset=None)
    return moment
