"""Applying a made Lightroom catalogue to a library that has read its files, and doing so again.

Each photo has six of 3,000 keywords and a capture time, and is in a collection. Half have a rating,
a third a title and a caption, a fifth a named face, a tenth a corrected date, a tenth a position
that its file lacks, and one in fifty a turn. Its files are empty, as no step here opens one.
"""

import json
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from typing import Any

import django

import annotation_site  # noqa: F401
from annotator.metadata.moments import EPOCH
from benchmarks.figures import Figure
from tests.catalogues import Lightroom
from tests.installation import Installation

PER_FOLDER, KEYWORDS, COLLECTIONS, PEOPLE = 250, 3000, 300, 100
FIRST_SECOND = 1_200_000_000
# As much XMP as Lightroom keeps of a camera's RAW.
CAMERA_XMP = " ".join(f'exif:Setting{number}="{number}/100"' for number in range(150))


def run(quick: bool) -> list[Figure]:
    count = 10_000 if quick else 100_000
    with tempfile.TemporaryDirectory() as scratch, Installation(scratch) as tagkin:
        tagkin.run("search", "")
        command = [sys.executable, "-m", "benchmarks.catalogues", str(count), scratch]
        measured = json.loads(subprocess.check_output(command, env=tagkin.env))
    photos = f"a Lightroom catalogue of {count:,} photos"
    return [
        Figure(f"previewing {photos}", measured["preview"], "s"),
        Figure(f"applying {photos}", measured["first"], "s", target="" if quick else "60 s"),
        Figure("its CPU time", measured["first CPU"], "s"),
        Figure("the longest that it holds the library's lock", measured["lock"], "s"),
        Figure("importing it again, unchanged", measured["again"], "s"),
    ]


def path_of(number: int) -> str:
    return f"{number // 5000}/{number // PER_FOLDER}/IMG_{number}.jpg"


def make_catalogue(folder: Path, count: int) -> Path:
    made, chance = Lightroom(folder / "Made.lrcat", "D:/Photos", "photos/"), random.Random(1)
    made.run("BEGIN")
    for number in range(count):
        outing = random.Random(number // 50)
        taken = EPOCH + timedelta(seconds=FIRST_SECOND + 60 * number + 3600 * (number % 10 == 0))
        is_described = number % 3 == 0
        image = made.photo(
            path_of(number),
            [f"Kind {k % 30}|Word {k}" for k in chance.sample(range(KEYWORDS), 6)],
            title=f"Title of photo {number}" * is_described,
            caption=f"What happened on outing {number // 50}, frame {number}." * is_described,
            xmp=f'exif:DateTimeOriginal="{taken.isoformat()}" {CAMERA_XMP}',
            captureTime=taken.isoformat(),
            orientation="BC" if number % 50 == 7 else "AB",
            rating=chance.choice([None] * 5 + [1, 2, 3, 4, 5]),
            pick=chance.choice([0] * 8 + [1, -1]),
            colorLabels=chance.choice([""] * 8 + ["Red", "Green"]),
        )
        made.collection(f"Trips|Trip {chance.randrange(COLLECTIONS)}", [image])
        if number % 5 == 0:
            made.face(image, f"People|Person {chance.randrange(PEOPLE)}", (0.2, 0.2, 0.4, 0.5))
        if number // 50 % 10 == 0:
            north, east = outing.uniform(44, 52), outing.uniform(0, 20)
            made.place(image, north + chance.random() / 100, east + chance.random() / 100)
    made.run("COMMIT")
    made.database.close()
    return made.path


def make_library(root: Path, count: int) -> Any:
    from annotator.models import File, Photo
    from annotator.services.accounts import libraries
    from annotator.services.editing import editing
    from annotator.services.ingest import scanning, sources
    from annotator.services.upserts import update_rows
    from benchmarks.filling import insert

    for number in range(count):
        (path := root / path_of(number)).parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    library = libraries.first_library()
    scanning.scan(sources.add(library, str(root)))
    with editing(library) as edit:
        rows = [(n, f"IMG_{n}.jpg", f"{n:064x}", FIRST_SECOND + 60 * n) for n in range(count)]
        same = {"library": library, "revision": edit.revision, "width": 600, "height": 400}
        insert(Photo, ("slot", "name", "fingerprint", "taken_seconds"), rows, **same)
        edit.library.slots_used = count
        ids = dict(library.photos.values_list("name", "id"))
        files = [(pk, ids[name]) for pk, name in library.files.values_list("id", "name")]
        metadata = json.dumps({f"field {n}": "some value" for n in range(35)} | {"orientation": 1})
        update_rows(File, ["photo"], files, state=int(File.State.READY), metadata=metadata)
    return library


@contextmanager
def timing_locks() -> Iterator[list[float]]:
    from annotator.services.imports import applying

    held, editing = [0.0], applying.editing

    @contextmanager
    def timed(*arguments: Any) -> Iterator[Any]:
        start = time.perf_counter()
        with editing(*arguments) as edit:
            yield edit
        held.append(time.perf_counter() - start)

    applying.editing = timed
    yield held
    applying.editing = editing


def measure(count: int, folder: Path) -> dict[str, float]:
    from annotator.progress import no_progress
    from annotator.services.imports import passes, runs

    library = make_library(folder / "photos", count)
    path, measured = str(make_catalogue(folder, count)), {}
    with timing_locks() as held:
        for name in ("preview", "first", "again"):
            work = passes.preview if name == "preview" else passes.apply
            start, cpu = time.perf_counter(), time.process_time()
            report = work(runs.at_path(library, path), no_progress)
            measured[name] = time.perf_counter() - start
            measured[f"{name} CPU"] = time.process_time() - cpu
            assert report.found == count
            assert report.changes.get("put in albums", 0) == (0 if name == "again" else count)
    return measured | {"lock": max(held)}


if __name__ == "__main__":
    django.setup()
    print(json.dumps(measure(int(sys.argv[1]), Path(sys.argv[2]).resolve())))
