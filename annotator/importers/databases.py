"""Reads another program's SQLite database, which that program may have open.

SQLite makes or changes files beside a database even to read it, unless it is told that the file
is immutable, and then it ignores the write-ahead log. So a database with a log is read from a copy.
"""

import math
import shutil
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from annotator.importers.entries import Unreadable

LOGS = ("-wal", "-journal")
COPY_ATTEMPTS = 3
BUSY = "It keeps changing while it is read. Wait until its program is idle, or close that."
# Size and time of last change, by the ending that a file adds to the database's name.
Versions = dict[str, tuple[int, int]]


@contextmanager
def opened(path: Path) -> Iterator[sqlite3.Connection]:
    """Rows can be read by column name. A fault in the database is raised as `Unreadable`."""
    try:
        with _address(path.resolve()) as uri, closing(sqlite3.connect(uri, uri=True)) as database:
            database.row_factory = sqlite3.Row
            database.text_factory = lambda text: text.decode(errors="replace")
            yield database
    except sqlite3.Error as error:
        raise Unreadable(f"It is damaged, or not a catalogue of this kind ({error}).") from error
    except OSError as error:
        raise Unreadable(f"It cannot be read: {error.strerror}.") from error


def columns_of(database: sqlite3.Connection, table: str) -> set[str]:
    """Empty if this version of the program has no such table."""
    return {row[0] for row in database.execute("SELECT name FROM pragma_table_info(?)", [table])}


def text(value: object) -> str:
    """Of a column, which in SQLite may hold any type."""
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return "" if value is None else str(value)


def number(value: object) -> float | None:
    with suppress(ValueError):
        return found if math.isfinite(found := float(text(value))) else None
    return None


def paths_in_tree(rows: Mapping[int, tuple[int | None, str]]) -> dict[int, tuple[str, ...]]:
    """Of each row's parent and name, by id. Rows without a name are passed over, and loops cut."""
    paths = {}
    for start in rows:
        line: dict[int, str] = {}
        at: int | None = start
        while at is not None and at in rows and at not in line:
            line[at] = rows[at][1]
            at = rows[at][0]
        paths[start] = tuple(filter(None, reversed(line.values())))
    return paths


@contextmanager
def _address(path: Path) -> Iterator[str]:
    before = _versions(path)
    if len(before) == 1:
        yield f"{path.as_uri()}?immutable=1"
        if _versions(path)[""] != before[""]:
            raise Unreadable(BUSY)
        return
    for _ in range(COPY_ATTEMPTS):
        with TemporaryDirectory(prefix="tagkin-catalogue-") as folder:
            copy = Path(folder, "copy")
            # A log goes when its program closes, which the comparison below notices.
            with suppress(FileNotFoundError):
                for ending in before:
                    shutil.copyfile(f"{path}{ending}", f"{copy}{ending}")
            if (after := _versions(path)) == before:
                yield copy.as_uri()
                return
            before = after
    raise Unreadable(BUSY)


def _versions(path: Path) -> Versions:
    status = path.stat()
    versions = {"": (status.st_size, status.st_mtime_ns)}
    for ending in LOGS:
        with suppress(FileNotFoundError):
            if (status := Path(f"{path}{ending}").stat()).st_size:
                versions[ending] = (status.st_size, status.st_mtime_ns)
    return versions
