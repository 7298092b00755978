"""One reading of an import's file: to preview it, or to apply as much as can be applied by now."""

import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from django.utils import timezone

from annotator import storage
from annotator.bundles import is_photos_library
from annotator.errors import Refused
from annotator.importers.entries import Contents, Unreadable
from annotator.importers.folders import Moves
from annotator.importers.readers import reader_for
from annotator.models import File, Import, ImportedCatalogue
from annotator.models.work import Priority
from annotator.progress import Progress
from annotator.queries.bulk import chunks
from annotator.services.editing import editing
from annotator.services.imports import applying
from annotator.services.imports.applying import Applier, Found
from annotator.services.imports.finding import Finder, Location
from annotator.services.imports.held_rows import hold_to_list
from annotator.services.imports.report import Report, plural, subject_of
from annotator.services.imports.row_finding import find_rows
from annotator.services.ingest import hidden_files, previews

# While files are being read, passes take at most a tenth of one worker's time.
SHORTEST_PAUSE, PAUSE_FOR_EACH_SECOND = 10, 9
NOT_ADDED = "The file is hidden, or its folder cannot be read."


def read(run: Import) -> Contents:
    with _refusing(run), _file_of(run) as path:
        contents = reader_for(run.name).read(path, run.answers)
    if contents.is_edit and run.library.held_to_list:
        hold_to_list(run.library, contents)
    if contents.is_edit and not run.path:
        # Its folder is a new one each time.
        contents.identity = f"upload {run.name}"
    return contents


def opens_as_catalogue(run: Import) -> bool:
    """False of a table. A catalogue that does not open is refused."""
    if open_catalogue := reader_for(run.name).open:
        with _refusing(run), _file_of(run) as path, open_catalogue(path):
            return True
    return False


@contextmanager
def _refusing(run: Import) -> Iterator[None]:
    try:
        yield
    except Unreadable as error:
        raise Refused(f"{run.name}: {error}") from error


@contextmanager
def _file_of(run: Import) -> Iterator[Path]:
    if run.path:
        yield Path(run.path)
        return
    if not run.stored_as:
        raise Refused(f"{run.name} is no longer on the server. Upload it again.")
    with storage.on_disk(run.stored_as) as stored, TemporaryDirectory() as folder:
        (path := Path(folder, run.name)).symlink_to(stored)
        yield path


def preview(run: Import, progress: Progress) -> Report:
    progress(0, f"Reading {run.name}")
    contents = read(run)
    report = Report.of(contents)
    found = _find(run, contents, report, progress)
    catalogue = _known_catalogue(run, contents)
    remembered = catalogue.pk if catalogue and not _undone(catalogue) else None
    applying.preview(run.library, remembered, contents, found, report, progress)
    return report


def apply(run: Import, progress: Progress) -> Report:
    """Sets `run.resume_at` if some of its files are yet to be read. The caller saves `run`."""
    started, is_first = time.monotonic(), run.resume_at is None
    progress(0, f"Reading {run.name}")
    contents = read(run)
    report = Report.of(contents)
    report.require_answers()
    if is_first and is_photos_library(run.path):
        previews.retire(run.library, run.library.folders.values_list("path", flat=True))
    run.catalogue = _catalogue(run, contents)
    found = _find(run, contents, report, progress, run.catalogue if is_first else None)
    if not is_first:
        earlier = Report.from_stored(run.report)
        report.new, report.changes = earlier.new, earlier.changes
    applier = Applier(run.catalogue, contents, report)
    try:
        applier.apply(found, progress)
    finally:
        _make_undoable(run, applier)
    pause = max(SHORTEST_PAUSE, PAUSE_FOR_EACH_SECOND * (time.monotonic() - started))
    run.resume_at = timezone.now() + timedelta(seconds=pause) if report.waiting else None
    return report


def _find(
    run: Import,
    contents: Contents,
    report: Report,
    progress: Progress,
    adding_for: ImportedCatalogue | None = None,
) -> list[Found]:
    """With `adding_for`, their files are queued too."""
    progress(0, "Looking for the photos")
    marked: set[int] = set()
    if contents.is_edit:
        found = _find_rows(run, contents, report)
        if adding_for:
            marked = hidden_files.mark(adding_for, (ids[0] for it, ids in found if it.is_hidden))
            # Training need not wait for the photos that have no keywords.
            _read_first(ids[0] for entry, ids in found if entry.keywords)
    else:
        finder = Finder(run.library, Path(run.path).parent if run.path else None, run.moves)
        locations = finder.locate(contents.entries, report)
        if adding_for:
            marked = finder.add_files(locations, adding_for, progress)
        found = _with_ids(finder, locations)
        for entry, ids in found if not run.is_preview else ():
            if not ids:
                report.omit(NOT_ADDED, subject_of(entry))
    report.count(Counter({plural("hidden"): sum(ids[0] in marked for _, ids in found if ids)}))
    return found


def _read_first(file_ids: Iterable[int]) -> None:
    for chunk in chunks(file_ids):
        waiting = File.objects.filter(pk__in=chunk, state=File.State.PENDING)
        waiting.filter(priority=Priority.REST).update(priority=Priority.TAGGED)


def _with_ids(finder: Finder, locations: Sequence[Location]) -> list[Found]:
    return [
        (one.entry, [pk for file in one.files if (pk := finder.file_id(*file))])
        for one in locations
    ]


def _find_rows(run: Import, contents: Contents, report: Report) -> list[Found]:
    results = find_rows(run.library, contents.entries, Moves(run.moves).applied, bool(run.path))
    found: list[Found] = []
    for entry, result in zip(contents.entries, results, strict=True):
        if isinstance(result, str):
            report.omit(result, subject_of(entry))
        else:
            found.append((entry, [result]))
    report.found = len(found)
    return found


def _known_catalogue(run: Import, contents: Contents) -> ImportedCatalogue | None:
    identity = applying.identity_of(contents)
    return ImportedCatalogue.objects.filter(library=run.library, identity=identity).first()


def _undone(catalogue: ImportedCatalogue) -> bool:
    return Import.objects.filter(catalogue=catalogue, change__undone=True).exists()


def _catalogue(run: Import, contents: Contents) -> ImportedCatalogue:
    """A spreadsheet whose import was undone starts afresh."""
    with editing(run.library, wake=False):
        if (known := _known_catalogue(run, contents)) and _undone(known):
            known.delete()
        return ImportedCatalogue.objects.get_or_create(
            library=run.library,
            identity=applying.identity_of(contents),
            defaults={"is_edit": contents.is_edit},
        )[0]


def _make_undoable(run: Import, applier: Applier) -> None:
    if run.user and any(applier.before.values()):
        with editing(run.library, run.user, wake=False) as edit:
            edit.before = applier.before
            run.change = edit.record(f"Imported {run.name}")
            # It may have been discarded meanwhile.
            Import.objects.filter(pk=run.pk).update(catalogue=run.catalogue, change=run.change)
