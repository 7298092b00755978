"""The first stage of import: a file becomes a photo with a thumbnail and its own keywords."""

import logging
import math
import os
import time
from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

from django.conf import settings

from annotator import storage
from annotator.imaging.errors import Unreadable, Unsupported
from annotator.imaging.formats import MEDIA_SUFFIXES
from annotator.imaging.sandbox import isolated
from annotator.metadata.inspection import inspect
from annotator.metadata.record import Inspection, Layer, Layers
from annotator.models import File, Library
from annotator.models.photo_fields import FROM_PICTURE
from annotator.models.work import Priority
from annotator.queries.bulk import chunks
from annotator.queries.work.backlog import unread
from annotator.services.editing import editing
from annotator.services.ingest.photo_files import said_by
from annotator.services.ingest.recording import Reading, Recorder, compare_ahead
from annotator.services.ingest.scanning import rescan_soon
from annotator.services.ingest.sidecar_files import Sidecars, open_sidecars, uploaded_with
from annotator.services.ingest.vanished import OfflinePhotos
from annotator.services.photos.pictures import rendition_name
from annotator.wording import storable

log = logging.getLogger(__name__)
BATCH_SECONDS = 1.5
# A broken file that was written to this recently may just be unfinished.
SETTLING_SECONDS = 5


@dataclass(frozen=True)
class Failure:
    state: File.State
    problem: str
    # The fault may be the disk's, as when it is unmounted for a moment.
    may_pass: bool = False


STILL_WRITTEN = Failure(File.State.PENDING, "")


def read_files(library: Library, files: list[File], seconds: float = BATCH_SECONDS) -> None:
    """Read as many of these claimed files as fit in a moment, and free the others."""
    deadline = time.monotonic() + seconds
    outcomes: dict[int, Reading | Failure] = {}
    offline = OfflinePhotos(library)
    for file in files:
        outcome = outcomes[file.pk] = _read(file)
        if isinstance(outcome, Reading) and outcome.found.thumbnail:
            _store_renditions(library, outcome.found)
            compare_ahead(file, outcome, offline)
        if time.monotonic() > deadline:
            break

    signatures = {file.pk: file.signature for file in files}
    with editing(library, wake=False) as edit:
        mine = File.objects.filter(pk__in=signatures, worker=files[0].worker_id)
        recorder = Recorder(edit)
        for file in mine.select_related("folder", "photo").order_by("id"):
            # A scan may have seen it change again since.
            if file.pk not in outcomes or file.signature != signatures[file.pk]:
                continue
            if isinstance(outcome := outcomes[file.pk], Failure):
                _record_failure(file, outcome)
            else:
                recorder.add(file, outcome)
        mine.update(worker=None)
        recorder.finish()
    if all(outcome is STILL_WRITTEN for outcome in outcomes.values()):
        time.sleep(0.5)


def _store_renditions(library: Library, found: Inspection) -> None:
    for recipe, data in (("thumbnails", found.thumbnail), ("previews", found.preview)):
        if data:
            storage.write(rendition_name(recipe, library.pk, found.fingerprint), data)


def read_now(library: Library, file_ids: Collection[int]) -> None:
    """Read those of these files that wait, without waiting for a worker. None is claimed."""
    waiting = library.files.filter(unread(), pk__in=file_ids).select_related("folder")
    for _, held in groupby(waiting.order_by("worker", "id"), lambda file: file.worker_id):
        for batch in chunks(held, 50):
            read_files(library, batch, seconds=math.inf)


def _read(file: File) -> Reading | Failure:
    outcome: Reading | Failure
    try:
        if file.folder is None:
            with storage.on_disk(file.stored_as) as path:
                return _inspect(file, path, uploaded_with(file), file.modified)
        path = Path(file.path)
        before = path.stat()
        outcome = _inspect(file, path, open_sidecars(file), before.st_mtime_ns / 1e9)
        after = path.stat()
    except OSError as error:
        if file.folder:
            problem = f"{error.strerror}. It is tried again at the next scan."
            return Failure(File.State.FAILED, problem, may_pass=True)
        if not isinstance(error, FileNotFoundError | PermissionError):
            raise
        return Failure(File.State.FAILED, f"{error.strerror or 'The stored file is gone'}.")
    grew = (before.st_size, before.st_mtime_ns) != (after.st_size, after.st_mtime_ns)
    broken = outcome.found.damaged if isinstance(outcome, Reading) else _is_picture(file)
    recent = 0 <= time.time() - after.st_mtime < SETTLING_SECONDS
    return STILL_WRITTEN if (broken and recent) or (grew and _is_picture(file)) else outcome


def _is_picture(file: File) -> bool:
    return file.folder is None or Path(file.name).suffix.lower() in MEDIA_SUFFIXES


def _inspect(file: File, path: Path, sidecars: Sidecars, modified: float) -> Reading | Failure:
    with_preview = settings.TAGKIN_PREVIEWS == "on-import"
    try:
        found = isolated(inspect, path, sidecars.contents, file.name, _earlier(file), with_preview)
    except Unreadable as error:
        for note in getattr(error, "__notes__", ()):
            log.info("%s: %s", file, note)
        skip = isinstance(error, Unsupported) and not _is_picture(file)
        return Failure(File.State.SKIPPED if skip else File.State.FAILED, storable(str(error)))
    return Reading(_as_first_known(file, found), sidecars, modified)


def _as_first_known(file: File, found: Inspection) -> Inspection:
    """These formats' fingerprints depend on how a release decodes them. A copy must still match."""
    if found.format not in ("heic", "raw"):
        return found
    copies = File.objects.filter(library=file.library_id, sha256=found.sha256)
    # Those without an orientation are of the first release, which left them unturned.
    known = copies.filter(metadata__has_key="orientation").values_list("fingerprint", flat=True)
    return replace(found, fingerprint=known.first() or found.fingerprint)


def _earlier(file: File) -> Inspection | None:
    """What was found when it was last read, to spare decoding a picture that has not changed."""
    if file.photo_id is None:
        return None
    # The first release did not note the orientation, and left a HEIC unturned by it.
    if file.format == "heic" and "orientation" not in file.metadata:
        return None
    return Inspection(
        **{name: getattr(file, name) for name in ("sha256", "size", "fingerprint", "format")},
        **{name: said_by(file)[name] for name in FROM_PICTURE if name != "name"},
        is_raw=file.is_raw,
        thumbnail=b"",
        layers=Layers(Layer()),
    )


def _record_failure(file: File, failure: Failure) -> None:
    row = File.objects.filter(pk=file.pk)
    priority = Priority.LAST if failure is STILL_WRITTEN else file.priority
    row.update(state=failure.state, problem=failure.problem, priority=priority)
    if failure.may_pass:
        # The next scan then takes it for changed.
        row.update(signature="")
        if not os.path.lexists(file.path):
            rescan_soon(file)
    if failure.state == File.State.FAILED:
        log.info("%s: %s", file, failure.problem)
