"""The first stage of import: a file becomes a photo with a thumbnail and its own keywords."""

import hashlib
import logging
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from annotator import storage
from annotator.imaging.errors import Unreadable, Unsupported
from annotator.imaging.formats import PICTURE_SUFFIXES
from annotator.imaging.sandbox import isolated
from annotator.metadata.inspection import inspect
from annotator.metadata.places import place_name
from annotator.metadata.record import Inspection
from annotator.models import File, Library
from annotator.models.paths import printable
from annotator.models.photo_fields import FIELDS, FROM_METADATA
from annotator.models.photos import wall_clock_seconds
from annotator.models.work import Priority
from annotator.services.editing import Edit, editing
from annotator.services.ingest import photo_files
from annotator.services.ingest.file_keywords import KeywordChanges
from annotator.services.keywords import keyword_paths
from annotator.services.photos import emptied
from annotator.services.photos.pictures import rendition_name
from annotator.wording import fold, storable, tidy

log = logging.getLogger(__name__)
BATCH_SECONDS = 1.5
# A broken file that was written to this recently may just be unfinished.
SETTLING_SECONDS = 5
MAX_SIDECAR_BYTES = 20_000_000


@dataclass(frozen=True)
class Failure:
    state: File.State
    problem: str


STILL_WRITTEN = Failure(File.State.PENDING, "")


def read_files(library: Library, files: list[File]) -> None:
    """Read as many of these claimed files as fit in a moment, and free the others."""
    deadline = time.monotonic() + BATCH_SECONDS
    outcomes: dict[int, Inspection | Failure] = {}
    for file in files:
        outcome = outcomes[file.pk] = _read(file)
        if isinstance(outcome, Inspection):
            name = rendition_name("thumbnails", library.pk, outcome.fingerprint)
            storage.write(name, outcome.thumbnail)
        if time.monotonic() > deadline:
            break

    signatures = {file.pk: file.signature for file in files}
    with editing(library, wake=False) as edit:
        mine = File.objects.filter(pk__in=signatures, worker=files[0].worker_id)
        keywords, photo_ids = KeywordChanges(edit), set()
        for file in mine.select_related("folder", "photo").order_by("id"):
            # A scan may have seen it change again since.
            if file.pk in outcomes and file.signature == signatures[file.pk]:
                photo_ids |= _record(edit, file, outcomes[file.pk], keywords)
        mine.update(worker=None)
        photo_files.refresh_photos(edit, photo_ids)
        keywords.write()
    if all(outcome is STILL_WRITTEN for outcome in outcomes.values()):
        time.sleep(0.5)


def _read(file: File) -> Inspection | Failure:
    outcome: Inspection | Failure
    try:
        if file.folder is None:
            with storage.on_disk(file.stored_as) as path:
                return _inspect(file, path, [])
        path = Path(file.path)
        before = path.stat()
        outcome = _inspect(file, path, _sidecars(file))
        after = path.stat()
    except (FileNotFoundError, PermissionError) as error:
        return Failure(File.State.FAILED, f"{error.strerror or 'The stored file is gone'}.")
    except OSError as error:
        if file.folder is None:
            raise
        return Failure(File.State.FAILED, f"{error.strerror}.")
    grew = (before.st_size, before.st_mtime_ns) != (after.st_size, after.st_mtime_ns)
    broken = outcome.damaged if isinstance(outcome, Inspection) else _is_picture(file)
    recent = 0 <= time.time() - after.st_mtime < SETTLING_SECONDS
    return STILL_WRITTEN if (broken and recent) or (grew and _is_picture(file)) else outcome


def _is_picture(file: File) -> bool:
    return file.folder is None or Path(file.name).suffix.lower() in PICTURE_SUFFIXES


