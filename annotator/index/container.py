"""The snapshot file: named arrays that are written in pieces and read by memory map.

The file holds the arrays' bytes, then a JSON table of contents, then a fixed footer.
"""

import json
import math
import mmap
import os
import struct
import tempfile
import time
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

VERSION = 1
MAGIC = b"TAGKINIX"
# The length and checksum of the table of contents, the version and the magic.
FOOTER = struct.Struct("<III8s")
ALIGNMENT = 64
BLOCK_BYTES = 1 << 20
# Longer arrays are checked at this many even steps, so that opening stays quick at any size.
CHECKED_BLOCKS = 160
UNFINISHED = ".unfinished-index"
# An unfinished file that has not grown for this long was left by a killed process.
ABANDONED_SECONDS = 3_600


class UnusableSnapshot(Exception):
    """The snapshot is missing, damaged, or from another version. Write it again."""


class Writer:
    """Appends arrays to an open file."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._contents: dict[str, dict[str, Any]] = {}

    def add(self, name: str, array: NDArray[Any]) -> None:
        self.add_pieces(name, [np.ascontiguousarray(array)], array.dtype, array.shape)

    def add_pieces(
        self, name: str, pieces: Iterable[NDArray[Any]], dtype: DTypeLike, shape: tuple[int, ...]
    ) -> None:
        """Write one array, given as runs of its rows."""
        size = math.prod(shape) * np.dtype(dtype).itemsize
        # Ends are aligned, not starts: FAISS puts an odd-sized header before its aligned codes.
        self._file.write(bytes(-(self._file.tell() + size) % ALIGNMENT))
        start = self._file.tell()
        for piece in pieces:
            self._file.write(piece.data)
        if self._file.tell() - start != size:
            raise ValueError(f"Expected exactly {shape[0]} {name}.")
        self._file.flush()
        self._contents[name] = {
            "start": start,
            "dtype": np.dtype(dtype).str,
            "shape": shape,
            "checksum": _checksum(self._file, start, size),
        }

    def batches(self, name: str, rows: int) -> Iterator[NDArray[Any]]:
        """Read a written matrix back. A memory map would grow the process by all of it."""
        entry = self._contents[name]
        count, width = entry["shape"]
        row_bytes = width * np.dtype(entry["dtype"]).itemsize
        for first in range(0, count, rows):
            size = min(rows, count - first) * row_bytes
            data = os.pread(self._file.fileno(), size, entry["start"] + first * row_bytes)
            yield np.frombuffer(data, entry["dtype"]).reshape(-1, width)

    def finish(self) -> None:
        contents = json.dumps(self._contents).encode()
        self._file.write(contents)
        self._file.write(FOOTER.pack(len(contents), zlib.crc32(contents), VERSION, MAGIC))
        self._file.flush()


@contextmanager
def writing(path: Path) -> Iterator[Writer]:
    """Write a file that appears at `path` whole, or not at all."""
    path.parent.mkdir(parents=True, exist_ok=True)
    for other in path.parent.glob(f"*{UNFINISHED}"):
        with suppress(FileNotFoundError):
            if time.time() - other.stat().st_mtime > ABANDONED_SECONDS:
                other.unlink()
    handle, name = tempfile.mkstemp(dir=path.parent, suffix=UNFINISHED)
    try:
        with os.fdopen(handle, "wb") as file:
            writer = Writer(file)
            yield writer
            writer.finish()
            os.fsync(handle)
        Path(name).replace(path)
    finally:
        Path(name).unlink(missing_ok=True)


def read_arrays(path: Path) -> dict[str, NDArray[Any]]:
    """Map a file's arrays, read-only. They stay valid when the file is replaced or deleted."""
    try:
        with path.open("rb") as file:
            mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
            return {
                name: _checked_array(file, mapped, entry)
                for name, entry in _table_of_contents(mapped).items()
            }
    except (FileNotFoundError, ValueError) as cause:
        raise UnusableSnapshot(f"The index {path} cannot be used: {cause}") from cause


def _table_of_contents(mapped: mmap.mmap) -> Any:
    if len(mapped) < FOOTER.size or mapped[-len(MAGIC) :] != MAGIC:
        raise ValueError("it is cut short, or is not an index")
    length, checksum, version, _ = FOOTER.unpack(mapped[-FOOTER.size :])
    if version != VERSION:
        raise ValueError(f"its format is version {version}, not {VERSION}")
    contents = mapped[-FOOTER.size - length : -FOOTER.size]
    if zlib.crc32(contents) != checksum:
        raise ValueError("its table of contents is damaged")
    return json.loads(contents)


def _checked_array(file: IO[bytes], mapped: mmap.mmap, entry: dict[str, Any]) -> NDArray[Any]:
    array = np.frombuffer(mapped, entry["dtype"], math.prod(entry["shape"]), entry["start"])
    if _checksum(file, entry["start"], array.nbytes) != entry["checksum"]:
        raise ValueError("its contents are damaged")
    return array.reshape(entry["shape"])


def _checksum(file: IO[bytes], start: int, size: int) -> int:
    checksum = 0
    for offset in range(0, size, max(BLOCK_BYTES, size // CHECKED_BLOCKS)):
        block = os.pread(file.fileno(), min(BLOCK_BYTES, size - offset), start + offset)
        checksum = zlib.crc32(block, checksum)
    return checksum
