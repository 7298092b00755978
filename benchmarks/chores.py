"""Everything else that users call, at 100,000 photos against 10,000.

A ratio of 0.1x or more means that the time grows no faster than the library.
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.browsing import keywords
from benchmarks.calling import API, PAGES, Caller
from benchmarks.figures import Figure, latencies, percentile, seconds
from benchmarks.libraries import SQLITE, copy_of, made_installation
from benchmarks.originals import camera_files
from benchmarks.samples import labels
from tests.installation import Installation


def run(quick: bool) -> list[Figure]:
    small = dict(chores(10_000))
    large = small if quick else dict(chores(100_000))
    figures = [Figure(name, took, "s", small[name]) for name, took in large.items()]
    with tempfile.TemporaryDirectory() as scratch, Installation(scratch) as tagkin:
        table = labels("coco1k" if quick else "corel5k")
        for cached in ("first run", "features cached"):
            took = seconds(lambda: tagkin.run("evaluate", table, timeout=3600))
            figures.append(Figure(f"evaluate {table.parent.name}, {cached}", took, "s"))
    return figures


def chores(count: int) -> Iterator[tuple[str, float]]:
    photo = next(camera_files(22).iterdir())
    with copy_of(made_installation(count, SQLITE)) as tagkin, tempfile.TemporaryDirectory() as out:
        commands = {
            "--help": ["search", "--help"],
            "search, a keyword": ["search", "sky"],
            "search, a description": ["search", "a dog running along the shore"],
            "similar by look": ["similar", photo],
            "similar by meaning": ["similar", photo, "--by=meaning"],
            "export --json": ["export", "--json"],
            "export --csv": ["export", "--csv"],
            "backup": ["backup", Path(out) / "backup"],
            "import of one file": ["import", photo],
        }
        for name, arguments in commands.items():
            yield f"command: {name}", seconds(lambda: tagkin.run(*arguments))  # noqa: B023
        with Installation(Path(out) / "new", DATABASE_URL="") as new:
            yield "command: restore", seconds(lambda: new.run("restore", Path(out) / "backup"))
        yield from on_the_site(Caller(tagkin))


def on_the_site(site: Caller) -> Iterator[tuple[str, float]]:
    site.serve()
    site.get(f"{API}photos/", q="a first description")
    for page in ("keywords", "folders", "albums", "duplicates", "jobs", "models"):
        yield f"{page} page, first visit", seconds(lambda: site.get(f"{PAGES}{page}/"))  # noqa: B023

    files = [(path.name, path.read_bytes()) for path in sorted(camera_files(440).iterdir())[-20:]]
    answered = latencies(lambda file: site.upload(*file), files)
    yield "upload of a camera JPEG until it is accepted, median", percentile(answered, 50) / 1000
    site.wait_until_idle()
    last = next(path for path in sorted(camera_files(440).iterdir())[100:])
    yield (
        "upload until searchable",
        seconds(lambda: (site.upload(last.name, last.read_bytes()), site.wait_until_idle())),
    )

    change = {}
    ids = list(range(1, 10_001))
    yield (
        "tagging 10,000",
        seconds(lambda: change.update(site.post(f"{API}batch/tag/", ids=ids, keywords=["bulk"]))),
    )
    site.wait_until_idle()
    yield "undoing that", seconds(lambda: site.post(f"{API}changes/{change['id']}/undo/"))
    site.wait_until_idle()
    distinct = {word["id"]: word["given"] for word in keywords(site, 200)}
    first, second = sorted(distinct, key=distinct.__getitem__)[-2:]
    yield (
        "merging the two commonest keywords",
        seconds(lambda: site.post(f"{API}keywords/{first}/merge/", into_id=second)),
    )
