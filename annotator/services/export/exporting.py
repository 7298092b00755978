"""Takes keywords out again: as JSON, as CSV, or as XMP for other photo programs."""

import json
from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict

from django.contrib.auth.models import User

from annotator.errors import Refused
from annotator.models import Job, Library
from annotator.progress import Progress, no_progress
from annotator.queries.bulk import chunks
from annotator.queries.photos import Details
from annotator.queries.search.search import search
from annotator.queries.selections import selected
from annotator.services.export import choosing, spreadsheet
from annotator.services.export.catching_up import catch_up
from annotator.services.export.choosing import these
from annotator.services.export.destination import Destination, checked_folder
from annotator.services.export.outcomes import Outcome
from annotator.services.work import jobs
from annotator.wording import storable

PROBLEMS_KEPT = 100
PHOTOS_AT_ONCE = 500


def matching(library: Library, query: str = "") -> Iterator[Details]:
    """A bad query is refused at once; the photos are read as they are asked for."""
    return these(library, array("q", choosing.for_data(library, query)))


def json_lines(photos: Iterable[Details]) -> Iterator[bytes]:
    for some in chunks(photos, 200):
        # ASCII, so that a path that is not UTF-8 survives as escapes.
        yield "".join(f"{json.dumps(details.record())}\n" for details in some).encode()


def csv_lines(photos: Iterable[Details]) -> Iterator[bytes]:
    yield spreadsheet.header()
    yield from map(spreadsheet.rows, chunks(photos, 200))


def write_xmp(
    library: Library,
    query: str = "",
    to: str = "",
    embed: bool = False,
    predictions: bool = False,
    progress: Progress = no_progress,
    photo_ids: Sequence[int] | None = None,
) -> Outcome:
    """Sidecars beside the originals or under `to`; with `embed`, copies that hold the keywords.

    `photo_ids` take the place of the query.
    """
    from annotator.services.export.writer import Writer

    destination = Destination(to, embed)
    ids = sorted(choosing.for_data(library, query) if photo_ids is None else photo_ids)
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
    photo_ids: Sequence[int] | None = None,
) -> Job:
    """Queue `write_xmp`. What is sure to fail is refused now."""
    to = checked_folder(user, to)
    Destination(to, embed)
    search(library, query)
    which = (
        {"query": storable(query)} if photo_ids is None else {"photos": choosing.as_runs(photo_ids)}
    )
    return jobs.request(
        library, Job.Kind.EXPORT, **which, to=to, embed=embed, predictions=predictions
    )


def run_job(job: Job, progress: Progress) -> str:
    from annotator.services.export.delivering import write_folder
    from annotator.services.export.delivery import Recipe

    assert job.library is not None
    arguments = job.arguments | {"progress": progress}
    if "photos" in arguments:
        arguments["photo_ids"] = selected(job.library, arguments.pop("photos"))
    if "recipe" in arguments:
        outcome = write_folder(job.library, **arguments | {"recipe": Recipe(**arguments["recipe"])})
    else:
        outcome = write_xmp(job.library, **arguments)
    problems, warnings = (
        list(map(storable, lines[:PROBLEMS_KEPT])) for lines in (outcome.problems, outcome.warnings)
    )
    job.result = asdict(outcome) | {"problems": problems, "warnings": warnings}
    if problems:
        raise Refused(f"{outcome} {problems[0]}")
    return str(outcome)
