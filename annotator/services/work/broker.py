"""Tells the workers that there is work. A lost message only delays it until the next sweep."""

import logging
import threading
import time
from functools import cache

from django.conf import settings

from annotator import outages

log = logging.getLogger(__name__)
TASK = "tagkin.work"
_wanted = threading.Event()


def wake(workers: int) -> None:
    from annotation_site.celery import app

    try:
        for _ in range(workers):
            app.send_task(TASK, retry=False, ignore_result=True)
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
            wake(max(settings.TAGKIN_WORKERS, 1))
            time.sleep(0.5)

    threading.Thread(target=send, name="wake", daemon=True).start()


def clear() -> None:
    """The embedded broker never deletes the messages it has delivered."""
    from annotation_site.celery import app

    try:
        app.control.purge()
    except Exception as error:
        outages.report(log, "The broker cannot be used", error)
