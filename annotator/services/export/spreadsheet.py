"""CSV that a spreadsheet opens as text and numbers, and that `import --keywords` reads back."""

import codecs
import csv
import io
from collections.abc import Iterable, Sequence

from annotator.importers.spreadsheet_formulas import guarded, listed
from annotator.models import Photo
from annotator.models.paths import printable
from annotator.models.photo_fields import EDITABLE, EXPORTED
from annotator.queries.photos import Details

COLUMNS = (
    "id",
    "path",
    "keywords",
    "predicted",
    "rejected",
    *EXPORTED,
    "text",
    "albums",
    "cleared",
    "name",
)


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
        **{name: listed(record[name]) for name in ("keywords", "predicted", "rejected")},
        "albums": listed(album.distinct for album in details.albums),
        "cleared": listed(_cleared(details.photo)),
    }
    return [guarded(cell) if isinstance(cell := record[name], str) else cell for name in COLUMNS]


def _cleared(photo: Photo) -> list[str]:
    """What a person emptied. An empty cell would let the file's own value come back."""
    emptied = [name for name in EDITABLE if getattr(photo, name) in ("", None)]
    cleared = [name for name in emptied if name in photo.edited]
    if photo.is_placed_by_person and photo.latitude is None:
        cleared.append("position" if photo.place else "place")
    return cleared
