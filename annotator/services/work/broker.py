"""Tells the workers that there is work. A lost message only delays it until their next look."""

import logging
import threading
import time
from functools import cache

from django.conf import settings

from annotator import outages

log = logging.getLogger(__name__)
TASK = "tagkin.work"
# Messages pile up while every worker is busy, and a busy worker looks for work by itself.
STALE_SECONDS = 30
# Set in a worker's process.
in_worker = threading.Event()
_wanted = threading.Event()


def wake() -> None:
    from annotation_site.celery import app

    try:
        for _ in range(max(settings.TAGKIN_WORKERS, 1)):
            app.send_task(TASK, retry=False, ignore_result=True, expires=STALE_SECONDS)
    except Exception as error:  # Each broker has errors of its own.
        outages.report(log, "The broker cannot be used", error)


def wake_soon() -> None:
    """From a thread, so that no request waits for the broker, and a burst sends one message."""
    _start_sender()
    _wanted.set()


@cache
def _start_sender() -> None:
    def send() -> None:
        while _wanted.wait():
            _wanted.clear()
            wake()
            time.sleep(0.5)

    threading.Thread(target=send, name="wake", daemon=True).start()
