"""Which stored files are a library's, and deleting them once nothing needs them."""

import re
import secrets
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from datetime import timedelta
from pathlib import PurePosixPath

from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotator.models import File, Import, Job, Leftover, ModelVersion
from annotator.progress import Progress, no_progress
from annotator.queries.bulk import chunks
from annotator.services.photos.pictures import rendition_folders

UPLOADS, IMPORTS = "uploads", "imports"
# How long a catalogue or spreadsheet that was uploaded waits to be imported.
IMPORTS_KEPT = timedelta(days=2)
# An upload's name starts with this many digits of its SHA-256.
DIGEST_LENGTH = 12
AT_ONCE = 2000
# As many as a request can wait for, even from a bucket.
WHILE_WAITING = 200


def new_upload_name(library_id: int, sha256: str, name: str) -> str:
    """Never one that was used before, so that deleting an old copy cannot hit a new one."""
    plain = PurePosixPath(re.sub(r"[^\w.-]+", "_", name).lstrip(".") or "photo")
    mark = sha256[:DIGEST_LENGTH] + secrets.token_hex(4)
    return f"{UPLOADS}/{library_id}/{sha256[:2]}/{mark}-{plain.stem[:48]}{plain.suffix[:8]}"


def folders_of(library_id: int) -> list[str]:
    kinds = (UPLOADS, IMPORTS, "models", "indexes")
    return [*(f"{kind}/{library_id}" for kind in kinds), *rendition_folders(library_id)]


def names_under(folder: str) -> Iterator[str]:
    """Without files that are still being written."""
    try:
        folders, names = default_storage.listdir(folder)
    except FileNotFoundError:
        return
    yield from (f"{folder}/{name}" for name in sorted(names) if not name.startswith("."))
    for inner in sorted(folders):
        yield from names_under(f"{folder}/{inner}")


def discard(names: Iterable[str]) -> None:
    """Have these deleted. Call it in the transaction that deletes their rows."""
    for chunk in chunks(names, AT_ONCE):
        Leftover.objects.bulk_create(Leftover(stored_as=name) for name in chunk)


@transaction.atomic
def discard_imports(runs: QuerySet[Import]) -> None:
    """Their uploaded files."""
    if names := dict(runs.exclude(stored_as="").values_list("id", "stored_as")):
        discard(names.values())
        Import.objects.filter(pk__in=names).update(stored_as="")
        transaction.on_commit(delete_some_leftovers)


def discard_old_imports() -> None:
    old = Import.objects.filter(created__lt=timezone.now() - IMPORTS_KEPT)
    discard_imports(old.exclude(job__state=Job.State.OPEN))


def delete_leftovers(progress: Progress = no_progress) -> None:
    while _delete_oldest(AT_ONCE):
        progress(0.9, "Deleting stored files")


def delete_some_leftovers() -> None:
    """The job deletes the others, and any that storage refuses just now."""
    with suppress(OSError):
        _delete_oldest(WHILE_WAITING)


def _delete_oldest(count: int) -> bool:
    oldest = dict(Leftover.objects.order_by("id").values_list("id", "stored_as")[:count])
    for name in set(oldest.values()) - in_use(oldest.values()):
        default_storage.delete(name)
    Leftover.objects.filter(pk__in=oldest).delete()
    return bool(oldest)


def in_use(names: Collection[str]) -> set[str]:
    """By any library: the first release's restore could leave two sharing their uploads."""
    used: set[str] = set()
    for folder, rows in (
        (UPLOADS, File.objects.filter(folder=None)),
        ("models", ModelVersion.objects),
    ):
        named = rows.filter(stored_as__in=[name for name in names if name.startswith(folder)])
        used.update(named.values_list("stored_as", flat=True))
    return used
