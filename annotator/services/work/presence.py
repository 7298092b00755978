"""A process's Worker row, and the signs of life that `queries.work.liveness` looks for."""

import fcntl
import logging
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import Error as DatabaseError
from django.db import close_old_connections, connection
from django.utils import timezone

from annotator.models import Worker
from annotator.queries.work import liveness
from annotator.services.work.claims import BEAT_SECONDS, host_name, local_workers, sign_off

log = logging.getLogger(__name__)
# PostgreSQL would otherwise keep the lock of a machine that was switched off for two hours.
KEEPALIVES = (
    "SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3"
)


class Presence:
    """A thread holds the worker's lock, and renews its row for as long as it is busy."""

    def __init__(self) -> None:
        self._worker: Worker | None = None
        self._left = threading.Event()

    def worker(self) -> Worker:
        """A new row, if the last one was taken for dead."""
        alive = Worker.objects.filter(liveness.is_alive())
        if self._worker is None or not alive.filter(pk=self._worker.pk).exists():
            self._left.set()
            self._worker = _row()
            self._left, locked = threading.Event(), threading.Event()
            arguments = (self._worker, locked, self._left)
            threading.Thread(target=_attend, args=arguments, daemon=True).start()
            locked.wait(BEAT_SECONDS)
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


def _row() -> Worker:
    """The process may have one from before an outage or a rest. If idle, that holds nothing."""
    if worker := local_workers().filter(pid=os.getpid(), busy=False).first():
        return worker
    sign_off([os.getpid()])
    return Worker.objects.create(host=host_name(), pid=os.getpid(), seen=timezone.now())


def _attend(worker: Worker, locked: threading.Event, left: threading.Event) -> None:
    lock = _advisory_lock if connection.vendor == "postgresql" else _file_lock
    while not left.is_set():
        try:
            with lock(worker):
                locked.set()
                while not left.wait(BEAT_SECONDS):
                    if worker.busy:
                        Worker.objects.filter(pk=worker.pk).update(seen=timezone.now())
        except (DatabaseError, OSError) as error:
            log.debug("Could not report: %s", error)
            left.wait(1)
        finally:
            connection.close()


@contextmanager
def _advisory_lock(worker: Worker) -> Iterator[None]:
    """It ends with the connection."""
    with connection.cursor() as cursor:
        cursor.execute(KEEPALIVES)
        cursor.execute("SELECT pg_advisory_lock_shared(%s, %s)", [liveness.LOCK_CLASS, worker.pk])
    yield


@contextmanager
def _file_lock(worker: Worker) -> Iterator[None]:
    liveness.lock_folder().mkdir(exist_ok=True)
    for path in liveness.lock_files():
        if not Worker.objects.filter(pk=path.name).exists():
            path.unlink(missing_ok=True)
    with (liveness.lock_folder() / str(worker.pk)).open("ab") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield
