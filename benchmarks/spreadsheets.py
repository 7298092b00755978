"""A spreadsheet that catalogues a whole library, and searching by the identifiers that it gave.

Each row names its photo by folder and file, as an uploaded table does, and has an identifier, a
title, a date, a creator and two keywords.
"""

import csv
import json
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path

import django

import annotation_site  # noqa: F401
from benchmarks.catalogues import make_library, path_of
from benchmarks.figures import Figure, latencies, percentile
from tests.installation import Installation

SEARCHES = 30
DATES = ("ca. {}", "3.5.{}", "May {}", "23/5/{} 14:00")


def run(quick: bool) -> list[Figure]:
    count = 10_000 if quick else 100_000
    with tempfile.TemporaryDirectory() as scratch, Installation(scratch) as tagkin:
        tagkin.run("search", "")
        command = [sys.executable, "-m", "benchmarks.spreadsheets", str(count), scratch]
        measured = json.loads(subprocess.check_output(command, env=tagkin.env))
    return [Figure(name, value, unit) for name, value, unit in measured]


def mark_of(number: int) -> str:
    return f"MS {number // 1000}/{number % 1000}-a"


def make_table(path: Path, count: int) -> str:
    with path.open("w", newline="", encoding="utf-8") as file:
        table = csv.writer(file)
        table.writerow(["File", "Shelf mark", "Title", "Date", "Photographer", "Keywords"])
        for n in range(count):
            date, words = DATES[n % 4].format(1900 + n % 97), f"word {n % 500}; kind {n % 7}"
            table.writerow([path_of(n), mark_of(n), f"View {n}", date, f"Studio {n % 50}", words])
    return str(path)


def index_megabytes(count: int) -> float:
    from annotator.queries.catalogue.texts import FreeText
    from annotator.wording import tokens

    marks = [tokens(mark_of(number)) for number in range(count)]
    tracemalloc.start()
    index = FreeText().replacing(range(count), marks)
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert index.being(mark_of(7), count).sum() == 1
    return held / 1e6


def measure(count: int, folder: Path) -> list[tuple[str, float, str]]:
    from annotator.progress import no_progress
    from annotator.queries.search import completion
    from annotator.queries.search.search import search
    from annotator.services.export import exporting
    from annotator.services.imports import passes, runs

    library = make_library(folder / "photos", count)
    table, figures = make_table(folder / "table.csv", count), []

    def timed(name: str, work: Callable[[], object]) -> None:
        start = time.perf_counter()
        work()
        figures.append((f"{name} of {count:,} rows", time.perf_counter() - start, "s"))

    timed("previewing a table", lambda: passes.preview(runs.at_path(library, table), no_progress))
    timed("applying a table", lambda: passes.apply(runs.at_path(library, table), no_progress))
    library.refresh_from_db()
    assert search(library, mark_of(7)).count == 1
    timed("exporting a CSV", lambda: list(exporting.csv_lines(exporting.matching(library))))
    numbers = range(0, count, count // SEARCHES)
    requests: dict[str, Callable[[int], object]] = {
        "searching for": lambda n: search(library, mark_of(n)).page(),
        "completing": lambda n: completion.of_query(library, f'identifier:"{mark_of(n)[:-3]}'),
    }
    for name, request in requests.items():
        figures.append(
            (f"{name} an identifier, p95", percentile(latencies(request, numbers), 95), "ms")
        )
    return [
        *figures,
        (f"the index of {10 * count:,} identifiers", index_megabytes(10 * count), "MB"),
    ]


if __name__ == "__main__":
    django.setup()
    print(json.dumps(measure(int(sys.argv[1]), Path(sys.argv[2]).resolve())))
