"""Takes keywords out again: as JSON, as CSV, or as XMP for other photo programs."""

import json
from array import array
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path

from django.contrib.auth.models import User

from annotator.errors import Refused
from annotator.models import Job, Library, Photo
from annotator.progress import Progress, no_progress
from annotator.queries.bulk import chunks
from annotator.queries.photos import Details, details_of
from annotator.queries.search.search import search
from annotator.services.export import spreadsheet
from annotator.services.export.catching_up import catch_up
from annotator.services.export.destination import Destination
from annotator.services.work import jobs
from annotator.wording import storable

PROBLEMS_KEPT = 100
PHOTOS_AT_ONCE = 500


def matching(library: Library, query: str = "") -> Iterator[Details]:
    """A bad query is refused at once; the photos are read as they are asked for."""
    return these(library, array("q", _ids(library, query)))


def _ids(library: Library, query: str) -> list[int]:
    ids = search(library, query, complete=True, with_hidden=not query.strip()).ids()
    return ids if query.strip() else sorted(ids)


def these(library: Library, photo_ids: Iterable[int]) -> Iterator[Details]:
    for chunk in chunks(photo_ids, 200):
        found = Photo.objects.defer("searchable").in_bulk(chunk)
        own = [found[pk] for pk in chunk if pk in found and found[pk].library_id == library.pk]
        yield from details_of(library, own)


def json_lines(photos: Iterable[Details]) -> Iterator[bytes]:
    for some in chunks(photos, 200):
        # ASCII, so that a path that is not UTF-8 survives as escapes.
        yield "".join(f"{json.dumps(details.record())}\n" for details in some).encode()


def csv_lines(photos: Iterable[Details]) -> Iterator[bytes]:
    yield spreadsheet.header()
    yield from map(spreadsheet.rows, chunks(photos, 200))


@dataclass
class Outcome:
    """Counts of files, and "path: cause" for each that could not be written."""

    written: int = 0
    unchanged: int = 0
    problems: list[str] = field(default_factory=list)

    def count(self, result: bool | str) -> None:
        if isinstance(result, str):
            self.problems.append(result)
        elif result:
            self.written += 1
        else:
            self.unchanged += 1

    def __str__(self) -> str:
        return (
            f"{self.written:,} written, {self.unchanged:,} up to date already, "
            f"{len(self.problems):,} failed."
        )


def write_xmp(
    library: Library,
    query: str = "",
    to: str = "",
    embed: bool = False,
    predictions: bool = False,
    progress: Progress = no_progress,
) -> Outcome:
    """Sidecars beside the originals or under `to`; with `embed`, copies that hold the keywords."""
    from annotator.services.export.writer import Writer

    destination, ids = Destination(to, embed), sorted(_ids(library, query))
    destination.prepare()
    outcome, done = Outcome(), 0
    for chunk in chunks(ids, PHOTOS_AT_ONCE):
        catch_up(library, chunk)
        writer, written_before = Writer(destination, embed, predictions), outcome.written
        for details in these(library, chunk):
            progress(done / len(ids), f"{done:,} of {len(ids):,} photos")
            done += 1
            for result in writer.write(details):
                outcome.count(result)
        # So that a later change in a sidecar can be told from what was written here.
        if outcome.written > written_before and destination.root is None:
            catch_up(library, chunk)
    return outcome


def request(
    library: Library,
    user: User,
    query: str = "",
    to: str = "",
    embed: bool = False,
    predictions: bool = False,
) -> Job:
    """Queue `write_xmp`. What is sure to fail is refused now."""
    to = to.strip()
    if to and not user.is_superuser:
        raise Refused("Only the server's administrator can export into another folder.")
    if to and (storable(to) != to or not Path(to).is_absolute()):
        raise Refused("Give the folder's whole path, starting with /.")
    Destination(to, embed)
    search(library, query)
    return jobs.request(
        library, Job.Kind.EXPORT, query=storable(query), to=to, embed=embed, predictions=predictions
    )


def run_job(job: Job, progress: Progress) -> str:
    assert job.library is not None
    outcome = write_xmp(job.library, **job.arguments, progress=progress)
    problems = [storable(problem) for problem in outcome.problems[:PROBLEMS_KEPT]]
    job.result = asdict(outcome) | {"failed": len(outcome.problems), "problems": problems}
    if problems:
        raise Refused(f"{outcome} {problems[0]}")
    return str(outcome)
