"""Reads and writes previews, and asks for a trimming whenever enough have been written.

A preview's time in storage is when it was last viewed, so viewing writes nothing to the database.
"""

from contextlib import suppress
from typing import cast

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import Error as DatabaseError

from annotator import storage
from annotator.models import Job
from annotator.services.work import jobs

FOLDER = "previews"
# Of the room: how much a process writes before it asks for a trimming, and how much that leaves.
WRITTEN_SHARE, TRIMMED_SHARE = 0.05, 0.9

# A bucket has the same methods.
stored = cast(storage.AtomicFolderStorage, default_storage)
_written = 0


def room() -> float | None:
    """In bytes, or None if all are kept."""
    return (
        None if settings.TAGKIN_PREVIEWS == "on-import" else settings.TAGKIN_PREVIEW_CACHE_MB * 1e6
    )


def read(name: str) -> bytes:
    return storage.read(name) if room() is None else stored.use(name)


def write(name: str, data: bytes) -> None:
    global _written
    storage.write(name, data)
    _written += len(data)
    if (most := room()) is not None and _written >= WRITTEN_SHARE * most:
        # The next preview asks again.
        with suppress(DatabaseError):
            request_trimming()
            _written = 0


def request_trimming() -> None:
    if room() is not None:
        jobs.request(None, Job.Kind.TRIM)
