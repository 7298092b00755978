"""A second thread that takes uploads while a worker's batch or job goes on for long.

It asks nothing of the long work, which may go minutes without reporting progress.
"""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

from django.db import connection

from annotator.models import Worker
from annotator.tasks.steps import take_uploads

LOOK_SECONDS = 0.5
# An upload gives up the interpreter's lock thousands of times, and beside a busy thread it would
# wait the usual 5 ms each time to get it back.
SWITCH_SECONDS = 0.0002


class Express:
    """Its thread lives inside `with`, and works only during `beside`."""

    def __init__(self) -> None:
        self._batch: tuple[Worker, float] | None = None
        self._fault: Exception | None = None
        self._taking, self._ended = threading.Lock(), threading.Event()

    def __enter__(self) -> Self:
        sys.setswitchinterval(SWITCH_SECONDS)
        threading.Thread(target=self._run, daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._ended.set()

    @contextmanager
    def beside(self, worker: Worker) -> Iterator[None]:
        """It ends only once the uploads in hand are done, and raises any fault that they met."""
        self._batch = worker, time.monotonic()
        try:
            yield
        finally:
            self._batch = None
            with self._taking:
                fault, self._fault = self._fault, None
        if fault:
            raise fault

    def _run(self) -> None:
        while not self._ended.wait(LOOK_SECONDS):
            while self._take():
                pass
        connection.close()

    def _take(self) -> bool:
        with self._taking:
            batch = self._batch
            if batch is None or time.monotonic() - batch[1] < LOOK_SECONDS:
                return False
            try:
                return take_uploads(batch[0])
            except Exception as error:
                self._fault = error
                connection.close()
                return False
