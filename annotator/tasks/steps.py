"""Every kind of pending work, in the order that suits the person waiting."""

import logging
import random
from collections.abc import Callable, Collection
from functools import partial
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.module_loading import import_string

from annotator.archives import release_pages
from annotator.imaging.sandbox import stop_idle_children
from annotator.memory import return_freed_memory
from annotator.models import File, Job, Keyword, Library, PendingWork, StaleBlock, Worker
from annotator.models.work import Priority
from annotator.progress import Progress, no_progress
from annotator.queries.imports import has_unread_hidden_files, waits_for_files
from annotator.queries.tagger import encoder
from annotator.queries.work import pending
from annotator.queries.work.backlog import unread
from annotator.services.ingest import analysis, reading, rereading
from annotator.services.people import detecting, recognising
from annotator.services.photos import text_reading
from annotator.services.tagger import context, retagging, starter
from annotator.services.work import jobs, looking, scheduling
from annotator.services.work.claims import Row, claim, is_passing

log = logging.getLogger(__name__)
Kind = Job.Kind
HANDLERS = {
    Kind.SCAN: "annotator.services.ingest.scanning.run_job",
    Kind.PREVIEW: "annotator.services.imports.runs.run_job",
    Kind.IMPORT: "annotator.services.imports.runs.run_job",
    Kind.TRAIN: "annotator.services.tagger.training.run_job",
    Kind.RETAG: "annotator.services.tagger.retagging.run_job",
    Kind.INDEX: "annotator.services.tagger.indexing.run_job",
    Kind.DUPLICATES: "annotator.services.photos.duplicates.run_job",
    Kind.EXPORT: "annotator.services.export.exporting.run_job",
    Kind.BACKUP: "annotator.services.backup.saving.run_job",
    Kind.PURGE: "annotator.services.purging.run_job",
    Kind.TRIM: "annotator.services.photos.preview_trimming.run_job",
}
# Each deletes the rows that it has finished.
PHOTO_HANDLERS: dict[PendingWork.Kind, Callable[[Library, list[PendingWork]], None]] = {
    PendingWork.Kind.FEATURES: analysis.analyse,
    PendingWork.Kind.EMBEDDING: analysis.analyse,
    PendingWork.Kind.METADATA: rereading.reread,
    PendingWork.Kind.FACES: detecting.find_faces,
    PendingWork.Kind.TEXT: text_reading.read_text,
}
FILES_AT_ONCE, PHOTOS_AT_ONCE, UPLOADS_AT_ONCE = 48, 24, 6
Step = Callable[[Worker, list[Library]], bool]


def take_next(worker: Worker) -> bool:
    """Do one batch. False when there is none to take."""
    libraries = list(Library.objects.filter(paused=False))
    worked = any(step(worker, libraries) for step in STEPS)
    if worked:
        return_freed_memory()
    return worked


def take_uploads(worker: Worker) -> bool:
    """One batch of each step that makes uploads searchable. False when none waits."""
    libraries = list(Library.objects.filter(paused=False))
    return sum(step(worker, libraries) for step in UPLOADS) > 0


def _read(priority: Priority, worker: Worker, libraries: list[Library]) -> bool:
    waiting = File.objects.filter(unread(), priority=priority).order_by("id")
    for library in _with_work(waiting, libraries):
        if priority == Priority.LAST and _is_still_reading(library):
            continue
        if priority == Priority.REST and has_unread_hidden_files(library):
            continue
        size = UPLOADS_AT_ONCE if priority == Priority.UPLOADED else FILES_AT_ONCE
        if files := claim(waiting.filter(library=library).select_related("folder"), worker, size):
            _guarded(partial(reading.read_files, library), files, {"state": File.State.FAILED})
            return True
    return False


def _is_still_reading(library: Library) -> bool:
    scans = library.jobs.filter(kind=Kind.SCAN, state=Job.State.OPEN)
    return scans.exists() or library.files.filter(unread(), priority__lt=Priority.LAST).exists()


def _work_on_photos(
    kinds: Collection[PendingWork.Kind],
    priority: Priority,
    worker: Worker,
    libraries: list[Library],
) -> bool:
    size = UPLOADS_AT_ONCE if priority == Priority.UPLOADED else PHOTOS_AT_ONCE
    for kind in pending.possible(kinds):
        waiting = pending.due(kind).filter(priority=priority)
        for library in _with_work(waiting, libraries):
            rows = waiting.filter(library=library).select_related("photo").order_by("photo")
            if work := claim(rows, worker, size):
                if kind in pending.FOLLOW_UPS and len(work) == PHOTOS_AT_ONCE:
                    _make_room()
                with looking.sharing_pictures():
                    _handle_photos(kind, library, work)
                    if kind == PendingWork.Kind.FACES:
                        _read_their_text(worker, library, work)
                return True
    return False


def _make_room() -> None:
    """For the models of faces and text, as no photo waits for what reading and tagging need."""
    if encoder.forget():
        release_pages()
        stop_idle_children()


def _handle_photos(kind: PendingWork.Kind, library: Library, work: list[PendingWork]) -> None:
    _guarded(partial(PHOTO_HANDLERS[kind], library), work, {"failed": True})


