"""Which reader takes which file."""

from pathlib import Path

from annotator.errors import Refused
from annotator.importers import apple_photos, digikam, lightroom, spreadsheet
from annotator.importers.entries import Reader

# These say where files are, and add them.
CATALOGUES: tuple[Reader, ...] = (lightroom.READER, digikam.READER, apple_photos.READER)
# These only edit photos that a library has.
TABLES: tuple[Reader, ...] = (spreadsheet.READER,)


def is_catalogue(path: str) -> bool:
    return any(reader.accepts(Path(path)) for reader in CATALOGUES)


def reader_for(name: str) -> Reader:
    for reader in (*CATALOGUES, *TABLES):
        if reader.accepts(Path(name)):
            return reader
    raise Refused(
        f"{name} is none of a Lightroom catalogue (.lrcat), a digiKam database (digikam4.db), "
        "an Apple Photos library (.photoslibrary) and a spreadsheet (.csv, .tsv, .xlsx)."
    )
