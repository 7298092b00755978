"""Decoders run in child processes, so that a file which crashes or hangs one fails alone."""

import atexit
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from multiprocessing import Pipe
from typing import Any, TypeVar, TypeVarTuple, cast

import psutil

from annotator.imaging.errors import DAMAGED, Unreadable
from annotator.imaging.large_turn import LargeTurn, NotItsTurn
from annotator.imaging.sandboxed import IDLE_SECONDS, out_of_memory

Result = TypeVar("Result")
Arguments = TypeVarTuple("Arguments")

TIME_LIMIT = 120  # seconds for one call
MEMORY_LIMIT = 4 * 10**9  # bytes
# A child that grows past this needs the turn of large ones, or is stopped to wait for it.
LARGE_BYTES = 750 * 10**6
MOST_CHILDREN = max(2, min(4, os.cpu_count() or 1))
# A child that a huge picture left larger than this is replaced.
RETIRE_BYTES = 200 * 10**6
WATCH_SECONDS = 0.05


class Crashed(Unreadable):
    pass


class Child:
    def __init__(self) -> None:
        self.connection, theirs = Pipe()
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", "annotator.imaging.sandboxed", str(theirs.fileno())],
                pass_fds=[theirs.fileno()],
                env=os.environ
                | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
                | {"OPENBLAS_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "2"},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                # Ctrl-C is for the parent: here it would look like a bad file.
                start_new_session=True,
            )
        self.used = time.monotonic()
        try:
            self.connection.recv()
        except EOFError:
            self.stop()
            raise RuntimeError("The process that decodes pictures did not start.") from None

    def memory(self) -> int:
        try:
            return int(psutil.Process(self.process.pid).memory_info().rss)
        except psutil.Error:
            return 0

    def is_ready(self) -> bool:
        return self.process.poll() is None and time.monotonic() - self.used < IDLE_SECONDS - 10

    def call(
        self, function: Callable[..., Any], arguments: Any, turn: LargeTurn
    ) -> tuple[Any, Exception | None]:
        deadline = time.monotonic() + TIME_LIMIT
        try:
            self.connection.send((TIME_LIMIT, MEMORY_LIMIT, function, arguments))
            while not self.connection.poll(WATCH_SECONDS):
                if time.monotonic() > deadline:
                    raise Unreadable(f"Reading the file took more than {TIME_LIMIT} seconds.")
                # macOS does not enforce the limit that the child sets itself.
                if (memory := self.memory()) > MEMORY_LIMIT:
                    raise out_of_memory(MEMORY_LIMIT)
                if memory > LARGE_BYTES:
                    turn.take(wait=False)
            result, error = self.connection.recv()
        except (EOFError, OSError):
            self.stop()
            code = self.process.returncode
            cause = signal.strsignal(-code) if code < 0 else f"exit status {code}"
            crashed = Crashed(DAMAGED)
            crashed.add_note(f"The decoder crashed: {cause}")
            raise crashed from None
        self.used = time.monotonic()
        return result, error

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()
        self.connection.close()


class Pool:
    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        """After a fork, the children are another process's."""
        self.idle: list[Child] = []
        self.places = threading.BoundedSemaphore(MOST_CHILDREN)
        self.lock = threading.Lock()

    def take(self) -> Child:
        with self.lock:
            for child in [child for child in self.idle if not child.is_ready()]:
                self.idle.remove(child)
                child.stop()
            if self.idle:
                return self.idle.pop()
        return Child()

    def call(
        self, child: Child, function: Callable[..., Any], arguments: Any, turn: LargeTurn
    ) -> Any:
        try:
            result, error = child.call(function, arguments, turn)
        except BaseException:
            child.stop()
            raise
        if child.memory() > RETIRE_BYTES:
            child.stop()
        else:
            with self.lock:
                self.idle.append(child)
        if error:
            raise error
        return result

    def close(self) -> None:
        with self.lock:
            while self.idle:
                self.idle.pop().stop()


_pool = Pool()
os.register_at_fork(after_in_child=_pool.forget)
stop_idle_children = _pool.close
atexit.register(stop_idle_children)


def isolated(function: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
    """Call a module-level function in a child. Raises Unreadable, or the function's OSError."""
    with closing(LargeTurn()) as turn:
        with suppress(NotItsTurn):
            return cast(Result, _in_a_child(function, arguments, turn))
        # Without a place in the pool, so that ordinary pictures do not wait too.
        turn.take(wait=True)
        return cast(Result, _in_a_child(function, arguments, turn))


def _in_a_child(function: Callable[..., Any], arguments: Any, turn: LargeTurn) -> Any:
    with _pool.places:
        try:
            return _pool.call(_pool.take(), function, arguments, turn)
        except Crashed:
            # An earlier file, or someone's `kill`, may be to blame: only a fresh child proves it.
            return _pool.call(Child(), function, arguments, turn)
