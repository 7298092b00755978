"""Asks for the jobs that have come due. Any number of processes may do so at once."""

from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from annotator import storage
from annotator.models import Job, Library, Source
from annotator.models.work import Priority
from annotator.queries.near_hashes import has_uncompared
from annotator.queries.work import pending
from annotator.queries.work.backlog import unread
from annotator.queries.work.pulse import QUIET, RETRY_AFTER
from annotator.services import purging, stored_files
from annotator.services.ingest import analysis, scan_requests, scanning, sources
from annotator.services.photos import query_pictures
from annotator.services.tagger import due, indexing, starter
from annotator.services.work import jobs
from annotator.services.work.claims import free_dead_workers

Kind = Job.Kind
UNSETTLING = (Kind.SCAN, Kind.IMPORT, Kind.TRAIN)
JOBS_KEPT = timedelta(days=30)


def sweep() -> None:
    free_dead_workers()
    orphaned = Job.objects.filter(kind__in=Job.PREPARING, state=Job.State.OPEN, worker=None)
    for job in orphaned:
        jobs.cancel(job)
    for source in Source.objects.filter(next_scan__lte=timezone.now(), library__paused=False):
        with transaction.atomic():
            # The library's row first, as in every other transaction.
            _lock(source.library_id)
            unchanged = Source.objects.filter(pk=source.pk, next_scan=source.next_scan)
            if unchanged.update(next_scan=scanning.next_scan_time()):
                scan_requests.request(source)
    for library in Library.objects.filter(paused=False):
        schedule(library)


def schedule(library: Library) -> None:
    underway = set(library.jobs.filter(state=Job.State.OPEN).values_list("kind", flat=True))
    reading = underway & {Kind.SCAN, Kind.IMPORT} or library.files.filter(unread()).exists()
    if not reading and Kind.TRAIN not in underway and _needs_training(library):
        _request_once(
            library, Kind.TRAIN, method=library.method, options=library.options, only_if_better=True
        )
    if Kind.INDEX not in underway:
        for kind in indexing.INDEXED:
            if indexing.is_due(library, kind):
                _request_once(library, Kind.INDEX, kind_of_features=kind)
    if Kind.RETAG not in underway and starter.is_outdated(library):
        _request_once(library, Kind.RETAG)
    uncompared = Kind.DUPLICATES not in underway and has_uncompared(library)
    if uncompared and not reading and not pending.waiting(library).exists():
        _request_once(library, Kind.DUPLICATES)


def has_settled(library: Library) -> bool:
    """Whether nothing is being imported, and no training is under way or about to be."""
    return not (
        library.files.filter(unread()).exists()
        or pending.waiting(library).exists()
        or library.jobs.filter(state=Job.State.OPEN, kind__in=UNSETTLING).exists()
        or (_needs_training(library) and not _failed_lately(library, Kind.TRAIN))
    )


def _request_once(library: Library, kind: Job.Kind, **arguments: object) -> None:
    """Workers sweep at the same moment, and another may have begun the job since it looked."""
    if _failed_lately(library, kind):
        return
    with transaction.atomic():
        _lock(library.pk)
        underway = library.jobs.filter(kind=kind, state=Job.State.OPEN)
        if not any(job.arguments == arguments for job in underway):
            jobs.request(library, kind, **arguments)


def _lock(library_id: int) -> None:
    list(Library.objects.select_for_update().filter(pk=library_id))


def _failed_lately(library: Library | None, kind: Job.Kind) -> bool:
    """What failed or was cancelled is not started again by itself for a while."""
    last = Job.objects.filter(library=library, kind=kind).exclude(ended=None).first()
    if last is None or last.ended is None or last.state == Job.State.DONE:
        return False
    return timezone.now() - last.ended < RETRY_AFTER


def _needs_training(library: Library) -> bool:
    is_tagging = library.last_tagged and timezone.now() - library.last_tagged < QUIET
    if is_tagging or not due.is_due(library):
        return False
    # It brings in SciPy, which would hold up every start.
    from annotator.services.tagger import training

    return not pending.waiting(library).filter(priority__lte=Priority.TAGGED).exists() and (
        training.has_examples(library)
    )


def catch_up(library: Library) -> None:
    """Queue what this release can do better than the one that last worked on the library."""
    analysis.queue_outdated(library)
    indexing.discard_outdated(library)
    scanning.queue_unread(library)
    sources.catch_up(library)
    purging.request_if_due(library)


def tidy_up() -> None:
    """What needs doing only now and then."""
    now = timezone.now()
    query_pictures.discard_old()
    storage.discard_old_scratch()
    stored_files.discard_old_imports()
    Job.objects.filter(ended__lt=now - JOBS_KEPT).delete()
    routine = Job.objects.filter(
        kind__in=(Kind.SCAN, Kind.INDEX, Kind.DUPLICATES, Kind.PURGE, Kind.TRIM),
        state=Job.State.DONE,
    )
    routine.filter(ended__lt=now - timedelta(hours=3)).delete()
    backups = Job.objects.filter(kind=Kind.BACKUP, created__gt=now - timedelta(days=1))
    recent = backups.filter(state__in=(Job.State.OPEN, Job.State.DONE)).exists()
    has_photos = Library.objects.filter(slots_used__gt=0).exists()
    if (
        settings.TAGKIN_DAILY_BACKUPS
        and has_photos
        and not recent
        and not _failed_lately(None, Kind.BACKUP)
    ):
        jobs.request(None, Kind.BACKUP)
