"""Named arrays as a NumPy .npz file that can be read in place. Models and indexes are these.

Mapped into memory, a file is shared by all processes, and the parts that nothing reads cost none.
"""

import io
import math
import mmap
import os
import struct
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Any
from weakref import WeakValueDictionary

import numpy as np
from numpy.lib import format as npy
from numpy.typing import DTypeLike, NDArray

from annotator.arrays import Arrays

ALIGNMENT = 64
# The fixed part of a member's header, which ends in the lengths of its name and extra field.
HEADER = struct.Struct("<26xHH")
PADDING, PADDING_ID = struct.Struct("<HH"), 0xD935
# What `zipfile` adds to the extra field of a member that may pass 2 GB.
ZIP64_BYTES = 20
_maps: WeakValueDictionary[object, mmap.mmap] = WeakValueDictionary()


class DamagedArchive(ValueError):
    pass


class ArchiveWriter(zipfile.ZipFile):
    def __init__(self, file: IO[bytes]) -> None:
        super().__init__(file, "w")
        self._file = file
        self._starts: dict[str, tuple[int, np.dtype[Any], tuple[int, ...]]] = {}

    def add(self, name: str, array: NDArray[Any]) -> None:
        with self._member(name) as member:
            np.save(member, array, allow_pickle=False)

    def add_pieces(
        self, name: str, pieces: Iterable[NDArray[Any]], dtype: DTypeLike, shape: tuple[int, ...]
    ) -> None:
        """Write one array that is too large for memory, given as runs of its rows."""
        dtype = np.dtype(dtype)
        with self._member(name) as member:
            header = {"descr": dtype.str, "fortran_order": False, "shape": shape}
            npy.write_array_header_1_0(member, header)
            self._starts[name] = (self._file.tell(), dtype, shape)
            size = sum(member.write(piece.tobytes()) for piece in pieces)
        if size != math.prod(shape) * dtype.itemsize:
            raise ValueError(f"Expected exactly {shape[0]} {name}.")

    def pieces(self, name: str, rows: int) -> Iterator[NDArray[Any]]:
        """Read such a matrix back. A memory map would grow the process by all of it."""
        self._file.flush()
        start, dtype, (count, width) = self._starts[name]
        row_bytes = width * dtype.itemsize
        for first in range(0, count, rows):
            size = min(rows, count - first) * row_bytes
            data = os.pread(self._file.fileno(), size, start + first * row_bytes)
            yield np.frombuffer(data, dtype).reshape(-1, width)

    def _member(self, name: str) -> IO[bytes]:
        member = zipfile.ZipInfo(f"{name}.npy")
        # BLAS would copy an array that is not aligned.
        header = HEADER.size + len(member.filename) + PADDING.size + ZIP64_BYTES
        gap = -(self._file.tell() + header) % ALIGNMENT
        member.extra = PADDING.pack(PADDING_ID, gap) + bytes(gap)
        return self.open(member, "w", force_zip64=True)


def write_archive(arrays: Arrays) -> bytes:
    stored = io.BytesIO()
    with ArchiveWriter(stored) as archive:
        for name, array in arrays.items():
            archive.add(name, array)
    return stored.getvalue()


def read_archive(source: bytes | Path, checked_bytes: float = math.inf) -> Arrays:
    """Read-only arrays, which stay valid when the file is replaced or deleted.

    Those of up to `checked_bytes` are compared with their checksums.
    """
    try:
        with io.BytesIO(source) if isinstance(source, bytes) else source.open("rb") as file:
            archive = zipfile.ZipFile(file)
            data = source if isinstance(source, bytes) else _mapped(file)
            return {
                member.filename.removesuffix(".npy"): _array(archive, member, data, checked_bytes)
                for member in archive.infolist()
            }
    except (
        ValueError,
        EOFError,
        RuntimeError,
        struct.error,
        zipfile.BadZipFile,
        zlib.error,
    ) as error:
        raise DamagedArchive(str(error)) from error


def _mapped(file: IO[bytes]) -> mmap.mmap:
    data = mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ)
    _maps[object()] = data
    return data


def release_pages() -> None:
    """Leave the mapped files to the system's cache. Their arrays stay valid."""
    for reference in _maps.valuerefs():
        if (data := reference()) is not None:
            data.madvise(mmap.MADV_DONTNEED)


def _array(
    archive: zipfile.ZipFile, member: zipfile.ZipInfo, data: bytes | mmap.mmap, checked_bytes: float
) -> NDArray[Any]:
    if member.header_offset < 0:
        raise ValueError("Its beginning is missing.")
    start = member.header_offset + HEADER.size + sum(HEADER.unpack_from(data, member.header_offset))
    if member.file_size <= checked_bytes:
        # `zipfile` compares the checksum once it reaches the end.
        with archive.open(member) as content:
            while content.read(1 << 20):
                pass
    head = io.BytesIO(data[start : start + 4096])
    npy.read_magic(head)
    shape, is_fortran, dtype = npy.read_array_header_1_0(head)
    flat = np.frombuffer(data, dtype, math.prod(shape), start + head.tell())
    return flat.reshape(shape, order="F" if is_fortran else "C")
