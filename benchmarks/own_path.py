"""Takes a simulated library through the real commands: import, train and export."""

import csv
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from annotator.arrays import Floats
from benchmarks.figures import cache_folder
from benchmarks.libraries import copy_of
from benchmarks.samples import labels
from benchmarks.simulating import Simulated
from tests.installation import Installation

VARIABLES = {
    "DATABASE_URL": "",
    "REDIS_URL": "",
    "TAGKIN_ENCODER": "",
    "TAGKIN_FACES": "off",
    "TAGKIN_DAILY_BACKUPS": "0",
}


def imported(name: str) -> Installation:
    """An untagged library of a whole data set. It is kept in the cache folder between runs."""
    tagkin = Installation(cache_folder() / f"untagged-{name}", **VARIABLES)
    if not (tagkin.folder / "filled").exists():
        shutil.rmtree(tagkin.home, ignore_errors=True)
        tagkin.run("search", "")
        command = [sys.executable, "-m", "benchmarks.seeding", labels(name).parent / "images"]
        subprocess.run(command, env=tagkin.env, check=True)
        (tagkin.folder / "filled").touch()
    return tagkin


@contextmanager
def holding(library: Simulated, name: str | None) -> Iterator[Installation]:
    """With its photos, which are all of the data set `name` or else are imported one by one."""
    if name:
        with copy_of(imported(name)) as tagkin:
            yield tagkin
        return
    with tempfile.TemporaryDirectory() as folder, Installation(folder, **VARIABLES) as tagkin:
        tagkin.run("import", *library.paths, timeout=3600)
        yield tagkin


def write_table(path: Path, library: Simulated, rows: np.ndarray, splits: bool = False) -> Path:
    """The given keywords of these rows. With `splits`, untagged ones are `test`, with the truth."""
    words, untagged = np.array(library.words), library.untagged
    with path.open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file)
        table.writerow(["path", "keywords", "split"][: 2 + splits])
        for row in rows:
            keywords = (library.truth if untagged[row] else library.given)[row]
            split = "test" if untagged[row] else "train"
            table.writerow([library.paths[row], ";".join(words[keywords]), split][: 2 + splits])
    return path


def suggested(tagkin: Installation, library: Simulated) -> Floats:
    """Gives the tags and retrains. (photos, words): each shown suggestion's confidence, else 0."""
    if len(rows := np.flatnonzero(~library.untagged)):
        table = write_table(tagkin.folder / "tags.csv", library, rows)
        tagkin.run("import", library.paths[rows[0]], "--keywords", table, timeout=3600)
        tagkin.run("train", timeout=3600)
    shown = {photo["path"]: photo["predicted"] for photo in tagkin.json("export")}
    # A file that repeats another is one photo with it.
    found = (shown.get(path, {}) for path in library.paths)
    return np.array([[one.get(word, 0) for word in library.words] for one in found], np.float32)
