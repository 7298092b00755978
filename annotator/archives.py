"""Named arrays as a NumPy .npz file that can be read in place.

Mapped into memory, a model is shared by all processes, and the parts that nothing reads cost none.
"""

import io
import math
import mmap
import struct
import zipfile
from pathlib import Path

import numpy as np
from numpy.lib import format as npy

from annotator.arrays import Arrays

ALIGNMENT = 64
# The fixed part of a member's header, which ends in the lengths of its name and extra field.
HEADER = struct.Struct("<26xHH")
PADDING, PADDING_ID = struct.Struct("<HH"), 0xD935


def write_archive(arrays: Arrays) -> bytes:
    stored = io.BytesIO()
    with zipfile.ZipFile(stored, "w") as archive:
        for name, array in arrays.items():
            member = zipfile.ZipInfo(f"{name}.npy")
            # BLAS would copy an array that is not aligned.
            gap = -(stored.tell() + HEADER.size + len(member.filename) + PADDING.size) % ALIGNMENT
            member.extra = PADDING.pack(PADDING_ID, gap) + bytes(gap)
            with archive.open(member, "w") as file:
                np.save(file, array, allow_pickle=False)
    return stored.getvalue()


def read_archive(source: bytes | Path) -> Arrays:
    """Read-only arrays. Raises ValueError or BadZipFile if it is damaged."""
    arrays = {}
    with io.BytesIO(source) if isinstance(source, bytes) else source.open("rb") as file:
        archive = zipfile.ZipFile(file)
        if archive.testzip():
            raise ValueError("A checksum does not match.")
        data = (
            source
            if isinstance(source, bytes)
            else mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ)
        )
        for member in archive.infolist():
            file.seek(
                member.header_offset
                + HEADER.size
                + sum(HEADER.unpack_from(data, member.header_offset))
            )
            npy.read_magic(file)
            shape, is_fortran, dtype = npy.read_array_header_1_0(file)
            flat = np.frombuffer(data, dtype, math.prod(shape), file.tell())
            arrays[member.filename.removesuffix(".npy")] = flat.reshape(
                shape, order="F" if is_fortran else "C"
            )
    return arrays
