"""Asking for background jobs, and running them."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from django.db import Error as DatabaseError
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from annotator.errors import Refused
from annotator.models import File, Job, Library
from annotator.progress import Progress
from annotator.services.editing import editing
from annotator.services.work.broker import wake_soon
from annotator.services.work.claims import is_passing
from annotator.wording import storable

log = logging.getLogger(__name__)
# Does the job, and returns its outcome in a sentence. It may fill in `job.result`, which is kept
# even if it then refuses.
Handler = Callable[[Job, Progress], str]
MAX_ATTEMPTS = 3
# These come due again by themselves. One that is too large for the disk must not hold up imports.
ROUTINE = (Job.Kind.BACKUP, Job.Kind.INDEX)


class Stopped(Exception):
    """The job was cancelled, or given to another worker."""


def request(library: Library | None, kind: Job.Kind, **arguments: Any) -> Job:
    """Queue a job, unless the same one is waiting already."""
    with transaction.atomic():
        # Two requests at once must not both find that there is none.
        list(Library.objects.select_for_update().filter(pk=library.pk if library else 0))
        waiting = Job.objects.filter(library=library, kind=kind, state=Job.State.OPEN, worker=None)
        job = next((job for job in waiting if job.arguments == arguments), None)
        transaction.on_commit(wake_soon)
        return job or Job.objects.create(library=library, kind=kind, arguments=arguments)


def cancel(job: Job) -> None:
    """A running job stops at its next report of progress."""
    _end(Job.objects.filter(pk=job.pk), Job.State.CANCELLED, "Cancelled.")


def retry(job: Job) -> None:
    ended_badly = Job.objects.filter(pk=job.pk, state__in=(Job.State.FAILED, Job.State.CANCELLED))
    ended_badly.update(
        state=Job.State.OPEN, worker=None, attempts=0, progress=0, message="", ended=None, result={}
    )
    wake_soon()


def unexpected(error: Exception) -> str:
    """What people are told of an error that no code expected. The log has its traceback."""
    if isinstance(error, MemoryError):
        return "The server ran out of memory."
    if isinstance(error, OSError):
        return storable(f"A file could not be read or written: {error}")
    return "Tagkin met a fault of its own. The server's log has the details."


def record_failure(library: Library, kind: Job.Kind, error: Exception) -> None:
    """Show work that is not a job as a failed one, so that it can be seen and retried."""
    job = Job.objects.create(library=library, kind=kind)
    _end(Job.objects.filter(pk=job.pk), Job.State.FAILED, unexpected(error))


def retry_failures(library: Library) -> int:
    """Queue again the files and photos that failed. Returns how many."""
    with editing(library):
        files = library.files.filter(state__gt=0, state=File.State.FAILED, missing=False)
        work = library.pending.filter(failed=True)
        return files.update(state=File.State.PENDING, problem="") + work.update(
            failed=False, problem=""
        )


def run(job: Job, handler: Handler) -> None:
    """Run a job that this worker has claimed. After a passing fault it stays open."""
    mine = Job.objects.filter(pk=job.pk, worker=job.worker_id, state=Job.State.OPEN)
    if job.attempts >= MAX_ATTEMPTS:
        _end(mine, Job.State.FAILED, "Its worker died each time, perhaps for lack of memory.")
        return
    mine.update(attempts=F("attempts") + 1)
    reported = 0.0

    def progress(fraction: float, step: str) -> None:
        nonlocal reported
        if time.monotonic() - reported > 0.5 or fraction >= 1:
            if not mine.update(progress=fraction, message=storable(step)):
                raise Stopped
            reported = time.monotonic()

    name = f"{job.get_kind_display()} ({job.library or 'server'})"
    try:
        outcome = handler(job, progress)
    except Stopped:
        log.info("%s: stopped", name)
    except Refused as error:
        log.warning("%s: %s", name, error)
        _end(mine, Job.State.FAILED, str(error), result=job.result)
    except Exception as error:
        if is_passing(error):
            if job.kind not in ROUTINE or isinstance(error, DatabaseError):
                mine.update(message=storable(f"Will try again: {error}"))
                raise
            log.warning("%s: %s", name, error)
            _end(mine, Job.State.FAILED, f"{error}. It will be started again later.")
            return
        log.exception("%s failed", name)
        _end(mine, Job.State.FAILED, unexpected(error))
    else:
        log.info("%s: %s", name, outcome)
        with suppress(Stopped):
            finish(job, outcome)


def finish(job: Job, outcome: str) -> None:
    """For a handler that must end its job in the transaction that saves its work."""
    mine = Job.objects.filter(pk=job.pk, worker=job.worker_id)
    if not _end(mine, Job.State.DONE, outcome, progress=1, result=job.result):
        raise Stopped


def _end(jobs: QuerySet[Job], state: Job.State, message: str, **more: Any) -> int:
    return jobs.filter(state=Job.State.OPEN).update(
        state=state, message=storable(message), worker=None, ended=timezone.now(), **more
    )
