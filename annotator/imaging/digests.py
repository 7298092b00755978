"""The hash by which an original's bytes are known."""

import hashlib
import os
from typing import IO

from annotator.imaging.formats import MAX_BYTES

BLOCK, BLOCKS_SAMPLED = 1 << 20, 256


def sha256_of(file: IO[bytes]) -> str:
    """Of all its bytes. Of a video past MAX_BYTES, of its size and evenly spread blocks."""
    size, digest = file.seek(0, os.SEEK_END), hashlib.sha256()
    if size <= MAX_BYTES:
        file.seek(0)
        while block := file.read(BLOCK):
            digest.update(block)
    else:
        digest.update(size.to_bytes(8))
        # The first and last are among them: that is where metadata is saved.
        for number in range(BLOCKS_SAMPLED):
            file.seek(number * (size - BLOCK) // (BLOCKS_SAMPLED - 1))
            digest.update(file.read(BLOCK))
    return digest.hexdigest()
