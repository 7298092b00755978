"""Uploads until they are searchable, while long jobs hold both workers."""

import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.calling import API, Caller
from benchmarks.figures import Figure, percentile, seconds
from benchmarks.libraries import SQLITE, copy_of, made_installation
from benchmarks.memory import SKIP_MADE_PHOTOS
from benchmarks.originals import camera_files

REQUEST = """
from annotator.models import Job, Library
from annotator.services.tagger import indexing, training
from annotator.services.work import jobs
library = Library.objects.get()
training.request(library, None, {}, False)
for kind in indexing.INDEXED:
    jobs.request(library, Job.Kind.INDEX, kind_of_features=kind)
jobs.request(None, Job.Kind.BACKUP)
jobs.request(library, Job.Kind.DUPLICATES)
"""


def run(quick: bool) -> list[Figure]:
    count, files = 10_000 if quick else 100_000, iter(sorted(camera_files(440).iterdir()))
    with copy_of(made_installation(count, SQLITE)) as tagkin:
        tagkin.env |= {"TAGKIN_WORKERS": "2", "TAGKIN_DAILY_BACKUPS": "1"}
        site = Caller(tagkin)
        tagkin.python(SKIP_MADE_PHOTOS)
        site.serve()
        calm = [upload(site, next(files)) for _ in range(5)]
        site.wait_until_idle()
        tagkin.python(REQUEST)
        times = list(while_busy(site, files))
    work = f"{len(times)} uploads during training, indexing, a backup and re-tagging of {count:,}"
    return [
        Figure(f"{work}, median", percentile(times, 50), "s", percentile(calm, 50), "2 s"),
        Figure(f"{work}, worst", max(times), "s"),
    ]


def upload(site: Caller, path: Path) -> float:
    return seconds(lambda: site.upload_until_searchable(path))


def while_busy(site: Caller, files: Iterator[Path]) -> Iterator[float]:
    while site.get(f"{API}progress/")["busy"]:
        yield upload(site, next(files))
        time.sleep(2)
