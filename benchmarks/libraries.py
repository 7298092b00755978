"""Large made libraries as real installations. They are kept in the cache folder between runs."""

import os
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import psycopg

from benchmarks.figures import CannotRun, cache_folder
from tests.installation import Installation

SQLITE, POSTGRESQL = "SQLite", "PostgreSQL"


def made_installation(count: int, database: str, trained: bool = True) -> Installation:
    folder = cache_folder() / f"library-{database.lower()}-{count}"
    variables = {
        "DATABASE_URL": "",
        "REDIS_URL": "",
        "TAGKIN_WORKERS": "",
        "TAGKIN_DAILY_BACKUPS": "0",
    }
    if database == POSTGRESQL:
        if not (os.environ.get("DATABASE_URL") and os.environ.get("REDIS_URL")):
            raise CannotRun("DATABASE_URL and REDIS_URL must name servers that it may use")
        name = f"tagkin_benchmark_{count}"
        if not (folder / "filled").exists():
            _administer(f"DROP DATABASE IF EXISTS {name} WITH (FORCE)", f"CREATE DATABASE {name}")
        variables["DATABASE_URL"] = _database_url(name)
        variables["REDIS_URL"] = os.environ["REDIS_URL"]
    tagkin = Installation(folder, **variables)
    if not (folder / "filled").exists():
        shutil.rmtree(tagkin.home, ignore_errors=True)
        tagkin.run("search", "")
        command = [sys.executable, "-m", "benchmarks.filling", str(count)]
        subprocess.run(command, env=tagkin.env, check=True)
        (folder / "filled").touch()
    if trained and not (folder / "trained").exists():
        train(tagkin)
    return tagkin


@contextmanager
def copy_of(original: Installation) -> Iterator[Installation]:
    """For benchmarks that change the library."""
    name = "tagkin_benchmark_copy"
    with tempfile.TemporaryDirectory(dir=cache_folder()) as scratch:
        variables = {**original.env, "TAGKIN_HOME": str(Path(scratch) / "home")}
        shutil.copytree(original.home, variables["TAGKIN_HOME"])
        if url := original.env["DATABASE_URL"]:
            template = f"TEMPLATE {urlsplit(url).path[1:]} STRATEGY FILE_COPY"
            _administer(f"DROP DATABASE IF EXISTS {name}", f"CREATE DATABASE {name} {template}")
            variables["DATABASE_URL"] = _database_url(name)
        os.sync()
        with Installation(scratch, **variables) as copy:
            yield copy
    if url:
        _administer(f"DROP DATABASE {name} WITH (FORCE)")


def _administer(*statements: str) -> None:
    with psycopg.connect(os.environ["DATABASE_URL"], autocommit=True) as server:
        for statement in statements:
            server.execute(statement)


def _database_url(name: str) -> str:
    return urlsplit(os.environ["DATABASE_URL"])._replace(path=f"/{name}").geturl()


def train(tagkin: Installation) -> None:
    tagkin.run("train", timeout=7200)
    (tagkin.folder / "trained").touch()


def memory_mb() -> float:
    """The summed proportional set sizes of all this process's descendants."""
    total = 0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            total += process.memory_full_info().pss
    return total / 1e6


class Memory:
    """The peak of `memory_mb`."""

    def __enter__(self) -> "Memory":
        self.peak_mb, self._stop = 0.0, threading.Event()
        self._thread = threading.Thread(target=self._watch)
        self._thread.start()
        return self

    def _watch(self) -> None:
        while not self._stop.wait(2):
            self.peak_mb = max(self.peak_mb, memory_mb())

    def __exit__(self, *exception: object) -> None:
        self._stop.set()
        self._thread.join()
