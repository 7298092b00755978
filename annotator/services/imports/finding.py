"""Finds a catalogue's files on the server, and adds those that the library lacks."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from itertools import chain
from pathlib import Path

from django.db import transaction

from annotator.importers.entries import Entry, Root
from annotator.importers.folders import Disk, Moves, Names, comparable, parts_of
from annotator.models import File, ImportedCatalogue, Library
from annotator.models.paths import printable
from annotator.progress import Progress
from annotator.services.imports.report import Folder, Report, subject_of
from annotator.services.ingest import hidden_files, scanning
from annotator.services.ingest.walking import (
    Listing,
    is_excluded,
    is_inside,
    list_folder,
    own_folders,
)
from annotator.wording import storable

NOT_FOUND = "The file was not found. If its folder has moved, say where it is now."
EXCLUDED = "The file is in a folder that this library leaves out."
IN_TRASH = "It is in the catalogue's trash, so it is not added."
# How many of a root's entries are looked for in the library's folders, to guess where it is now.
SAMPLE = 200


class Way(StrEnum):
    GIVEN = "as you said"
    RELATIVE = "by its path from the catalogue"
    ABSOLUTE = "where the catalogue has it"
    GUESSED = "guessed from the names of folders and files"


@dataclass(frozen=True, slots=True)
class Location:
    entry: Entry
    # A folder and a name for each of its files that was found, the main one first.
    files: list[tuple[str, str]]


class Finder:
    def __init__(self, library: Library, folder: Path | None, moves: Mapping[str, str]) -> None:
        """`folder` holds the catalogue, unless that was uploaded."""
        self.library, self.beside, self.moves, self.disk = library, folder, Moves(moves), Disk()
        self.sources, self.own_folders = list(library.sources.all()), own_folders()
        self.folder_ids: dict[str, int] = dict(self.library.folders.values_list("path", "id"))
        self._files: dict[str, dict[str, int]] = {}
        self._names: dict[str, Names] = {}

    def file_id(self, folder: str, name: str) -> int | None:
        return self._files_in(folder).get(name)

    def _files_in(self, folder: str) -> dict[str, int]:
        if folder not in self._files:
            pk = self.folder_ids.get(folder)
            rows = File.objects.filter(folder=pk).values_list("name", "id") if pk else ()
            self._files[folder] = dict(rows)
        return self._files[folder]

    def names_in(self, folder: str) -> Names:
        """The library's files count too, as their disk may be away."""
        if folder not in self._names:
            on_disk = self.disk.names(folder)
            self._names[folder] = on_disk if on_disk.names else Names(self._files_in(folder))
        return self._names[folder]

    @cached_property
    def _linked(self) -> dict[str, str]:
        """By their real paths, the library's folders, which a scan may have reached by a link."""
        return {os.path.realpath(path): path for path in self.folder_ids}

    def as_known(self, path: str) -> str:
        if "\0" in path:
            return ""
        if (spelled := self.disk.spelled(path)) in self.folder_ids:
            return spelled
        real = os.path.realpath(spelled)
        return real if real in self.folder_ids else self._linked.get(real, real)

    def locate(self, entries: Sequence[Entry], report: Report) -> list[Location]:
        """In the entries' order. Those that cannot be imported go in the report."""
        by_root = defaultdict(list)
        for entry in entries:
            by_root[entry.root or Root("/")].append(entry)
        found: dict[int, list[tuple[str, str]]] = {}
        for root, below in by_root.items():
            search = _RootSearch(self, root, below)
            found |= {id(entry): search.files_of(entry) for entry in below}
            report.folders.append(search.outcome())
        locations, left_out = [], dict[str, bool]()
        for entry in entries:
            files = found[id(entry)]
            is_new = not (files and self.file_id(*files[0]))
            if files and files[0][0] not in left_out:
                left_out[files[0][0]] = self._is_left_out(files[0][0])
            if is_new and (entry.trashed or not files or left_out[files[0][0]]):
                cause = IN_TRASH if entry.trashed else EXCLUDED if files else NOT_FOUND
                report.omit(cause, subject_of(entry))
            else:
                locations.append(Location(entry, files))
                report.new += is_new
        report.found = len(locations)
        return locations

    def _is_left_out(self, folder: str) -> bool:
        return any(is_inside(folder, own) for own in self.own_folders) or any(
            is_excluded(folder[len(source.path) :].lstrip("/"), source.excludes)
            for source in self.sources
            if is_inside(folder, source.path)
        )

    def add_files(
        self, locations: Sequence[Location], catalogue: ImportedCatalogue, progress: Progress
    ) -> set[int]:
        """Queue the new and changed files, and no others of their folders.

        Returns those that were marked to arrive hidden.
        """
        wanted, marked = _by_folder(locations), set[int]()
        hidden = _by_folder(one for one in locations if one.entry.is_hidden)
        for done, (folder, names) in enumerate(wanted.items()):
            progress(done / len(wanted), "Adding the files")
            is_synced = any(is_inside(folder, source.path) for source in self.sources)
            is_known = is_synced and names <= self._files_in(folder).keys()
            is_listed = not is_known and self.disk.names(folder).names
            listing = list_folder(folder)[0] if is_listed else None
            if folder in hidden:
                # No worker can take them before they are marked.
                with transaction.atomic():
                    self._sync(listing, hidden[folder])
                    ids = (self.file_id(folder, name) for name in hidden[folder])
                    marked |= hidden_files.mark(catalogue, filter(None, ids))
            self._sync(listing, names)
        return marked

    def _sync(self, listing: Listing | None, names: set[str]) -> None:
        if listing:
            scanning.sync_folder(self.library, listing, only=names)
            self._files.pop(listing.path, None)
            if listing.path not in self.folder_ids:
                added = scanning.folders_at(self.library, [listing.path])
                self.folder_ids.update(added.values_list("path", "id"))


