"""Loads what the first search would otherwise wait for, and lets it go when nobody is there."""

import gc
import logging
import re
import threading
import time
from collections.abc import Mapping
from typing import Any

from django.core.signals import request_started
from django.db import Error as DatabaseError
from django.db import connection
from django.urls import get_resolver

from annotator.archives import release_pages
from annotator.imaging.sandbox import stop_idle_children
from annotator.memory import REST_SECONDS, return_freed_memory
from annotator.models import Library
from annotator.queries.search.meaning import forget_samples
from annotator.queries.search.search import search
from annotator.queries.tagger import encoder

log = logging.getLogger(__name__)
# What probes and open pages ask for by themselves.
POLLING = re.compile(r"^/healthz|/(status|progress)/\?|[?&]live\b")


def warm_up() -> None:
    get_resolver().url_patterns  # noqa: B018
    try:
        for library in Library.objects.order_by("-slots_used")[:3]:
            search(
                library, "a quiet afternoon" if library.slots_used and encoder.is_ready() else ""
            )
    except DatabaseError as error:
        log.warning("The database cannot be reached: %s", error)
    finally:
        connection.close()


class Visits:
    """When someone last asked for anything. A tab that was left open is nobody."""

    def __init__(self) -> None:
        self.last = time.monotonic()
        # Set by a library's page, from which a search may soon follow.
        self.browsing = threading.Event()

    def note(self, scope: Mapping[str, Any], **details: Any) -> None:
        if not POLLING.search(f"{scope['path']}?{scope['query_string'].decode('latin-1')}"):
            self.last = time.monotonic()
            if scope["path"].startswith("/l/") and scope["method"] == "GET":
                self.browsing.set()


def rest() -> None:
    """The catalogues stay, as they take long to read. The rest comes back within a second."""
    stop_idle_children()
    encoder.forget()
    forget_samples()
    release_pages()
    return_freed_memory()


def look_after_memory() -> None:
    """Warm up, hand back what large requests leave on the heap, and rest between visits."""
    visits = Visits()
    request_started.connect(visits.note)
    # Reading a catalogue makes millions of rows, which each collection would look through.
    gc.disable()
    try:
        warm_up()
    finally:
        gc.collect()
        # Modules stay for good, so later collections need not look through them either.
        gc.freeze()
        gc.enable()
    while True:
        while time.monotonic() - visits.last < REST_SECONDS:
            time.sleep(5)
            return_freed_memory()
        last = visits.last
        visits.browsing.clear()
        rest()
        while visits.last == last:
            visits.browsing.wait(5)
        if visits.browsing.is_set():
            warm_up()
