"""A process that the supervisor starts: `python -m annotator.management.child ROLE ...`."""

import logging
import os
import resource
import signal
import sys
import threading
from functools import partial

import django
from django.db import connection
from django.utils.module_loading import import_string

import annotation_site  # noqa: F401
from annotator import outages
from annotator.memory import GROWN_BYTES

OPEN_FILES = 10_000


def _die_with_parent() -> None:
    """The supervisor holds the other end of standard input, which closes however it dies."""
    while os.read(0, 1):
        pass
    os.killpg(0, signal.SIGKILL)


def web(host: str, port: str) -> None:
    from granian import Granian
    from granian.constants import HTTPModes, Interfaces
    from granian.http import HTTP1Settings
    from granian.log import LogLevels

    # A download holds a socket and a file, and macOS allows a process 256 of them at first.
    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(allowed, min(most, OPEN_FILES)), most))
    server = Granian(
        "annotation_site.asgi.application",
        address=host,
        port=int(port),
        interface=Interfaces.ASGINL,
        # One process, so that there is one copy of the text model and the catalogues.
        workers=1,
        # Browsers speak HTTP/2 only over TLS, which a proxy provides.
        http=HTTPModes.http1,
        http1_settings=HTTP1Settings(header_read_timeout=30_000, max_buffer_size=128 << 10),
        websockets=False,
        respawn_failed_workers=True,
        workers_kill_timeout=3,
        log_level=LogLevels.error,
    )
    # Granian's own loader would put the current folder first on the import path.
    server.serve(target_loader=import_string)


def _briefly(record: logging.LogRecord) -> bool:
    """Celery reconnects to its broker by itself, but with pages of log a second."""
    outages.report(logging.getLogger("annotator.tasks"), "Celery", record.getMessage())
    return False


def _rest(fresh_bytes: int) -> None:
    """Become a new worker under the same process id, which keeps its row.

    Models, libraries and a fragmented heap cannot all be given back in any other way.
    """
    from annotator.imaging.sandbox import stop_idle_children

    stop_idle_children()
    if _resident_bytes() - fresh_bytes > GROWN_BYTES:
        connection.close()
        os.execv(sys.executable, sys.orig_argv)


def _resident_bytes() -> int:
    import psutil

    return int(psutil.Process().memory_info().rss)


def worker() -> None:
    # Pages and searches come first.
    os.nice(max(10 - os.nice(0), 0))
    django.setup()
    from annotator.services.work import broker
    from annotator.tasks.working import shifts

    broker.in_worker.set()
    rest = partial(_rest, _resident_bytes())
    # What is waiting already needs no message, nor waits for Celery to start.
    shifts.work()
    threading.Thread(target=shifts.keep_watch, args=[rest], daemon=True).start()
    from annotation_site.celery import app

    for name in ("celery.worker.consumer.consumer", "celery.worker.request"):
        logging.getLogger(name).addFilter(_briefly)
    # It makes no difference to a solo pool, but Celery warns at each reconnection if it is off.
    app.conf.worker_cancel_long_running_tasks_on_connection_loss = True
    # Each worker is a process of its own: forking after FAISS or onnxruntime has run deadlocks.
    options = ["--pool=solo", "--without-gossip", "--without-mingle", "--without-heartbeat"]
    app.worker_main(["--quiet", "worker", f"--hostname={os.getpid()}@%h", *options])


def models() -> None:
    django.setup()
    from annotator.services.work.model_jobs import prepare_missing

    prepare_missing()


if __name__ == "__main__":
    threading.Thread(target=_die_with_parent, daemon=True).start()
    role, *arguments = sys.argv[1:]
    if role == "web":
        web(*arguments)
    else:
        {"worker": worker, "models": models}[role]()
