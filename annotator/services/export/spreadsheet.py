"""CSV that a spreadsheet opens as text and numbers, and that `import --keywords` reads back."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Sequence

from annotator.models.paths import printable
from annotator.models.photo_fields import EXPORTED
from annotator.queries.photos import Details

COLUMNS = ("id", "path", "keywords", "predicted", "rejected", *EXPORTED, "text")
FORMULA = re.compile(r"""[\s"]*[=+\-@＝＋－＠]""")
# Where the list separator is a semicolon, Excel starts a cell after these in spite of the quotes.
FALSE_BREAK = re.compile(r"""([;\t\r\n])(?="*[=+\-@＝＋－＠])""")
# It looks the same, separates nothing, and Unicode normalisation turns it into ";" on import.
INERT_SEMICOLON = "\u037e"


def header() -> bytes:
    """Without the mark, Excel would not take it for UTF-8."""
    return codecs.BOM_UTF8 + _csv([COLUMNS])


def rows(photos: Iterable[Details]) -> bytes:
    return _csv(map(_row, photos))


def _csv(lines: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(lines)
    return text.getvalue().encode()


def _row(details: Details) -> list[object]:
    record = details.record()
    record |= {
        # Without a file, its bare name would import onto whichever picture has that now.
        "path": printable(record["path"] or f"{details.photo.name} (gone)"),
        "taken": record["taken"] and record["taken"].replace("T", " "),
        "offset": record["offset"] and f"UTC{record['offset']}",
        **{name: _list(record[name]) for name in ("keywords", "predicted", "rejected")},
    }
    return [_text(cell) if isinstance(cell := record[name], str) else cell for name in COLUMNS]


def _list(keywords: Iterable[str]) -> str:
    """An apostrophe would become part of the first keyword; an empty item before it does not."""
    cell = "; ".join(keyword.replace(";", INERT_SEMICOLON) for keyword in keywords)
    return f"; {cell}" if FORMULA.match(cell) else cell


def _text(cell: str) -> str:
    cell = FALSE_BREAK.sub(lambda at: INERT_SEMICOLON if at[1] == ";" else f"{at[1]}'", cell)
    return f"'{cell}" if FORMULA.match(cell) else cell