def _inspect(file: File, path: Path, sidecars: list[tuple[str, bytes]]) -> Inspection | Failure:
    try:
        found: Inspection = isolated(inspect, path, sidecars, file.name)
    except Unreadable as error:
        skip = isinstance(error, Unsupported) and not _is_picture(file)
        return Failure(File.State.SKIPPED if skip else File.State.FAILED, storable(str(error)))
    return found


def _sidecars(file: File) -> list[tuple[str, bytes]]:
    """Weakest first. Programs name XMP sidecars in two ways, and the last one saved wins."""
    found = []
    for name in filter(None, file.sidecars.split("/")):
        # One that cannot be read is passed as empty, so that it counts as unread.
        data, saved, path = b"", 0, Path(file.path).with_name(name)
        with suppress(OSError):
            status = path.stat()
            saved = status.st_mtime_ns // 10**9 if path.suffix.lower() == ".xmp" else 0
            if path.is_file() and status.st_size <= MAX_SIDECAR_BYTES:
                data = path.read_bytes()
        found.append((saved, name, data))
    return [(name, data) for _, name, data in sorted(found, key=lambda sidecar: sidecar[0])]


def _record(
    edit: Edit, file: File, outcome: Inspection | Failure, keywords: KeywordChanges
) -> set[int]:
    """Save what reading gave. Returns the ids of the photos that it bears on."""
    row = File.objects.filter(pk=file.pk)
    if isinstance(outcome, Failure):
        priority = Priority.LAST if outcome is STILL_WRITTEN else file.priority
        row.update(state=outcome.state, problem=outcome.problem, priority=priority)
        if outcome.state == File.State.FAILED:
            log.info("%s: %s", file, outcome.problem)
        return set()

    if emptied.keep_out(file, outcome):
        return {file.photo_id} if file.photo_id else set()
    former_photo_id, former = file.photo_id, file.metadata
    values = _field_values(outcome, file)
    file.stem = hashlib.md5(
        ascii(fold(Path(file.name).stem)).encode(), usedforsecurity=False
    ).hexdigest()
    photo_id = photo_files.photo_for(edit, file, outcome, values)
    if photo_id is None:
        row.update(priority=Priority.LAST)
        return set()
    if photo_id != former_photo_id:
        former = {}
    elif outcome.metadata.unread_sidecars:
        # Half a sidecar must not take away what the whole one said.
        values |= {name: former[name] for name in FROM_METADATA if name in former}
        values["keywords"] = former.get("keywords", [])

    file.photo_id, file.metadata, file.state, file.problem = photo_id, values, File.State.READY, ""
    for name in ("sha256", "size", "fingerprint", "format", "is_raw"):
        setattr(file, name, getattr(outcome, name))
    keywords.add(file, former.get("keywords", ()))
    file.save()
    return {photo_id, former_photo_id or photo_id}


def _field_values(found: Inspection, file: File) -> dict[str, Any]:
    """What the file says of each photo field. Most come from the attribute of the same name."""
    metadata = found.metadata
    latitude, longitude = metadata.latitude, metadata.longitude
    taken = metadata.taken or metadata.guessed or _local_time(file.modified)
    known = {
        **vars(found),
        **vars(metadata),
        "name": printable(file.name),
        "taken_seconds": wall_clock_seconds(taken),
        "taken_is_guess": metadata.taken is None,
        "offset_minutes": metadata.offset,
        "place": "" if latitude is None or longitude is None else place_name(latitude, longitude),
    }
    return {
        **{name: storable(it) if isinstance(it := known[name], str) else it for name in FIELDS},
        "keywords": [levels for path in metadata.keywords if (levels := _levels(path))],
    }


def _levels(path: tuple[str, ...]) -> list[str]:
    return [name for level in path[: keyword_paths.MAX_LEVELS] if (name := tidy(level))]


def _local_time(timestamp: float) -> datetime:
    # Some file systems give times that no calendar has.
    return datetime.fromtimestamp(min(max(timestamp, 0), 1 << 33)).replace(microsecond=0)
