"""What one small change costs in a library of 100,000 photos, against one of 10,000.

Each figure is the CPU time of all that follows the change: the request, every step and job of the
workers, and the next search. One warm process does it all, so the database's own time counts on
SQLite only. A ratio of 1x means that the cost does not grow with the library, and 0.1x that it
grows in step. TAGKIN_GROWTH_MILLION=1 compares 1,000,000 with 10,000 on PostgreSQL, by the clock.
"""

import json
import os

from benchmarks.figures import Figure
from benchmarks.libraries import POSTGRESQL, SQLITE, copy_of, made_installation


def run(quick: bool) -> list[Figure]:
    million = os.environ.get("TAGKIN_GROWTH_MILLION")
    database, count = (POSTGRESQL, 1_000_000) if million else (SQLITE, 100_000)
    small = costs(10_000, database)
    large = small if quick else costs(count, database)
    return [Figure(name, took, "ms", small[name]) for name, took in large.items()]


def costs(count: int, database: str) -> dict[str, float]:
    with copy_of(made_installation(count, database)) as tagkin:
        tagkin.env |= {"TAGKIN_FACES": "off", "TAGKIN_TEXT": "off"}
        tagkin.run("search", "")
        code = f"from benchmarks.small_changes import main; main({str(tagkin.folder)!r})"
        done = tagkin.run("shell", "--no-imports", "-c", code, timeout=3600)
    return dict(json.loads(done.stdout.splitlines()[-1]))