def _read_their_text(worker: Worker, library: Library, faces: list[PendingWork]) -> None:
    """Straight after their faces, while their pictures are still decoded."""
    decoded = [one.photo_id for one in faces if looking.is_decoded(one.photo)]
    for kind in pending.possible([PendingWork.Kind.TEXT]):
        rows = pending.due(kind).filter(photo__in=decoded).select_related("photo")
        while work := claim(rows.order_by("photo"), worker, len(decoded)):
            _handle_photos(kind, library, work)


def _with_work(waiting: QuerySet[Any], libraries: list[Library]) -> list[Library]:
    """In turn, so that one library's large import does not hold up another's small one."""
    any_work = waiting.filter(library__in=libraries).exists()
    return random.sample(libraries, len(libraries)) if any_work else []


def _guarded(process: Callable[[list[Row]], None], rows: list[Row], failed: dict[str, int]) -> None:
    """A row that breaks its batch fails alone, or it would block the queue for ever."""
    try:
        process(rows)
    except Exception as error:
        if is_passing(error):
            raise
        if len(rows) > 1:
            for row in rows:
                _guarded(process, [row], failed)
            return
        log.exception("%s failed", rows[0])
        problem = jobs.unexpected(error)
        type(rows[0])._default_manager.filter(pk=rows[0].pk).update(
            worker=None, problem=problem, **failed
        )


def _run_job(worker: Worker, libraries: list[Library]) -> bool:
    open_jobs = Job.objects.filter(state=Job.State.OPEN, kind__in=list(HANDLERS))
    # Of a library's jobs of one kind only the oldest can be taken, so they run one at a time.
    older = open_jobs.filter(
        library=OuterRef("library"), kind=OuterRef("kind"), id__lt=OuterRef("id")
    )
    ready = open_jobs.filter(Q(library__in=libraries) | Q(library=None)).exclude(Exists(older))
    for job in claim(ready.exclude(waits_for_files()).order_by("id"), worker, 1):
        jobs.run(job, _handle)
        return True
    return False


def _handle(job: Job, progress: Progress) -> str:
    handler: jobs.Handler = import_string(HANDLERS[Kind(job.kind)])
    return handler(job, progress)


def _recognise(worker: Worker, libraries: list[Library], sparing: bool) -> bool:
    return recognising.take_due(worker, libraries, no_progress, sparing)


def _retag(worker: Worker, libraries: list[Library]) -> bool:
    # The newest photos first, as they are the ones on screen.
    waiting = StaleBlock.objects.filter(library__in=libraries).order_by("-block")
    for stale in claim(waiting, worker, 1):
        try:
            retagging.retag(stale)
        except Exception as error:
            if is_passing(error):
                raise
            log.exception("Re-tagging %s failed", stale.library)
            jobs.record_failure(stale.library, Kind.RETAG, error)
            stale.library.stale_blocks.all().delete()
        return True
    return False


def _teach(staleness: Keyword.Staleness, worker: Worker, libraries: list[Library]) -> bool:
    stale = Keyword.objects.filter(staleness=staleness)
    if not stale.exists() or not encoder.is_ready():
        return False
    # It brings in SciPy, which would hold up every start.
    from annotator.services.tagger import teaching

    for library in libraries:
        if library.stale_blocks.exists():
            continue
        # Keywords from files wait until it is clear that no training will take them in.
        if staleness == Keyword.Staleness.FROM_FILES and not scheduling.has_settled(library):
            continue
        for keyword_id in (
            stale.filter(library=library).order_by("?").values_list("id", flat=True)[:1]
        ):
            try:
                teaching.teach(library, keyword_id)
            except Exception as error:
                if is_passing(error):
                    raise
                log.exception("Teaching keyword %s failed", keyword_id)
                stale.filter(pk=keyword_id).update(staleness=Keyword.Staleness.FRESH)
            if not stale.exists():
                encoder.encoder().drop_text_tower()
            return True
    return False


def _compare_names(least: Keyword.Staleness, worker: Worker, libraries: list[Library]) -> bool:
    return any(starter.compare_names(library, least) for library in libraries)


UPLOADS: tuple[Step, ...] = (
    partial(_read, Priority.UPLOADED),
    partial(_work_on_photos, pending.ANALYSIS, Priority.UPLOADED),
)
STEPS: tuple[Step, ...] = (
    *UPLOADS,
    context.follow_people,
    partial(_compare_names, Keyword.Staleness.FROM_PERSON),
    partial(_teach, Keyword.Staleness.FROM_PERSON),
    partial(_recognise, sparing=True),
    partial(_work_on_photos, pending.FOLLOW_UPS, Priority.UPLOADED),
    _run_job,
    _retag,
    partial(_read, Priority.TAGGED),
    partial(_read, Priority.REST),
    partial(_work_on_photos, pending.ANALYSIS, Priority.TAGGED),
    partial(_work_on_photos, pending.ANALYSIS, Priority.REST),
    partial(_compare_names, Keyword.Staleness.FRESH),
    partial(_teach, Keyword.Staleness.FROM_FILES),
    partial(_read, Priority.LAST),
    context.follow_library,
    partial(_work_on_photos, pending.FOLLOW_UPS, Priority.TAGGED),
    partial(_work_on_photos, pending.FOLLOW_UPS, Priority.REST),
    partial(_recognise, sparing=False),
)
