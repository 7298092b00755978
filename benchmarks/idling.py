"""What a `serve` with five photos in each of ten libraries costs while nothing happens.

A tab is left open on it throughout. Writes are counted with strace, in a run of their own.
"""

import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import psycopg

from annotator.memory import REST_SECONDS
from benchmarks.calling import API, PAGES, Caller
from benchmarks.figures import CannotRun, Figure, seconds
from benchmarks.libraries import POSTGRESQL, SQLITE, memory_mb
from benchmarks.originals import camera_files
from tests.faults.tracing import syncs, traced_serve
from tests.installation import Installation, eventually

LIBRARIES, PHOTOS = 10, 5
# As in static/js/polling.js, for a page that nobody has touched for four minutes.
TAB_SECONDS = 60
FILL = """
from django.contrib.auth.models import User
from annotator.services.accounts import libraries
from annotator.services.ingest import sources
user = User.objects.create_superuser("benchmark")
for number in range({count}):
    sources.add(libraries.create(f"Library {{number}}", user), {folder!r})
"""
MAKE_DUE = """
from django.utils import timezone
from annotator.models import Source
Source.objects.filter(pk=1).update(next_scan=timezone.now(), last_scan=None)
"""


def run(quick: bool) -> list[Figure]:
    if not shutil.which("strace"):
        raise CannotRun("it needs strace")
    has_servers = os.environ.get("DATABASE_URL") and os.environ.get("REDIS_URL")
    figures: list[Figure] = []
    for database in (SQLITE, POSTGRESQL) if has_servers else (SQLITE,):
        with small_site(database, 2 if quick else LIBRARIES) as site:
            figures += writes(site, database, 1 if quick else 3)
            figures += costs(site, database, 1 if quick else 3)
    return figures


@contextmanager
def small_site(database: str, libraries: int) -> Iterator[Caller]:
    servers = {"DATABASE_URL": "", "REDIS_URL": ""} if database == SQLITE else {}
    with (
        tempfile.TemporaryDirectory() as scratch,
        Installation(scratch, TAGKIN_WORKERS="2", **servers) as tagkin,
    ):
        folder = Path(scratch, "photos")
        folder.mkdir()
        for path in sorted(camera_files(440).iterdir())[:PHOTOS]:
            shutil.copy2(path, folder)
        tagkin.run("prepare-model")
        tagkin.run("verify")
        tagkin.python(FILL.format(count=libraries, folder=str(folder)))
        yield Caller(tagkin)


def leave_open(site: Caller, minutes: int) -> None:
    for _ in range(minutes * 60 // TAB_SECONDS):
        site.get(f"{PAGES}status/")
        time.sleep(TAB_SECONDS)


def writes(site: Caller, where: str, minutes: int) -> Iterator[Figure]:
    with traced_serve(site.tagkin) as trace:
        site.connect()
        site.wait_until_idle()
        trace.wait_for_silence(20, patience=900)
        leave_open(site, minutes)
        calls = trace.since_last()
        yield Figure(f"writes in {minutes} idle minutes, {where}", len(calls), "", None, "0")
        site.tagkin.python(MAKE_DUE)
        eventually(lambda: site.get(f"{API}sources/")["results"][0]["last_scan"])
        calls = trace.wait_for_silence()
        synced = len(syncs(calls))
        yield Figure(f"writes of a rescan that finds nothing, {where}", len(calls) - synced, "")
        yield Figure(f"its syncs, {where}", synced, "")


def costs(site: Caller, where: str, minutes: int) -> Iterator[Figure]:
    first, second = sorted(camera_files(440).iterdir())[PHOTOS : PHOTOS + 2]
    site.serve()
    site.upload_until_searchable(first)
    site.wait_until_idle()
    time.sleep(REST_SECONDS + 20)
    url = site.tagkin.env.get("DATABASE_URL")
    before, done = cpu_seconds(), transactions(url) if url else 0
    leave_open(site, minutes)
    share = 100 * (cpu_seconds() - before) / (60 * minutes)
    yield Figure(f"share of a core, {where}", share, "%", None, "0.5 %")
    if url:
        yield Figure("transactions a minute, PostgreSQL", (transactions(url) - done) / minutes, "")
    yield Figure(f"memory (PSS), {where}", memory_mb(), "MB", None, "600 MB")
    took = seconds(lambda: site.upload_until_searchable(second))
    yield Figure(f"an upload after that, until searchable, {where}", took, "s", None, "2 s")


def cpu_seconds() -> float:
    total = 0.0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            total += sum(process.cpu_times()[:4])
    return total


def transactions(url: str) -> int:
    """Asked in another database, so that asking does not count."""
    count = "SELECT xact_commit + xact_rollback FROM pg_stat_database WHERE datname = %s"
    with psycopg.connect(os.environ["DATABASE_URL"], autocommit=True) as server:
        return int(server.execute(count, [urlsplit(url).path[1:]]).fetchone()[0])
