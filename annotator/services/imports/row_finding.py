"""Which of a library's files each row of a spreadsheet means. Where several fit, none does."""

import os
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import takewhile
from operator import eq
from pathlib import Path

from django.db.models import QuerySet

from annotator.importers.entries import Entry
from annotator.importers.spreadsheet_cells import is_file_name
from annotator.models import File, Library, Photo
from annotator.models.paths import printable
from annotator.queries.bulk import chunks
from annotator.services.ingest.walking import is_inside
from annotator.services.stored_files import DIGEST_LENGTH, UPLOADS
from annotator.wording import fold

SEVERAL = "It could mean several photos. Give more of the path, or an identifier."
SAME_FILE = "Another row, with a different path, could mean the same photo."
NOT_IMPORTED = "The file is not among the imported files."
NO_FILE = "The library has no such file."
NO_IDENTIFIER = "No photo has this identifier."
SHARED_IDENTIFIER = "Several photos have this identifier."
STORED = re.compile(rf"/{UPLOADS}/\d+/[0-9a-f]{{2}}/([0-9a-f]{{{DIGEST_LENGTH}}})[^/]*$")
COLUMNS = ("id", "photo", "folder", "name", "original_name")


@dataclass(frozen=True, slots=True)
class Candidate:
    file_id: int
    # Its photo; or before it is read, what a RAW and its JPEG have in common.
    photo: object
    # Its folders and one of its names, comparable and from the last to the first.
    parts: tuple[str, ...]
    # How many of those a path must have: those below the library's folder.
    below_source: int
    name: str


@dataclass(frozen=True)
class Match:
    """The candidates that share most with a path, and how many parts."""

    candidates: Sequence[Candidate] = ()
    length: int = 0

    @property
    def file_id(self) -> int | None:
        is_one = len({one.photo for one in self.candidates}) == 1
        return self.candidates[0].file_id if is_one else None


def find_rows(
    library: Library, entries: Sequence[Entry], moved: Callable[[str], str], on_server: bool
) -> list[int | str]:
    """For each entry a file's id, or why there is none. Only `on_server` is the disk looked at."""
    paths = [entry.path and moved(entry.path) for entry in entries]
    marks = [fold(entry.values.get("identifier", "")) for entry in entries]
    whole = _by_whole_path(library, set(paths), on_server)
    whole |= _by_content(library, set(paths) - whole.keys())
    absent = {path for path in paths if path and path not in whole}
    # A file that is there is that file, and no namesake of it.
    left_out = {path for path in absent if on_server and path[0] == "/" and Path(path).is_file()}
    unsure = {mark for path, mark in zip(paths, marks, strict=True) if mark and path not in whole}
    identified = _by_identifier(library, unsure)
    # Archives name their scans after the shelf mark.
    stems = {mark for path, mark in zip(paths, marks, strict=True) if mark and not path}
    stems = {mark for mark in stems if mark not in identified and "/" not in mark}
    matches = _by_tail(library, (absent - left_out) | stems)
    contested = _contested({path: matches[path] for path in absent - left_out}, whole.values())
    rows_with = Counter(marks)

    def found(path: str, mark: str) -> int | str:
        if path in whole:
            return whole[path]
        if path in left_out:
            return NOT_IMPORTED
        photos = identified.get(mark, {})
        if not path and photos:
            return next(iter(photos.values())) if len(photos) == 1 else SHARED_IDENTIFIER
        match = matches.get(path or mark, Match())
        if not path:
            return match.file_id or NO_IDENTIFIER
        if match.file_id and path not in contested:
            return match.file_id
        if match.candidates:
            photos = {one.photo: one.file_id for one in match.candidates if one.photo in photos}
        if len(photos) == 1 and rows_with[mark] == 1:
            return next(iter(photos.values()))
        return SAME_FILE if match.file_id else SEVERAL if match.candidates else NO_FILE

    return list(map(found, paths, marks))


def _files(library: Library) -> QuerySet[File]:
    files = library.files.filter(state__in=(File.State.READY, File.State.PENDING))
    return files.exclude(photo__state=Photo.State.REMOVED)


def _composed(name: str) -> str:
    """Our own CSV spells a name that is not UTF-8 as it is printed."""
    return name if name.isascii() else unicodedata.normalize("NFC", printable(name))


def _parts(path: str) -> tuple[str, ...]:
    parts = _composed(path).casefold().split("/")
    return tuple(part for part in reversed(parts) if part not in ("", ".", ".."))


def _stem(name: str) -> str:
    return name.rpartition(".")[0] or name


