"""Asks for scans. A source has one that waits at most, which takes in later requests."""

import os
from collections.abc import Collection
from urllib.parse import quote, unquote_to_bytes

from django.db import transaction

from annotator.models import Job, Library, Source
from annotator.services.work import jobs

# With more changed folders than this, the whole source is scanned.
MOST_FOLDERS = 1000


def request(source: Source, folders: Collection[str] | None = None) -> Job:
    """A scan of these folders, without their subfolders, or else of the whole source."""
    # A name need not be UTF-8, and JSON must be.
    names = None if folders is None else {quote(os.fsencode(folder)) for folder in folders}
    with transaction.atomic():
        library = Library.objects.select_for_update().get(pk=source.library_id)
        waiting = library.jobs.filter(kind=Job.Kind.SCAN, state=Job.State.OPEN, worker=None)
        for job in waiting.filter(arguments__source=source.pk).select_for_update():
            earlier = job.arguments.get("folders")
            names = None if names is None or earlier is None else names | set(earlier)
            waiting.filter(pk=job.pk).update(arguments=_arguments(source, names))
        return jobs.request(library, Job.Kind.SCAN, **_arguments(source, names))


def _arguments(source: Source, names: set[str] | None) -> dict[str, object]:
    if names is None or len(names) > MOST_FOLDERS:
        return {"source": source.pk}
    return {"source": source.pk, "folders": sorted(names)}


def folders_of(job: Job) -> set[str] | None:
    names = job.arguments.get("folders")
    return None if names is None else {os.fsdecode(unquote_to_bytes(name)) for name in names}