def _by_folder(locations: Iterable[Location]) -> dict[str, set[str]]:
    names = defaultdict(set)
    for folder, name in chain.from_iterable(one.files for one in locations):
        names[folder].add(name)
    return dict(names)


class _RootSearch:
    def __init__(self, finder: Finder, root: Root, entries: list[Entry]) -> None:
        self.finder, self.root, self.entries = finder, root, entries
        self._places: dict[tuple[Way, str], str] = {}
        self._hits: Counter[tuple[Way, str]] = Counter()

    def files_of(self, entry: Entry) -> list[tuple[str, str]]:
        paths = [path.rpartition("/") for path in (entry.path, *entry.companions)]
        for way, base in self._bases():
            files = []
            for below, _, name in paths:
                folder = self._folder(way, base, below)
                if spelled := self.finder.names_in(folder).find(name):
                    files.append((folder, spelled))
            if files:
                self._hits[way, base] += 1
                return files
        return []

    def outcome(self) -> Folder:
        folder = Folder(storable(self.root.path), photos=len(self.entries))
        for (way, base), _ in self._hits.most_common(1):
            folder.now = printable(self._folder(way, base, ""))
            folder.way, folder.found = way.value, self._hits.total()
        return folder

    def _bases(self) -> Iterator[tuple[Way, str]]:
        """Where the root may be. What a person said comes first, as it may correct the rest."""
        root, beside = self.root, self.finder.beside
        yield Way.GIVEN, root.path
        if beside and root.relative is not None:
            yield Way.RELATIVE, "/".join([str(beside), *parts_of(root.relative)])
        for path in (root.path, *root.elsewhere):
            if path.startswith("/"):
                yield Way.ABSOLUTE, path
        if self._guess:
            yield Way.GUESSED, self._guess

    def _folder(self, way: Way, base: str, below: str) -> str:
        """Empty if there is none this way."""
        path = f"{base}/{below}"
        if (way, path) not in self._places:
            new = self.finder.moves.new_place(path) if way == Way.GIVEN else path
            self._places[way, path] = self.finder.as_known(new) if new else ""
        return self._places[way, path]

    @cached_property
    def _guess(self) -> str | None:
        """A folder in the library or by the catalogue that has most of the root's files.

        Cameras repeat file names, so a folder's name must agree too: the root's, or one below it.
        """
        sample = self.entries[:: len(self.entries) // SAMPLE + 1]
        name = [*map(comparable, parts_of(self.root.path)[-1:])]
        votes: Counter[str] = Counter()
        by_ending = defaultdict(list)
        for path in self.finder.folder_ids:
            by_ending[comparable(path.rpartition("/")[2])].append(path)
        beside = self.finder.beside
        nearby = [str(beside), *(f"{beside}/{one}" for one in name)] if beside else []
        for entry in sample:
            below, _, file = entry.path.rpartition("/")
            ending = [*map(comparable, parts_of(below))] or name
            bases = {*map(self.finder.as_known, nearby)}
            for path in by_ending[ending[-1]] if ending else ():
                bases.add(path.rsplit("/", len(parts_of(below)))[0])
            for base in bases:
                folder = self._folder(Way.GUESSED, base, below)
                is_alike = [*map(comparable, folder.split("/")[-len(ending) :])] == ending
                votes[base] += bool(is_alike and self.finder.names_in(folder).find(file))
        (best, most), (_, second) = [*votes.most_common(2), ("", 0), ("", 0)][:2]
        return best if most > second and 2 * most >= len(sample) else None
