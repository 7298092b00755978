"""How workers take pending rows, and how those of a dead worker are freed."""

import errno
import os
import socket
import time
from typing import TypeVar

from django.db import InterfaceError, OperationalError, transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from annotator.models import Job, Worker
from annotator.models.work import Claimable
from annotator.queries.work.liveness import WORKER_PATIENCE, is_alive

Row = TypeVar("Row", bound=Claimable)
BEAT_SECONDS = WORKER_PATIENCE.total_seconds() / 5
SMALL_BATCH = 6
# A disk that is full, or a shared one that is away.
PASSING_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EROFS, errno.ESTALE, errno.ENOTCONN)


def claim(rows: QuerySet[Row], worker: Worker, count: int) -> list[Row]:
    """Take up to `count` of the first free rows. Of two workers, one wins each row."""
    free = rows.filter(worker=None)
    while ids := list(free.values_list("pk", flat=True)[: 2 * count]):
        # Half of the last rows are left, so that workers finish together.
        chosen = rows.filter(pk__in=ids[: max(len(ids) // 2, min(count, SMALL_BATCH))])
        with transaction.atomic():
            set_busy(worker, True)
            if chosen.filter(worker=None).update(worker=worker):
                return list(chosen.filter(worker=worker))
    return []


def set_busy(worker: Worker, busy: bool) -> None:
    """Only a change is written, so a worker that finds nothing to do writes nothing."""
    if worker.busy != busy:
        Worker.objects.filter(pk=worker.pk).update(busy=busy, seen=timezone.now())
        worker.busy = busy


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
    if _watch.trusts_silence():
        for worker in Worker.objects.exclude(is_alive()):
            worker.delete()
    for worker in local_workers():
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
