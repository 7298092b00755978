"""How workers take pending rows, and how those of a dead worker are freed."""

import errno
import logging
import os
import socket
import threading
import time
from typing import TypeVar

from django.db import Error as DatabaseError
from django.db import (
    InterfaceError,
    OperationalError,
    close_old_connections,
    connection,
    transaction,
)
from django.db.models import F, QuerySet
from django.utils import timezone

from annotator.models import Job, Worker
from annotator.models.work import Claimable
from annotator.queries.work.backlog import WORKER_PATIENCE

log = logging.getLogger(__name__)
Row = TypeVar("Row", bound=Claimable)
BEAT_SECONDS = WORKER_PATIENCE.total_seconds() / 5
# A disk that is full, or a shared one that is away.
PASSING_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EROFS, errno.ESTALE, errno.ENOTCONN)


def claim(rows: QuerySet[Row], worker: Worker, count: int) -> list[Row]:
    """Take up to `count` of the first free rows. Of two workers, one wins each row."""
    free = rows.filter(worker=None)
    while ids := list(free.values_list("pk", flat=True)[:count]):
        chosen = rows.filter(pk__in=ids)
        if chosen.filter(worker=None).update(worker=worker):
            return list(chosen.filter(worker=worker))
    return []


def is_passing(error: BaseException) -> bool:
    """Whether the fault is the machine's, so that the same work can succeed later."""
    if isinstance(error, OSError) and error.errno in PASSING_ERRORS:
        return True
    from_bucket = type(error).__module__.startswith(("botocore", "boto3", "s3transfer"))
    return from_bucket or isinstance(error, OperationalError | InterfaceError)


class _Watch:
    """After an outage or a laptop's sleep, every worker looks silent until it next reports."""

    def __init__(self) -> None:
        self._looked: float | None = None
        self._blind_until = 0.0

    def trusts_silence(self) -> bool:
        now = time.time()
        if self._looked and now - self._looked > 3 * BEAT_SECONDS and now > self._blind_until + 60:
            self._blind_until = now + 2 * BEAT_SECONDS
        self._looked = now
        return now >= self._blind_until


_watch = _Watch()


def free_dead_workers() -> None:
    local = list(local_workers())
    if _watch.trusts_silence():
        Worker.objects.filter(seen__lt=timezone.now() - WORKER_PATIENCE).delete()
    for worker in local:
        try:
            os.kill(worker.pid, 0)
        except ProcessLookupError:
            worker.delete()
        except PermissionError:
            pass


def local_workers() -> QuerySet[Worker]:
    return Worker.objects.filter(host=host_name())


def sign_off(pids: list[int]) -> None:
    """Free what these processes hold. They did not crash, so it counts against no job."""
    with transaction.atomic():
        workers = local_workers().filter(pid__in=pids)
        held = Job.objects.filter(worker__in=workers, attempts__gt=0)
        held.update(attempts=F("attempts") - 1)
        workers.delete()


def host_name() -> str:
    """Containers may share a host's name and still have process numbers of their own."""
    namespace = "/proc/self/ns/pid"
    inode = os.stat(namespace).st_ino if os.path.exists(namespace) else 0  # noqa: PTH110, PTH116
    return f"{socket.gethostname()}:{inode}"


class Presence:
    """This process's Worker row, kept fresh by a thread for as long as it is held."""

    def __init__(self) -> None:
        self._worker: Worker | None = None
        self._left = threading.Event()

    def worker(self, busy: bool) -> Worker:
        now = timezone.now()
        row = Worker.objects.filter(pk=self._worker.pk if self._worker else 0)
        if self._worker is None or not row.update(seen=now, busy=busy):
            self._left.set()
            # There may be one from before an outage.
            sign_off([os.getpid()])
            self._worker = Worker.objects.create(
                host=host_name(), pid=os.getpid(), seen=now, busy=busy
            )
            self._left = threading.Event()
            threading.Thread(target=_beat, args=(self._worker.pk, self._left), daemon=True).start()
        return self._worker

    def leave(self) -> None:
        """Give up the row and all it holds. If the database is away, `worker` does so later."""
        worker, self._worker = self._worker, None
        self._left.set()
        if worker:
            try:
                close_old_connections()
                sign_off([worker.pid])
            except DatabaseError as error:
                log.debug("Could not sign off: %s", error)


def _beat(worker_id: int, left: threading.Event) -> None:
    while not left.wait(BEAT_SECONDS):
        try:
            Worker.objects.filter(pk=worker_id).update(seen=timezone.now())
        except DatabaseError as error:
            log.debug("Could not report: %s", error)
            connection.close()
    connection.close()
