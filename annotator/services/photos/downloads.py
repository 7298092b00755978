"""Originals on their way out: one by one, or as a zip that is made while it is sent."""

import re
import zipfile
from collections.abc import Iterator
from datetime import datetime
from pathlib import PurePosixPath
from typing import IO, cast

from annotator.models import File, Photo
from annotator.models.paths import printable
from annotator.queries.bulk import chunks
from annotator.queries.photos import files_of
from annotator.services.photos.pictures import open_original
from annotator.wording import fold, tidy

PIECE = 1 << 20
MISSING_LIST = "Missing photos.txt"
# The dates that a zip can hold.
EARLIEST, LATEST = datetime(1980, 1, 1), datetime(2107, 1, 1)


def safe_name(file: File) -> str:
    """Its name without what a header, an archive or another system would read as more."""
    return re.sub(r'[\\/:*?"<>|]', "_", tidy(printable(file.name))).strip(". ") or "photo"


class _Outbox:
    """Holds what `zipfile` has written until it is sent."""

    def __init__(self) -> None:
        self.parts: list[bytes] = []

    def write(self, data: bytes) -> int:
        self.parts.append(data)
        return len(data)

    def flush(self) -> None:
        pass

    def take(self) -> bytes:
        parts, self.parts = self.parts, []
        return b"".join(parts)


def zipped(photo_ids: list[int]) -> Iterator[bytes]:
    """Each photo's originals, a RAW beside its JPEG. Those that are offline are listed instead."""
    outbox, names = _Outbox(), {fold(MISSING_LIST)}
    missing: list[str] = []
    with zipfile.ZipFile(cast(IO[bytes], outbox), "w") as archive:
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
                taken = min(max(photo.taken, EARLIEST), LATEST)
                entry = zipfile.ZipInfo(_unused(safe_name(file), names), taken.timetuple()[:6])
                entry.external_attr = 0o644 << 16
                with source, archive.open(entry, "w") as target:
                    while piece := source.read(PIECE):
                        target.write(piece)
                        yield outbox.take()
            unsent = {file.sha256: str(file) for file in files if file.sha256 not in sent}
            missing += unsent.values() if files else [photo.name]
        if missing:
            archive.writestr(
                MISSING_LIST, "\n".join(["These originals are offline:", *missing, ""])
            )
    yield outbox.take()


def _with_files(photo_ids: list[int]) -> Iterator[tuple[Photo, list[File]]]:
    for chunk in chunks(photo_ids, 500):
        photos = Photo.objects.only("name", "taken_seconds").in_bulk(chunk)
        files = files_of(chunk)
        yield from ((photos[pk], files[pk]) for pk in chunk)


def _unused(name: str, taken: set[str]) -> str:
    """Names that differ only in case would overwrite each other on most desktops."""
    path, number = PurePosixPath(name), 1
    while fold(name) in taken:
        number += 1
        name = f"{path.stem} ({number}){path.suffix}"
    taken.add(fold(name))
    return name
