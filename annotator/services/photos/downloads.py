"""Originals on their way out: one by one, or as a zip that is made while it is sent."""

import re
import stat
from array import array
from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import partial
from pathlib import PurePosixPath
from typing import IO

from stream_zip import ZIP_AUTO, MemberFile, stream_zip

from annotator.models import File, Photo
from annotator.queries.bulk import chunks
from annotator.queries.photos import files_of
from annotator.services.photos.pictures import open_original
from annotator.wording import fold, tidy

PIECE, MODE = 256 << 10, stat.S_IFREG | 0o644
MISSING_LIST = "Missing photos.txt"
# The dates that a zip can hold.
EARLIEST, LATEST = datetime(1980, 1, 1), datetime(2107, 1, 1)


def safe_name(file: File) -> str:
    """Its name without what a header, an archive or another system would read as more."""
    return _safe(file.shown_name) or "photo"


def zip_name(title: str) -> str:
    return f"{_safe(title) or 'Photos'}.zip"


def _safe(name: str) -> str:
    return re.sub(r'[\\/:*?"<>|]', "_", tidy(name)).strip(". ")


def zipped(photo_ids: list[int]) -> Iterator[bytes]:
    """Each photo's originals, a RAW beside its JPEG. Those that are offline are listed instead."""
    # A slow download holds these for hours, and a list takes five times the memory.
    return zip_of(_members(array("q", photo_ids)))


def zip_of(members: Iterable[MemberFile]) -> Iterator[bytes]:
    return iter(stream_zip(members, PIECE, extended_timestamps=False))


def member(file: File, source: IO[bytes], dated: datetime, names: set[str]) -> MemberFile:
    """An original, under a name that is not yet among `names`."""
    return streamed_member(_unused(safe_name(file), names), source, file.size, dated)


def streamed_member(name: str, source: IO[bytes], size: int, dated: datetime) -> MemberFile:
    pieces = iter(partial(source.read, PIECE), b"")
    # Photos are compressed already.
    return name, min(max(dated, EARLIEST), LATEST), MODE, ZIP_AUTO(size, level=0), pieces


def made_member(name: str, content: bytes) -> MemberFile:
    return name, datetime.now(), MODE, ZIP_AUTO(len(content), level=0), [content]


def note(*lines: str) -> MemberFile:
    """Tells what the zip lacks."""
    return made_member(MISSING_LIST, "\n".join([*lines, ""]).encode())


def _members(photo_ids: Iterable[int]) -> Iterator[MemberFile]:
    names = {fold(MISSING_LIST)}
    missing: list[str] = []
    for photo, files in _with_files(photo_ids):
        sent = set()
        for file in files:
            if file.sha256 in sent:
                continue
            try:
                source = open_original(file)
            except OSError:
                continue
            sent.add(file.sha256)
            with source:
                yield member(file, source, photo.taken, names)
        unsent = {file.sha256: str(file) for file in files if file.sha256 not in sent}
        missing += unsent.values() if files else [photo.name]
    if missing:
        yield note("These originals are offline:", *missing)


def _with_files(photo_ids: Iterable[int]) -> Iterator[tuple[Photo, list[File]]]:
    for chunk in chunks(photo_ids, 100):
        photos = Photo.objects.only("name", "taken_seconds").in_bulk(chunk)
        files = files_of(chunk)
        yield from ((photos[pk], files[pk]) for pk in chunk if pk in photos)


def _unused(name: str, taken: set[str]) -> str:
    """Names that differ only in case would overwrite each other on most desktops."""
    path, number = PurePosixPath(name), 1
    while fold(name) in taken:
        number += 1
        name = f"{path.stem} ({number}){path.suffix}"
    taken.add(fold(name))
    return name
