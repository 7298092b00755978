"""What the operating system reports of changes in folders. Nothing here polls a disk."""

import errno
import os
import select
import socket
import sys
import threading
from contextlib import suppress
from typing import NamedTuple, Protocol


class Event(NamedTuple):
    path: str
    # Whether it was created, deleted or moved, and not only changed.
    came_or_went: bool
    is_folder: bool


class EventsLost(Exception):
    """Anything may have changed."""


class OutOfWatches(Exception):
    pass


class Stop(threading.Event):
    """An event that can also end a wait for file descriptors."""

    def __init__(self) -> None:
        super().__init__()
        self.readable, self._other_end = socket.socketpair()

    def set(self) -> None:
        super().set()
        self._other_end.close()


class Events(Protocol):
    def watch(self, folder: str) -> None: ...

    def unwatch(self, folder: str) -> None: ...

    def read(self, seconds: float | None) -> list[Event]:
        """Empty if none came in that time, or on a stop. Raises EventsLost."""

    def close(self) -> None: ...


class Inotify:
    """Linux's. watchfiles would hide overflows, and spend watches on folders that are left out."""

    def __init__(self, root: str, stop: Stop) -> None:
        from inotify_simple import INotify

        self._root, self._inotify = root, INotify()
        self._folders: dict[int, str] = {}
        self._watches: dict[str, int] = {}
        self._poller = select.poll()
        self._poller.register(self._inotify, select.POLLIN)
        self._poller.register(stop.readable, select.POLLIN)

    def watch(self, folder: str) -> None:
        from inotify_simple import flags, masks

        written = flags.MODIFY | flags.CLOSE_WRITE | flags.ATTRIB
        named = flags.CREATE | flags.DELETE | masks.MOVE | flags.MOVE_SELF | flags.DELETE_SELF
        try:
            watch = self._inotify.add_watch(folder, written | named | flags.EXCL_UNLINK)
        except OSError as error:
            if error.errno == errno.ENOSPC:
                raise OutOfWatches from error
            # It has just gone or cannot be read. The folder above reports when that changes.
            return
        if self._folders.setdefault(watch, folder) != folder:
            raise EventsLost
        self._watches[folder] = watch

    def unwatch(self, folder: str) -> None:
        if watch := self._watches.pop(folder, None):
            del self._folders[watch]
            # The watch of a deleted folder has ended already.
            with suppress(OSError):
                self._inotify.rm_watch(watch)

    def read(self, seconds: float | None) -> list[Event]:
        from inotify_simple import flags, masks

        self._poller.poll(None if seconds is None else 1000 * seconds)
        events = []
        for watch, mask, _, name in self._inotify.read(timeout=0):
            folder = self._folders.get(watch)
            root_went = folder == self._root and mask & (flags.MOVE_SELF | flags.DELETE_SELF)
            if root_went or mask & (flags.Q_OVERFLOW | flags.UNMOUNT):
                raise EventsLost
            if folder and name:
                came_or_went = mask & (flags.CREATE | flags.DELETE | masks.MOVE)
                path = os.path.join(folder, name)  # noqa: PTH118
                events.append(Event(path, bool(came_or_went), bool(mask & flags.ISDIR)))
        return events

    def close(self) -> None:
        self._inotify.close()


class FSEvents:
    """macOS's, through watchfiles. One watch covers the tree."""

    # watchfiles does not say when the system dropped events, so a flood is taken for that.
    FLOOD = 2000

    def __init__(self, root: str, stop: Stop) -> None:
        import watchfiles

        self._batches = watchfiles.watch(
            root,
            watch_filter=None,
            stop_event=stop,
            step=500,
            rust_timeout=1,
            yield_on_timeout=True,
            force_polling=False,
            ignore_permission_denied=True,
        )
        self._root = root
        # The watch begins with the first batch.
        self.read(0)

    def watch(self, folder: str) -> None:
        pass

    def unwatch(self, folder: str) -> None:
        pass

    def read(self, seconds: float | None) -> list[Event]:
        for changes in self._batches:
            if len(changes) > self.FLOOD or (changes and not os.path.lexists(self._root)):
                raise EventsLost
            if changes or seconds is not None:
                return [
                    Event(path, change.name != "modified", os.path.isdir(path))  # noqa: PTH112
                    for change, path in changes
                ]
        return []

    def close(self) -> None:
        self._batches.close()


def events_of(root: str, stop: Stop) -> Events:
    return Inotify(root, stop) if sys.platform == "linux" else FSEvents(root, stop)
