"""Checks files against their hashes, and all that is derived against the database."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import numpy as np
from django.core.files.storage import default_storage
from django.db import connection

from annotator import storage
from annotator.imaging.digests import sha256_of
from annotator.imaging.renditions import open_thumbnail
from annotator.index.searching import VectorIndex
from annotator.index.snapshots import UnusableSnapshot
from annotator.learning import methods
from annotator.models import Features, File, IndexSnapshot, Job, Library, Photo, Prediction
from annotator.models.predictions import ENTRY, SLOTS_PER_BLOCK
from annotator.progress import Progress
from annotator.queries.bulk import chunks
from annotator.queries.catalogue import indexes
from annotator.queries.tagger import features
from annotator.queries.work import pending
from annotator.services.backup import repairing
from annotator.services.backup.saving import kept_thumbnail
from annotator.services.editing import editing
from annotator.services.photos import pictures
from annotator.services.tagger import training
from annotator.services.tagger.retagging import mark_stale
from annotator.services.work import jobs
from annotator.vision.kinds import KINDS


@dataclass(frozen=True)
class Fault:
    message: str
    # None for what cannot be derived, such as an original.
    rebuild: Callable[[], object] | None = None


def database_faults() -> Iterator[Fault]:
    """PostgreSQL reports damage as it meets it; SQLite has to be asked."""
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA quick_check")
            found = [text for (text,) in cursor.fetchall() if text != "ok"]
        yield from (Fault(f"The database is damaged: {text}") for text in found)


def original_faults(library: Library, quick: bool, progress: Progress) -> Iterator[Fault]:
    files = library.files.exclude(sha256="").exclude(photo__state=Photo.State.REMOVED)
    files = files.exclude(photo=None, folder__isnull=False)
    # A copy that was deleted is no loss while the photo has another.
    ids = list(files.exclude(missing=True, photo__offline=False).values_list("id", flat=True))
    for done, chunk in enumerate(chunks(ids, 200)):
        progress(200 * done / len(ids), f"Checking originals: {200 * done:,} of {len(ids):,}")
        for file in File.objects.filter(pk__in=chunk).select_related("folder").defer("metadata"):
            if problem := _original_problem(file, quick):
                yield Fault(f"{file}: {problem}")


def _original_problem(file: File, quick: bool) -> str:
    try:
        with pictures.open_original(file) as original:
            if file.folder and file.state != File.State.READY:
                return ""
            if quick:
                same = original.seek(0, os.SEEK_END) == file.size
            else:
                same = sha256_of(original) == file.sha256
            is_saved = (
                file.folder and os.fstat(original.fileno()).st_mtime_ns / 1e9 != file.modified
            )
    except FileNotFoundError:
        return "The original is missing."
    except OSError as error:
        return f"The original cannot be read: {error.strerror}."
    if same:
        return ""
    if is_saved:
        return "The original has changed since it was last read. A rescan takes in the change."
    return "The original is damaged: its bytes differ from those that were imported."


def derived_faults(library: Library, quick: bool, progress: Progress) -> Iterator[Fault]:
    yield from _thumbnail_faults(library, quick, progress)
    progress(1, "Checking features, models and indexes")
    yield from _feature_faults(library)
    yield from _model_faults(library)
    yield from _prediction_faults(library)
    for snapshot in library.snapshots.all():
        if problem := _index_problem(library, snapshot):
            message = f"The {snapshot.kind} index {problem}."
            yield Fault(message, partial(_rebuild_index, library, snapshot))


def _thumbnail_faults(library: Library, quick: bool, progress: Progress) -> Iterator[Fault]:
    # Analysis makes a missing one.
    photos = library.photos.exclude(state=Photo.State.REMOVED)
    photos = photos.exclude(
        pk__in=pending.waiting(library, [pending.Kind.FEATURES]).values("photo")
    )
    for start in range(0, library.slots_used, 2000):
        progress(start / library.slots_used, f"Checking thumbnails: {start:,}")
        some = photos.filter(slot__range=(start, start + 1999))
        for pk, name, fingerprint in list(some.values_list("id", "name", "fingerprint")):
            stored_as = pictures.rendition_name("thumbnails", library.pk, fingerprint)
            if not _is_jpeg(stored_as, quick):
                message = f"{name} (photo {pk}): The thumbnail is missing or damaged."
                yield Fault(message, partial(_rebuild_thumbnail, library, pk, stored_as))


def _is_jpeg(name: str, quick: bool) -> bool:
    data = kept_thumbnail(name)
    with suppress(OSError, ValueError):
        return data.endswith(b"\xff\xd9") and (quick or bool(open_thumbnail(data)))
    return False


def _rebuild_thumbnail(library: Library, photo_id: int, stored_as: str) -> None:
    default_storage.delete(stored_as)
    photo = Photo.objects.get(pk=photo_id)
    with suppress(pictures.Offline):
        pictures.thumbnail_bytes(photo)
        if pending.outstanding(photo).problem:
            repairing.analyse_again(library, [photo_id])


def _feature_faults(library: Library) -> Iterator[Fault]:
    for kind, form in KINDS.items():
        size, bad = int(np.prod(form.shape)) * np.dtype(form.dtype).itemsize, []
        for start in range(0, library.slots_used, 2000):
            rows = features.current(library, kind).filter(slot__range=(start, start + 1999))
            bad += [
                pk
                for pk, data in rows.values_list("id", "data")
                if len(data) != size or not np.isfinite(np.frombuffer(data, form.dtype)).all()
            ]
        if bad:
            message = f'Damaged "{kind}" features: {len(bad):,}.'
            yield Fault(message, partial(_rebuild_features, library, bad))
    if lacking := repairing.lacking_features(library).count():
        message = f"Analysed photos that lack features: {lacking:,}."
        yield Fault(message, partial(_rebuild_features, library, []))


def _rebuild_features(library: Library, damaged: list[int]) -> None:
    for chunk in chunks(damaged):
        Features.objects.filter(pk__in=chunk).delete()
    lacking = repairing.lacking_features(library)
    repairing.analyse_again(library, lacking.values_list("id", flat=True))


def _model_faults(library: Library) -> Iterator[Fault]:
    for pk, number, stored_as in list(library.versions.values_list("id", "number", "stored_as")):
        try:
            methods.load(storage.read(stored_as))
        except (FileNotFoundError, ValueError):
            message = f"Version {number} of the model is missing or damaged."
            yield Fault(message, partial(_rebuild_model, library, pk))


def _rebuild_model(library: Library, version_id: int) -> None:
    was_active = library.active_version_id == version_id
    repairing.drop_versions(library, [version_id])
    if was_active and training.has_examples(library):
        training.request(library)


def _prediction_faults(library: Library) -> Iterator[Fault]:
    bad = []
    for block in range(library.slots_used // SLOTS_PER_BLOCK + 1):
        rows = Prediction.objects.filter(library=library, block=block)
        for pk, *sides in rows.values_list("id", "shown", "weaker"):
            whole = all(len(side) % ENTRY.itemsize == 0 for side in sides)
            if (
                not whole
                or (np.frombuffer(b"".join(sides), ENTRY)["slot"] // SLOTS_PER_BLOCK != block).any()
            ):
                bad.append(pk)
    if bad:
        yield Fault(f"Damaged rows of predictions: {len(bad):,}.", partial(_retag, library, bad))


def _retag(library: Library, damaged: list[int]) -> None:
    with editing(library, wake=False) as edit:
        for chunk in chunks(damaged):
            rows = Prediction.objects.filter(pk__in=chunk)
            rows.update(shown=b"", weaker=b"", revision=edit.revision)
        mark_stale(edit)


def _index_problem(library: Library, snapshot: IndexSnapshot) -> str:
    kind = snapshot.kind
    if snapshot.version != KINDS[kind].version:
        return ""
    try:
        path = storage.local_path(snapshot.stored_as, f"{library.pk}-{kind}")
        index = VectorIndex(indexes.dimensions(kind), path, kind == indexes.MEANING)
        for start in range(0, library.slots_used, 4000):
            rows = features.current(library, kind).filter(slot__range=(start, start + 3999))
            # By hand, so that SQLite goes by slot and not by revision.
            newer = [
                slot for slot, at in rows.values_list("slot", "revision") if at > snapshot.revision
            ]
            for slots, stored in features.arrays(rows, kind):
                held = ~np.isin(slots, newer)
                expected = indexes.vectors(kind, stored[held])
                if not np.allclose(index.vectors(slots[held]), expected, rtol=1e-3, atol=1e-3):
                    return "differs from the database"
    except (UnusableSnapshot, FileNotFoundError):
        return "is missing or damaged"
    except (KeyError, ValueError):
        return "differs from the database"
    return ""


def _rebuild_index(library: Library, snapshot: IndexSnapshot) -> None:
    snapshot.delete()
    default_storage.delete(snapshot.stored_as)
    jobs.request(library, Job.Kind.INDEX, kind_of_features=snapshot.kind)
