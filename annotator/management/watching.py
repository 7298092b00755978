"""Asks for a scan of a folder soon after anything in it changes."""

import logging
import threading
from pathlib import Path

import watchfiles
from django.db import Error as DatabaseError
from django.db import connection
from django.utils import timezone

from annotator.models import Source
from annotator.services.ingest.walking import is_ignored, is_inside, own_folders

log = logging.getLogger(__name__)
logging.getLogger("watchfiles").setLevel(logging.ERROR)


class Watcher:
    """Call `update` now and then, so that it follows the list of folders."""

    def __init__(self) -> None:
        self._watched: dict[tuple[int, str, bool], threading.Event] = {}
        self._threads: list[threading.Thread] = []

    def update(self) -> None:
        try:
            # A folder that comes back online is a new mount, and needs a new watch.
            wanted = set(Source.objects.values_list("id", "path", "online"))
        except DatabaseError:
            return
        for key in self._watched.keys() - wanted:
            self._watched.pop(key).set()
        for key in wanted - self._watched.keys():
            self._watched[key] = threading.Event()
            thread = threading.Thread(
                target=_watch, args=(*key[:2], self._watched[key]), daemon=True
            )
            thread.start()
            self._threads.append(thread)

    def stop(self) -> None:
        for stop in self._watched.values():
            stop.set()
        # A thread that is still in the watching library would abort the interpreter's exit.
        for thread in self._threads:
            thread.join(2)


def _watch(source_id: int, root: str, stop: threading.Event) -> None:
    own = own_folders()

    def matters(change: watchfiles.Change, path: str) -> bool:
        hidden = any(map(is_ignored, Path(path[len(root) :].lstrip("/")).parts))
        return not hidden and not any(is_inside(path, folder) for folder in own)

    warned = False
    while not stop.is_set():
        try:
            changes = watchfiles.watch(
                root,
                watch_filter=matters,
                stop_event=stop,
                step=300,
                debounce=5000,
                ignore_permission_denied=True,
            )
            for _ in changes:
                Source.objects.filter(pk=source_id).update(next_scan=timezone.now())
                connection.close()
        except (OSError, RuntimeError, ValueError, DatabaseError) as error:
            if not warned:
                log.warning("Watching %r failed, so changes may wait for a rescan: %s", root, error)
            warned = True
            connection.close()
            stop.wait(30)
