"""Keeps a watch on each folder that a scan would enter, and says which of them changed."""

import os
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress

from annotator.management.folder_events import Event, Events, EventsLost, OutOfWatches
from annotator.services.ingest.walking import (
    EXPORT_MARKER,
    Listing,
    folders_above,
    is_ignored,
    list_folder,
    walk,
)


class WatchedTree:
    def __init__(self, root: str, excludes: Sequence[str], events: Events) -> None:
        self._root, self._excludes, self._events = root, excludes, events
        # Each folder, with those directly in it.
        self._inner: dict[str, set[str]] = {}
        self._links: set[str] = set()
        self._unreadable: set[str] = set()
        # False once the system has refused a watch.
        self.is_complete = True
        self._enter({root}, follow_links=True)

    def written_since(self, moment: float) -> set[str]:
        """The folders in which a name came or went."""
        found = set()
        for folder in self._inner:
            with suppress(OSError):
                if os.stat(folder).st_mtime >= moment:  # noqa: PTH116
                    found.add(folder)
        return found

    def changed_by(self, events: Iterable[Event]) -> set[str]:
        """The folders to scan, those that have gone included. Raises EventsLost."""
        folders, trees = set(), set()
        for path, came_or_went, is_folder in events:
            folder, name = os.path.split(path)
            if folder not in self._inner:
                continue
            if name == EXPORT_MARKER:
                trees.add(folder)
            if is_ignored(name):
                continue
            if not is_folder:
                folders.add(folder)
            # A link to a folder is not reported as one.
            moved = came_or_went and (path in self._inner or os.path.isdir(path))  # noqa: PTH112
            if moved or path in self._unreadable:
                trees.add(path)
        for tree in trees:
            folders.update(self._leave(tree))
        return folders | self._enter(trees, follow_links=False) if trees else folders

    def _leave(self, tree: str) -> list[str]:
        self._inner.get(os.path.dirname(tree), set()).discard(tree)  # noqa: PTH120
        left = [tree] if tree in self._inner else []
        for folder in left:
            # What it led to may now go by the name of another link.
            if folder in self._links:
                raise EventsLost
            left += self._inner.pop(folder)
            self._unreadable.discard(folder)
            self._events.unwatch(folder)
        return left

    def _enter(self, trees: Collection[str], follow_links: bool) -> set[str]:
        on_the_way, entered = folders_above(trees), set()

        def is_new(path: str) -> bool:
            return path in trees or os.path.dirname(path) in entered  # noqa: PTH120

        def lister(path: str) -> tuple[Listing, list[os.DirEntry[str]]]:
            if is_new(path):
                # Before it is listed, so that no subfolder slips through.
                self._watch(path)
                entered.add(path)
            listing, inner = list_folder(path, with_files=False)
            inner = [one for one in inner if one.path in on_the_way or is_new(one.path)]
            links = {one.path for one in inner if one.is_symlink() and is_new(one.path)}
            # Only a walk of everything can tell whether a link leads to a folder that is known.
            if links and not follow_links:
                raise EventsLost
            self._links |= links
            return listing, inner

        listings = walk(self._root, self._excludes, lister)
        self._unreadable |= {listing.path for listing in listings if listing.problem}
        return entered

    def _watch(self, folder: str) -> None:
        self._inner[folder] = set()
        if folder != self._root:
            self._inner[os.path.dirname(folder)].add(folder)  # noqa: PTH120
        try:
            self._events.watch(folder)
        except OutOfWatches:
            self.is_complete = False
