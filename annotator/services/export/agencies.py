"""The CSVs that stock agencies read beside the files, within the limits that they document."""

import csv
import io
import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass

from annotator.errors import Refused
from annotator.wording import fold, tidy

# Adobe's, for one file. Shutterstock states none.
MOST_ROWS, MOST_BYTES = 5000, 1_000_000
ADOBE_CATEGORIES = range(1, 22)
FORMULA_START = re.compile(r"""^[\s"]*(?:[=+@＝＋＠][\s"]*)*([-－]?)""")


@dataclass(frozen=True)
class Agency:
    label: str
    columns: tuple[str, ...]
    # The field that is its text, and the one to take without that.
    texts: tuple[str, str]
    longest_text: int
    keywords: range
    # With the extension.
    longest_name: int | None = None
    takes_commas: bool = True

    @property
    def file_name(self) -> str:
        return f"{self.label.replace(' ', '')}.csv"


AGENCIES = {
    "adobe": Agency(
        "Adobe Stock",
        ("Filename", "Title", "Keywords", "Category", "Releases"),
        ("title", "caption"),
        longest_text=70,
        keywords=range(1, 50),
        longest_name=29,
        takes_commas=False,
    ),
    "shutterstock": Agency(
        "Shutterstock",
        ("Filename", "Description", "Keywords", "Categories"),
        ("caption", "title"),
        longest_text=200,
        keywords=range(7, 51),
    ),
}


def check_category(agency: str, category: str) -> None:
    if category and not agency:
        raise Refused("A category goes into an agency's CSV. Choose the agency.")
    if category and agency == "adobe" and category not in map(str, ADOBE_CATEGORIES):
        raise Refused("A category of Adobe Stock is its number, from 1 to 21.")
    if category.count(",") > 1 or len(category) > 100:
        raise Refused("Shutterstock takes one or two categories, such as Animals/Wildlife, Nature.")


def row(
    agency: Agency, name: str, fields: dict[str, str], keywords: Sequence[str], category: str
) -> tuple[bytes, list[str]]:
    """A file's line, and what the agency will miss in it."""
    text = next(filter(None, (fields[field] for field in agency.texts)), "").replace(";", ",")
    text = _inert(text if agency.takes_commas else text.replace(",", " "))
    short = next(iter(textwrap.wrap(text, agency.longest_text, break_on_hyphens=False)), "")
    # A comma or semicolon would part one keyword into two.
    cleaned = (_inert(re.sub("[,;]", " ", keyword)) for keyword in keywords)
    words = list({fold(word): word for word in cleaned if word}.values())
    least, most = agency.keywords[0], agency.keywords[-1]
    checks = {
        "It has no title or caption.": not text,
        f"Its {agency.columns[1].lower()} was cut to {agency.longest_text} characters.": (
            short != text
        ),
        f"It has {len(words)} keywords, and {agency.label} needs {least}.": len(words) < least,
        f"Only its first {most} of {len(words)} keywords are in the CSV.": len(words) > most,
    }
    cells = (name, short, ", ".join(words[:most]), _inert(category.replace(";", ",")), "")
    return line(cells[: len(agency.columns)]), [note for note, holds in checks.items() if holds]


def _inert(text: str) -> str:
    """Never a formula. The agency would publish the apostrophe that a spreadsheet hides."""
    text = tidy(text)
    start = FORMULA_START.match(text)
    if not (start and start[0].strip(' "')):
        return text
    return ("\N{MINUS SIGN}" if start[1] else "") + text[start.end() :]


def line(cells: Sequence[str]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerow(cells)
    return text.getvalue().encode()


class Sheet:
    """Gathers rows into files that are small enough."""

    def __init__(self, agency: Agency) -> None:
        self._header = line(agency.columns)
        self._rows: list[bytes] = []
        self._size = 0

    def add(self, row: bytes) -> bytes | None:
        """Returns the file so far, if the row has to start another."""
        is_full = len(self._rows) + 1 >= MOST_ROWS
        full = self.take() if is_full or self._size + len(self._header + row) > MOST_BYTES else None
        self._rows.append(row)
        self._size += len(row)
        return full

    def take(self) -> bytes:
        rows, self._rows, self._size = self._rows, [], 0
        return b"".join([self._header, *rows])
