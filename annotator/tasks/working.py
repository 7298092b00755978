"""A worker's life: shifts of work, and between them a watch that writes nothing."""

import logging
import math
import random
import threading
import time
from collections.abc import Callable

from django.db import Error as DatabaseError
from django.db import close_old_connections, connection

from annotator import outages
from annotator.memory import REST_SECONDS
from annotator.models import Worker
from annotator.queries.work.pulse import Pulse, pulse
from annotator.services.work import scheduling
from annotator.services.work.claims import is_passing, set_busy
from annotator.services.work.presence import Presence
from annotator.tasks.express import Express
from annotator.tasks.steps import take_next

log = logging.getLogger(__name__)
PAUSE_AFTER_FAULT = 3
# Between two sweeps of a busy worker, and two looks of an idle one while others are busy.
SWEEP_SECONDS = 2
# Between two looks when nothing is going on: the most that a lost message delays work.
QUIET_SECONDS = 15


class Shifts:
    def __init__(self) -> None:
        self._presence = Presence()
        self._working = threading.Lock()
        # The worker, and the pulse just before it last found nothing to do.
        self._idle: tuple[Worker, Pulse | None] | None = None
        self._next_look, self._next_rest = 0.0, math.inf

    def work(self) -> None:
        """Take the most urgent batch, again and again, until there is none."""
        with self._working:
            self._work_through_faults()
            # The thread that keeps watch has one.
            connection.close()

    def keep_watch(self, rest: Callable[[], None]) -> None:
        """For ever. It finds the work that no message announced, such as a rescan that is due.

        `rest` is called between shifts, once the last work is a while ago.
        """
        while True:
            time.sleep(SWEEP_SECONDS)
            if not self._working.acquire(blocking=False):
                connection.close()
                continue
            try:
                if time.monotonic() >= self._next_look:
                    self._next_look = time.monotonic() + QUIET_SECONDS - SWEEP_SECONDS
                    if self._has_news():
                        self._work_through_faults()
                if time.monotonic() >= self._next_rest:
                    self._next_rest = math.inf
                    rest()
            finally:
                self._working.release()

    def _has_news(self) -> bool:
        if self._idle is None:
            return True
        worker, before = self._idle
        try:
            now = pulse(worker)
        except (DatabaseError, OSError):
            return True
        return now is None or now.is_restless or now != before

    def _work_through_faults(self) -> None:
        while True:
            try:
                close_old_connections()
                return self._work()
            except Exception as error:
                if is_passing(error):
                    outages.report(log, "Work is held up, and will resume by itself", error)
                else:
                    log.exception("A batch failed, and will be tried again")
                time.sleep(PAUSE_AFTER_FAULT)
                self._presence.leave()

    def _work(self) -> None:
        # The first batch may be an upload, so it does not wait for a sweep.
        swept, is_drained = time.monotonic(), False
        with Express() as express:
            while True:
                worker = self._presence.worker()
                if is_drained:
                    before = pulse(worker)
                if is_drained or time.monotonic() - swept > SWEEP_SECONDS:
                    scheduling.sweep()
                    swept = time.monotonic()
                with express.beside(worker):
                    worked = take_next(worker)
                if worked:
                    set_busy(worker, True)
                    # Not all at the same moment, so that one is always ready.
                    self._next_rest = time.monotonic() + REST_SECONDS * random.uniform(0.75, 1)
                elif is_drained:
                    break
                # What is done may have brought jobs due, so an empty queue is swept once more.
                is_drained = not worked
        set_busy(worker, False)
        self._idle = worker, before
        self._next_look = 0.0


shifts = Shifts()
