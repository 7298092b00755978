"""Second copies of uploads, which the first release left when one came twice at once.

It named a stored upload by 20 digits of its SHA-256. Today's names differ, so none of this can
hit an upload that is just arriving.
"""

from contextlib import suppress
from pathlib import PurePosixPath

from django.core.files.storage import default_storage
from django.db.models import QuerySet

from annotator import storage
from annotator.imaging.errors import Unreadable
from annotator.imaging.sandbox import isolated
from annotator.metadata.inspection import inspect
from annotator.models import Library, Photo
from annotator.services import stored_files

DIGITS = 20


def _digest_in(name: str) -> str:
    return PurePosixPath(name).name[:DIGITS]


def _strays(library: Library) -> set[str]:
    stored = set(stored_files.names_under(f"{stored_files.UPLOADS}/{library.pk}"))
    return stored - set(library.files.filter(folder=None).values_list("stored_as", flat=True))


def discard_second_copies(library: Library) -> None:
    if strays := _strays(library):
        uploads = library.files.filter(folder=None).values_list("stored_as", flat=True)
        firsts = {_digest_in(name): name for name in uploads}
        stored_files.discard(
            name
            for name in strays
            if (first := firsts.get(_digest_in(name))) and default_storage.exists(first)
        )


def discard_emptied(library: Library, emptied: QuerySet[Photo]) -> None:
    """Their uploads' rows are gone, so only the pixels can tell."""
    fingerprints = set(emptied.values_list("fingerprint", flat=True))
    for name in _strays(library) if fingerprints else ():
        with suppress(Unreadable, FileNotFoundError), storage.on_disk(name) as path:
            found = isolated(inspect, path)
            if found.fingerprint in fingerprints and _digest_in(name) == found.sha256[:DIGITS]:
                stored_files.discard([name])
