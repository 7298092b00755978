"""Which reader takes which file."""

from pathlib import Path

from annotator.errors import Refused
from annotator.importers import apple_photos, digikam, lightroom, spreadsheet
from annotator.importers.entries import Reader

# These say where files are, and add them. A spreadsheet only edits photos that a library has.
CATALOGUES: tuple[Reader, ...] = (lightroom.READER, digikam.READER, apple_photos.READER)


def is_catalogue(path: str) -> bool:
    return any(reader.accepts(Path(path)) for reader in CATALOGUES)


def reader_for(name: str) -> Reader:
    """The command takes a table under any name."""
    return next((one for one in CATALOGUES if one.accepts(Path(name))), spreadsheet.READER)


def require_known(name: str) -> None:
    if not is_catalogue(name) and not spreadsheet.READER.accepts(Path(name)):
        raise Refused(
            f"{name} is none of a Lightroom catalogue (.lrcat), a digiKam database (digikam4.db), "
            "an Apple Photos library (.photoslibrary) and a spreadsheet (.csv, .tsv, .xlsx)."
        )