def _by_whole_path(library: Library, paths: Iterable[str], on_server: bool) -> dict[str, int]:
    resolved: Callable[[str], str] = os.path.realpath if on_server else str
    wanted = defaultdict(list)
    for path in (path for path in paths if path.startswith("/")):
        wanted[path.rpartition("/")[0] or "/"].append(path)
    folders = defaultdict(list)
    for pk, path in library.folders.values_list("id", "path") if wanted else ():
        folders[_composed(resolved(path))].append(pk)
    found = {}
    for folder, inside in wanted.items():
        files = _files(library).filter(folder__in=folders[_composed(resolved(folder))])
        known: dict[str, dict[int, str]] = defaultdict(dict)
        for pk, name in files.values_list("id", "name"):
            known[_composed(name)][pk] = name
        for path in inside:
            alike = known[_composed(typed := path.rpartition("/")[2])]
            if len(same := [pk for pk in alike if alike[pk] == typed] or list(alike)) == 1:
                found[path] = same[0]
    return found


def _by_content(library: Library, paths: Iterable[str]) -> dict[str, int]:
    """Our own CSV gives an upload's place in storage, which has the start of its hash."""
    digests = {path: found[1] for path in paths if (found := STORED.search(path))}
    files: dict[str, int] = dict.fromkeys(digests.values(), 0)
    for sha256, pk in _files(library).values_list("sha256", "id").iterator() if files else ():
        if sha256[:DIGEST_LENGTH] in files:
            files[sha256[:DIGEST_LENGTH]] = pk
    return {path: files[digest] for path, digest in digests.items() if files[digest]}


def _by_identifier(library: Library, marks: Collection[str]) -> dict[str, dict[object, int]]:
    """For each identifier, a file of each photo that has it."""
    photos = library.photos.exclude(identifier="").values_list("id", "identifier")
    having = {
        pk: mark
        for pk, text in (photos.iterator() if marks else ())
        if (mark := fold(text)) in marks
    }
    found: dict[str, dict[object, int]] = defaultdict(dict)
    for chunk in chunks(having):
        for photo_id, pk in _files(library).filter(photo__in=chunk).values_list("photo", "id"):
            found[having[photo_id]].setdefault(photo_id, pk)
    return dict(found)


def _by_tail(library: Library, paths: Collection[str]) -> dict[str, Match]:
    """A path fits if it is the end of a file's, or ends in all that is below the file's source."""
    wanted = {path: _parts(path) for path in paths}
    # By each end of their path, and by the ends that are all that is below a source.
    ending: dict[tuple[str, ...], list[Candidate]] = defaultdict(list)
    below: dict[tuple[str, ...], list[Candidate]] = defaultdict(list)
    lengths = set(map(len, wanted.values()))
    for one in _candidates(library, {parts[0] for parts in wanted.values() if parts}):
        below[one.parts[: one.below_source]].append(one)
        for length in (length for length in lengths if length <= len(one.parts)):
            ending[one.parts[:length]].append(one)
    matches = {}
    for path, parts in wanted.items():
        fitting = ending.get(parts) or [
            one for length in range(1, len(parts)) for one in below.get(parts[:length], ())
        ]
        matches[path] = _best(path, parts, fitting)
    return matches


def _best(path: str, parts: tuple[str, ...], fitting: list[Candidate]) -> Match:
    shared = [sum(takewhile(bool, map(eq, parts, one.parts))) for one in fitting]
    longest = max(shared, default=0)
    best = [one for one, length in zip(fitting, shared, strict=True) if length == longest]
    # Case tells only two files of one folder apart.
    if len({one.parts for one in best}) == 1:
        best = [one for one in best if one.name == path.rpartition("/")[2]] or best
    return Match(best, longest)


def _candidates(library: Library, names: Collection[str]) -> Iterable[Candidate]:
    """The files that have one of these names, with or without its extension."""
    if not names:
        return
    folders = dict(library.folders.values_list("id", "path"))
    sources = list(library.sources.values_list("path", flat=True))

    @cache
    def above(folder_id: int | None) -> tuple[tuple[str, ...], int]:
        parts = _parts(path := folders.get(folder_id or 0, ""))
        roots = (len(_parts(one)) for one in sources if path and is_inside(path, one))
        return parts, len(parts) - min(roots, default=len(parts))

    rows = _files(library).values_list(*COLUMNS).iterator(20_000)
    for pk, photo_id, folder_id, own, original in rows:
        for name in filter(None, (own, original)):
            comparable = _composed(name).casefold()
            for known in {comparable, _stem(comparable)}:
                if known in names and (photo_id or is_file_name(name)):
                    parts, depth = above(folder_id)
                    photo = photo_id or (folder_id or -pk, _stem(comparable))
                    yield Candidate(pk, photo, (known, *parts), depth + 1, name)


def _contested(matches: dict[str, Match], taken: Iterable[int]) -> set[str]:
    """The paths whose file another path fits as well or better, as a/1.jpg and b/1.jpg an upload.

    A path that is the end of the file's own is not in doubt.
    """
    rivals: dict[int, dict[tuple[str, ...], int]] = defaultdict(dict)
    for path, match in matches.items():
        if match.file_id:
            rivals[match.file_id][_parts(path)] = match.length
    whole = set(taken)
    return {
        path
        for path, match in matches.items()
        if match.file_id and match.length < len(own := _parts(path))
        if match.file_id in whole
        or any(it >= match.length for other, it in rivals[match.file_id].items() if other != own)
    }
