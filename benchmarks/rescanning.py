"""A rescan of unchanged files, against the least that it could take: `find` statting them."""

import tempfile
from pathlib import Path

from benchmarks.figures import Figure
from tests.installation import Installation

# It runs in a process with the library's database, as a worker would.
TIMING = """
import subprocess, time
from annotator.services.accounts import libraries
from annotator.services.ingest import scanning
from annotator.services.ingest import sources

def walk(path):
    subprocess.run(["find", path, "-type", "f", "-size", "+0c"], check=True)

def best(work):
    times = []
    for _ in range(5):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)

source = sources.add(libraries.first_library(), {root!r})
assert scanning.scan(source).changed == {count}
assert scanning.scan(source).changed == 0
print(best(lambda: scanning.scan(source)), best(lambda: walk({root!r})))
"""


def run(quick: bool) -> list[Figure]:
    count, figures = 5_000 if quick else 100_000, []
    for per_folder in (20, 1_000):
        with tempfile.TemporaryDirectory() as scratch, Installation(scratch) as tagkin:
            root = Path(scratch).resolve() / "photos"
            for number in range(count):
                folder = root / f"{number // 5_000}" / f"{number // per_folder}"
                folder.mkdir(parents=True, exist_ok=True)
                # A rescan opens no file, so their content does not matter.
                (folder / f"IMG_{number}.jpg").touch()
            tagkin.run("search", "")
            ours, walking = map(
                float, tagkin.python(TIMING.format(root=str(root), count=count)).split()
            )
        work = f"rescan of {count:,} unchanged files, {per_folder:,} to a folder"
        figures.append(Figure(work, ours, "s", walking, "0.33x"))
    return figures
