"""Asks for a scan of the folders in which something has changed. Until then it sleeps."""

import logging
import os
import threading
import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing, suppress

from django.db import Error as DatabaseError
from django.db import connection

from annotator import outages
from annotator.management.folder_events import Event, Events, EventsLost, Stop, events_of
from annotator.management.watched_tree import WatchedTree
from annotator.models import Source
from annotator.services.ingest import scan_requests

log = logging.getLogger(__name__)
logging.getLogger("watchfiles").setLevel(logging.ERROR)

# Events are gathered until there is a pause, or for this long at most.
PAUSE_SECONDS, GATHER_SECONDS = 0.3, 5
RETRY_SECONDS = 30
# How long before the watch the scan at the server's start may have begun.
HEAD_START_SECONDS = 10
OUT_OF_WATCHES = (
    "%r has more folders than fs.inotify.max_user_watches allows, so changes in some of them "
    "wait for a rescan. Raise that limit, and restart Tagkin."
)
EVERYTHING = None


class Watcher:
    """Call `update` whenever the list of folders may have changed."""

    def __init__(self) -> None:
        self._watched: dict[tuple[object, ...], Stop] = {}
        self._threads: list[threading.Thread] = []
        self._has_started = False

    def update(self) -> None:
        try:
            # A folder that comes back online is a new mount, and needs a new watch.
            wanted = {(it.pk, it.path, it.online, *it.excludes): it for it in Source.objects.all()}
        except DatabaseError:
            return
        for key in self._watched.keys() - wanted:
            self._watched.pop(key).set()
        self._threads = [thread for thread in self._threads if thread.is_alive()]
        for key in wanted.keys() - self._watched:
            stop = self._watched[key] = Stop()
            # One that is added later may have been scanned, and then changed, since the last call.
            arguments = (wanted[key], stop, self._has_started)
            self._threads.append(threading.Thread(target=_watch, args=arguments, daemon=True))
            self._threads[-1].start()
        self._has_started = True

    def stop(self) -> None:
        for stop in self._watched.values():
            stop.set()
        # A thread that is still in the watching library would abort the interpreter's exit.
        for thread in self._threads:
            thread.join(2)


def _watch(source: Source, stop: Stop, missed_some: bool) -> None:
    with stop.readable:
        for folders in changes(source.path, source.excludes, stop, missed_some):
            while not (_ask_for_scan(source.pk, folders) or stop.wait(3)):
                pass


def _ask_for_scan(source_id: int, folders: Collection[str] | None) -> bool:
    try:
        for source in Source.objects.filter(pk=source_id, library__deleted=False):
            scan_requests.request(source, folders)
    except DatabaseError as error:
        outages.report(log, "The database cannot be used", error)
        return False
    finally:
        connection.close()
    return True


def changes(
    root: str, excludes: Sequence[str], stop: Stop, missed_some: bool = False
) -> Iterator[set[str] | None]:
    """The folders to scan, or EVERYTHING, each time that something has changed."""
    warned = False
    while not stop.is_set():
        if not os.access(root, os.R_OK):
            # So that its photos are marked offline.
            if missed_some and not warned:
                yield EVERYTHING
            warned = True
            stop.wait(RETRY_SECONDS)
        else:
            try:
                with suppress(EventsLost), closing(events_of(root, stop)) as events:
                    yield from _follow(root, excludes, events, stop, missed_some)
                warned = False
                stop.wait(PAUSE_SECONDS)
            except (OSError, RuntimeError, ValueError) as error:
                if not warned:
                    log.warning("Watching %r failed, so changes wait for a rescan: %s", root, error)
                warned = True
                stop.wait(RETRY_SECONDS)
        missed_some = True


def _follow(
    root: str, excludes: Sequence[str], events: Events, stop: Stop, missed_some: bool
) -> Iterator[set[str] | None]:
    began = time.time()
    tree, warned = WatchedTree(root, excludes, events), False
    if missed_some:
        yield EVERYTHING
    elif recent := tree.written_since(began - HEAD_START_SECONDS):
        yield recent
    while not stop.is_set():
        if not (tree.is_complete or warned):
            log.warning(OUT_OF_WATCHES, root)
            warned = True
        if folders := tree.changed_by(_gathered(events, stop)):
            # A file may have come from a folder that has no watch.
            yield folders if tree.is_complete else EVERYTHING


def _gathered(events: Events, stop: Stop) -> set[Event]:
    found = set(events.read(None))
    deadline = time.monotonic() + GATHER_SECONDS
    # The short wait lets the system merge the many writes of one copy.
    while time.monotonic() < deadline and not stop.wait(0.02):
        if not (more := events.read(PAUSE_SECONDS)):
            break
        found.update(more)
    return found
