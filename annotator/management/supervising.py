"""Keeps this machine's processes running."""

import gc
import logging
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from types import TracebackType
from typing import Self

from django.db import Error as DatabaseError
from django.db import close_old_connections

from annotator import outages
from annotator.memory import return_freed_memory
from annotator.models import Library
from annotator.queries.tagger import encoder
from annotator.services import health
from annotator.services.work import model_jobs
from annotator.services.work.claims import free_dead_workers, sign_off
from annotator.vision.encoder.preparing import discard_leftovers

log = logging.getLogger(__name__)
PROJECT = Path(__file__).parents[2]
TIDY_SECONDS, CATCH_UP_SECONDS = 600, 3600
MODELS_SECONDS, RETRY_MODELS_SECONDS = 30, 1800
# A process has kept dying once this many in a row had short lives.
DEATHS, SLOW_RESTART_SECONDS = 5, 20
# A life is short up to twice the last one's length, within these bounds.
SHORT_LIFE_SECONDS = (30, 600)


@dataclass
class Child:
    arguments: tuple[str, ...]
    # The least time between two starts.
    patience: float = 2
    process: "subprocess.Popen[bytes] | None" = None
    started: float = float("-inf")
    deaths: int = 0
    last_life: float = 0
    last_status: int = 0

    @property
    def is_running(self) -> bool:
        return self.process is not None and self.process.poll() is None

    @property
    def keeps_dying(self) -> bool:
        return self.deaths >= DEATHS

    @property
    def last_end(self) -> str:
        if self.last_status < 0:
            return f"was ended by a signal ({signal.strsignal(-self.last_status)})"
        return f"ended with status {self.last_status}"

    def keep_running(self) -> None:
        age = time.monotonic() - self.started
        if self.is_running:
            least, most = SHORT_LIFE_SECONDS
            if age > min(max(2 * self.last_life, least), most):
                self.deaths = 0
            return
        if self.process and self.process.returncode:
            self.deaths += 1
            self.last_life, self.last_status = age, self.process.returncode
            log.warning("The %s %s; restarting it", self.arguments[0], self.last_end)
        self.kill()
        if age < max(self.patience, SLOW_RESTART_SECONDS if self.keeps_dying else 0):
            return
        self.started = time.monotonic()
        self.process = subprocess.Popen(
            # -P keeps the current folder, which may be anything, off the import path.
            [sys.executable, "-P", "-m", "annotator.management.child", *self.arguments],
            stdin=subprocess.PIPE,
            stdout=sys.__stderr__,
            process_group=0,
            env={**os.environ, **_child_environment()},
        )

    def kill(self, how: signal.Signals = signal.SIGKILL) -> None:
        if self.process:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, how)
            if how == signal.SIGKILL:
                self.process.communicate()
                self.process = None


def _child_environment() -> dict[str, str]:
    paths = [] if PROJECT.name == "site-packages" else [str(PROJECT)]
    return {
        "PYTHONPATH": os.pathsep.join(filter(None, [*paths, os.environ.get("PYTHONPATH")])),
        # Celery warns against root because of pickled messages; ours are JSON.
        "C_FORCE_ROOT": "1",
        "PYTHONWARNINGS": "ignore:You're running the worker with superuser",
        # glibc would otherwise keep a heap for each thread.
        "MALLOC_ARENA_MAX": "2",
        # Huge pages keep megabytes resident around every array that is still in use.
        "NUMPY_MADVISE_HUGEPAGE": "0",
    }


class Supervisor:
    """Call `tick` in a loop inside `with`; leaving stops every process."""

    def __init__(self, workers: int, web: tuple[str, int] | None = None) -> None:
        self.workers = [Child(("worker",)) for _ in range(workers)]
        self.web = [Child(("web", web[0], str(web[1])))] if web else []
        self.preparer = Child(("models",), patience=RETRY_MODELS_SECONDS)
        self._tidied = self._caught_up = self._models_seen = float("-inf")

    def __enter__(self) -> Self:
        return self

    @property
    def dying_worker(self) -> Child | None:
        return next((child for child in self.workers if child.keeps_dying), None)

    def add_workers(self, count: int) -> None:
        self.workers += [Child(("worker",)) for _ in range(count)]

    def start(self) -> None:
        for child in (*self.web, *self.workers):
            child.keep_running()
        if time.monotonic() - self._models_seen > MODELS_SECONDS:
            self._models_seen = time.monotonic()
            if model_jobs.missing():
                self.preparer.keep_running()

    def tick(self) -> None:
        self.start()
        if self.dying_worker:
            health.report_dying_workers()
        if self.web and time.monotonic() - self._tidied > TIDY_SECONDS:
            try:
                self._tidy_up()
            except DatabaseError as error:
                outages.report(log, "The database cannot be used", error)

    def _tidy_up(self) -> None:
        # Late, so that the processes start without waiting for all that it imports.
        from annotator.services.work import scheduling

        close_old_connections()
        if time.monotonic() - self._caught_up > CATCH_UP_SECONDS:
            for library in Library.objects.all():
                scheduling.catch_up(library)
            self._caught_up = time.monotonic()
        scheduling.tidy_up()
        gc.collect()
        return_freed_memory()
        self._tidied = time.monotonic()

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        trace: TracebackType | None,
    ) -> None:
        # Workers can be killed at any moment; the web server gets to finish its requests.
        for child in self.web:
            child.kill(signal.SIGTERM)
        working = (*self.workers, self.preparer)
        stopped = [child.process.pid for child in working if child.process and child.is_running]
        for child in working:
            child.kill()
        for child in self.web:
            with suppress(subprocess.TimeoutExpired):
                if child.process:
                    child.process.wait(5)
            child.kill()
        if encoder.is_wanted():
            discard_leftovers()
        with suppress(DatabaseError):
            close_old_connections()
            sign_off(stopped)
            free_dead_workers()


def run_until_stopped(supervisor: Supervisor, each_tick: Callable[[], float] = lambda: 1) -> None:
    """Ctrl-C and SIGTERM end it cleanly. `each_tick` returns the seconds until the next."""
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    with supervisor:
        while not stop.is_set():
            supervisor.tick()
            time.sleep(each_tick())
