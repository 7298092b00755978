"""The changes that benchmarks/growth.py measures. It runs this in a copy of a made library."""

import json
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median

from django.contrib.auth.models import User
from django.core.files.base import ContentFile
from django.db import connection
from django.db.models import Count
from PIL import Image
from threadpoolctl import threadpool_limits

from annotator.models import File, Job, Library
from annotator.progress import no_progress
from annotator.queries.catalogue.vocabulary import vocabulary_of
from annotator.queries.keywords.review import review
from annotator.queries.search.search import search
from annotator.services.ingest import scan_requests, scanning, sources, uploads
from annotator.services.keywords import tagging
from annotator.services.photos import duplicates
from annotator.services.tagger import reviewing
from benchmarks.filling import PHOTOS_PER_FOLDER
from benchmarks.samples import labels
from tests.working import drain

ROUNDS = 3
# More files than this take longer to make than all the rest to measure.
MOST_FILES = 100_000
Change = Callable[[int], object]


class Changes:
    """Each method takes the number of the round."""

    def __init__(self, scratch: Path) -> None:
        self.library, self.user = Library.objects.get(), User.objects.get(username="benchmark")
        self.pictures = sorted(labels("coco1k").parent.rglob("*.jpg"))
        counted = self.library.keywords.annotate(count=Count("statements")).order_by("-count")
        self.keywords = list(counted[:60])
        self.root = scratch / "watched"
        for number in range(min(self.library.slots_used, MOST_FILES)):
            folder = self.root / f"{number // 10_000}" / f"{number // PHOTOS_PER_FOLDER}"
            folder.mkdir(parents=True, exist_ok=True)
            (folder / f"{number}.jpg").touch()
        self.source = sources.add(self.library, str(self.root))
        scanning.scan(self.source)
        # They stand for files that have been read.
        self.library.files.filter(state=File.State.PENDING).update(state=File.State.READY)
        # A migration may have asked for all files to be read again, and made photos have none.
        self.library.pending.all().delete()
        self.settle()

    def settle(self) -> None:
        drain(self.library, schedule=True)
        search(self.library, self.keywords[0].name).page()

    def upload(self, number: int) -> None:
        path = self.pictures[number]
        uploads.receive(self.library, self.user, ContentFile(path.read_bytes(), path.name))
        self.settle()

    def new_file(self, number: int, quality: int = 90) -> None:
        Image.open(self.pictures[100 + number]).save(
            self.root / f"0/0/new {number}.jpg", quality=quality
        )
        scan_requests.request(self.source, [str(self.root / "0/0")])
        self.settle()

    def keyword(self, number: int) -> None:
        tagging.tag(self.library, self.user, [2 + number], [self.keywords[10 + number].name])
        self.settle()

    def answers(self, number: int, count: int, among: slice) -> None:
        word = vocabulary_of(self.library).live[self.keywords[among][number].pk]
        asked = [one.photo.pk for one in review(self.library, word, count).questions]
        reviewing.answer(self.library, self.user, word.id, asked[::2], asked[1::2])
        self.library.refresh_from_db()
        review(self.library, word, count)

    def one_answer(self, number: int) -> None:
        self.answers(number, 1, slice(20, None))
        self.settle()

    def duplicates(self, number: int) -> None:
        Library.objects.update(slots_compared=self.library.slots_used - 1)
        duplicates.run_job(Job(library=self.library), no_progress)

    def all(self) -> Iterator[tuple[str, Change]]:
        yield "one upload", self.upload
        yield "one new file in a watched folder", self.new_file
        yield "one edited file", partial(self.new_file, quality=60)
        yield "the search for one photo's duplicates alone", self.duplicates
        yield "one keyword on one photo", self.keyword
        yield "one review answer", self.one_answer
        yield (
            "24 answers on the commonest keywords, until the next suggestions",
            partial(self.answers, count=24, among=slice(None)),
        )


def milliseconds(change: Change) -> float:
    """The median of a few rounds, after one that loads whatever is needed."""
    clock = time.process_time if connection.vendor == "sqlite" else time.perf_counter
    taken = []
    for number in range(ROUNDS + 1):
        start = clock()
        change(number)
        taken.append(1000 * (clock() - start))
    return median(taken[1:])


def main(scratch: str) -> None:
    with threadpool_limits(1):
        print(json.dumps([(name, milliseconds(one)) for name, one in Changes(Path(scratch)).all()]))
