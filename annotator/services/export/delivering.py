"""Sends a delivery on its way: as a zip that is made while it is sent, or into a folder."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from zlib import crc32

from django.contrib.auth.models import User
from stream_zip import MemberFile

from annotator.bundles import bundle_of
from annotator.errors import Refused
from annotator.models import Job, Library, Photo
from annotator.models.paths import printable
from annotator.progress import Progress, no_progress
from annotator.queries.photos import Details
from annotator.services.export import agencies, choosing
from annotator.services.export.choosing import these
from annotator.services.export.delivery import Delivery, Recipe
from annotator.services.export.destination import Destination, checked_folder, inside_bundle
from annotator.services.export.outcomes import Outcome
from annotator.services.export.saving import place_copy, problem_with, sha256_of
from annotator.services.photos import downloads
from annotator.services.work import jobs

NOTES = "Read me.txt"


def zipped(library: Library, photo_ids: Sequence[int], delivery: Delivery) -> Iterator[bytes]:
    """One copy at a time is on the disk, and a piece of it in memory."""
    return downloads.zip_of(_members(these(library, photo_ids), delivery))


def _members(photos: Iterator[Details], delivery: Delivery) -> Iterator[MemberFile]:
    for name, path, photo in delivery.files(photos):
        with path.open("rb") as source:
            dated = photo.taken if photo else datetime.now()
            yield downloads.streamed_member(name, source, path.stat().st_size, dated)
    lines: list[str] = []
    for heading, notes in (("Left out:", delivery.failures), ("Check:", delivery.warnings)):
        lines += [heading, *notes, ""] if notes.count else []
    if lines:
        yield downloads.made_member(NOTES, "\n".join(lines).encode())


def write_zip(library: Library, photo_ids: Sequence[int], delivery: Delivery, path: Path) -> None:
    if bundle := bundle_of(os.path.realpath(path)):
        raise Refused(f"{printable(str(path))}: {inside_bundle(bundle)}.")
    try:
        # It must not take the place of any file, which might be an original.
        with path.open("xb") as file, ExitStack() as unfinished:
            unfinished.callback(path.unlink)
            file.writelines(zipped(library, photo_ids, delivery))
            unfinished.pop_all()
    except OSError as error:
        raise Refused(problem_with(str(path), error)) from error


def csv_alone(library: Library, photo_ids: Sequence[int], delivery: Delivery) -> bytes:
    """With the names that a zip of the same photos has."""
    if delivery.agency is None:
        raise Refused("Choose an agency.")
    sheet = agencies.Sheet(delivery.agency)
    too_long = Refused(
        f"One CSV holds fewer than {agencies.MOST_ROWS:,} photos, and 1 MB. Choose fewer photos, "
        "or export the copies, which come with as many CSVs as they need."
    )
    if len(photo_ids) >= agencies.MOST_ROWS:
        raise too_long
    for details in these(library, photo_ids):
        if sheet.add(delivery.row(details, delivery.name_of(details))):
            raise too_long
    return sheet.take()


def write_folder(
    library: Library,
    photo_ids: Sequence[int],
    to: str,
    recipe: Recipe,
    progress: Progress = no_progress,
) -> Outcome:
    """A photo's earlier copy is replaced. If any other file has its name, it is numbered."""
    destination = Destination(to, embed=True)
    destination.prepare()
    root, outcome = destination.root, Outcome()
    assert root is not None
    selection = f"csv{crc32(repr(list(photo_ids)).encode())}"

    def owner(photo: Photo | None) -> str:
        return f"{library.pk}-{photo.pk if photo else selection}:"

    def is_taken(name: str, photo: Photo | None) -> bool:
        path = root / name
        if path.is_symlink() or path.is_dir():
            return True
        return path.exists() and not destination.is_own_copy(owner(photo) + sha256_of(path))

    def counted() -> Iterator[Details]:
        for done, details in enumerate(these(library, photo_ids)):
            progress(done / len(photo_ids), f"{done:,} of {len(photo_ids):,} photos")
            yield details

    delivery = Delivery(recipe, is_taken)
    try:
        for name, path, photo in delivery.files(counted()):
            outcome.count(place_copy(destination, path, root / name, root, owner(photo)))
    except OSError as error:
        raise Refused(problem_with(str(root), error)) from error
    outcome.problems += delivery.failures
    outcome.failed = delivery.failures.count
    outcome.warnings += delivery.warnings
    return outcome


def request(library: Library, user: User, photo_ids: Sequence[int], to: str, recipe: Recipe) -> Job:
    """Queue `write_folder`. What is sure to fail is refused now."""
    to = checked_folder(user, to)
    Destination(to, embed=True)
    photos = choosing.as_runs(photo_ids)
    return jobs.request(library, Job.Kind.EXPORT, photos=photos, to=to, recipe=asdict(recipe))
