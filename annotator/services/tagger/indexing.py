"""Builds the snapshots that make nearest-neighbour search quick in large libraries."""

import uuid
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any

from django.core.files import File
from django.core.files.storage import default_storage
from numpy.typing import NDArray

from annotator.index.snapshots import UnusableSnapshot, check_format, write_snapshot
from annotator.models import Job, Library
from annotator.progress import Progress, no_progress
from annotator.queries.bulk import chunks, integers
from annotator.queries.catalogue import indexes
from annotator.queries.tagger import features
from annotator.services.editing import editing, photos_phrase
from annotator.storage import scratch_path
from annotator.vision.kinds import KINDS

INDEXED = (indexes.MEANING, indexes.LOOK)
LEAST_PHOTOS, LEAST_TAIL = 4000, 2500


def is_due(library: Library, kind: str) -> bool:
    """Whether so many vectors have come since the snapshot that scanning them is slow."""
    snapshot = indexes.snapshot_of(library, kind)
    # Growing with the library keeps the total cost of rebuilding about linear.
    limit = max(LEAST_TAIL, library.slots_used // 40)
    if library.slots_used <= LEAST_PHOTOS:
        return False
    newer = features.current(library, kind).filter(
        revision__gt=snapshot.revision if snapshot else -1
    )
    return newer[limit:].exists()


def discard_outdated(library: Library) -> None:
    """After an upgrade, so that they are built again before a search needs them."""
    for snapshot in library.snapshots.all():
        # Storage that is away says nothing of the file.
        with suppress(OSError):
            try:
                _check(snapshot.stored_as)
            except UnusableSnapshot as error:
                indexes.discard(library, snapshot, error)


@lru_cache(maxsize=1024)
def _check(stored_as: str) -> None:
    with default_storage.open(stored_as) as file:
        check_format(file)


def run_job(job: Job, progress: Progress) -> str:
    assert job.library is not None
    return (
        f"Indexed {photos_phrase(build(job.library, job.arguments['kind_of_features'], progress))}."
    )


def build(library: Library, kind: str, progress: Progress = no_progress) -> int:
    library.refresh_from_db()
    # Whatever is stored from here on has a later revision, and so goes in the tail as well.
    revision = library.revision
    slots = integers(
        features.current(library, kind).order_by("slot").values_list("slot"), 1
    ).ravel()

    def batches() -> Iterator[NDArray[Any]]:
        for done, chunk in enumerate(chunks(slots.tolist(), 4000)):
            progress(4000 * done / len(slots), "Indexing")
            yield indexes.vectors(kind, features.stored(library, kind, chunk)[0])

    name = f"indexes/{library.pk}/{kind}-{uuid.uuid4().hex}"
    with scratch_path() as path:
        write_snapshot(path, slots, batches(), indexes.dimensions(kind), kind == indexes.MEANING)
        with path.open("rb") as file:
            default_storage.save(name, File(file))
    with editing(library, wake=False):
        former = library.snapshots.filter(kind=kind)
        outdated = list(former.values_list("stored_as", flat=True))
        former.delete()
        library.snapshots.create(
            kind=kind,
            version=KINDS[kind].version,
            revision=revision,
            size=len(slots),
            stored_as=name,
        )
    for old in outdated:
        default_storage.delete(old)
    return len(slots)
