"""Loads what the first search would otherwise wait for."""

import gc
import logging
import time

from django.db import Error as DatabaseError
from django.db import connection
from django.urls import get_resolver

from annotator.memory import return_freed_memory
from annotator.models import Library
from annotator.queries.search.search import search
from annotator.queries.tagger import encoder

log = logging.getLogger(__name__)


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


def look_after_memory() -> None:
    """Warm up, and from then on hand back what large requests leave on the heap."""
    warm_up()
    # Modules and models stay for good, so collections need not look through them.
    gc.freeze()
    while True:
        time.sleep(5)
        return_freed_memory()
