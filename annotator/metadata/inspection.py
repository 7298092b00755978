"""Everything that import needs from a file, with one read and one decode."""

import hashlib
import os
import stat
from collections.abc import Sequence
from pathlib import Path

from annotator.imaging import hashes
from annotator.imaging.decoding import develop, load, picture_format
from annotator.imaging.errors import Unsupported
from annotator.imaging.formats import HEAD_BYTES, check_bytes
from annotator.imaging.renditions import thumbnail, thumbnail_size
from annotator.metadata.reading import read_metadata
from annotator.metadata.record import Inspection


def inspect(
    source: str | bytes, sidecars: Sequence[tuple[str, bytes]] = (), name: str = ""
) -> Inspection:
    """`source` is a path, or the content of the file called `name`."""
    if isinstance(source, bytes):
        data = source
    else:
        data, name = read_picture(source), Path(source).name
    frame = load(data, thumbnail_size)
    picture = develop(frame, thumbnail_size)
    return Inspection(
        sha256=hashlib.sha256(data).hexdigest(),
        size=len(data),
        width=picture.width,
        height=picture.height,
        format=picture.format,
        is_raw=picture.is_raw,
        damaged=picture.damaged,
        fingerprint=hashes.fingerprint(frame),
        likeness=hashes.likeness(picture.image),
        colour=hashes.mean_colour(picture.image),
        thumbnail=thumbnail(picture),
        metadata=read_metadata(data, sidecars, name),
    )


def read_picture(path: str) -> bytes:
    """A video, or a file past the limit, is refused before it is read."""
    status = Path(path).stat()
    if not stat.S_ISREG(status.st_mode):
        raise Unsupported("This is not a regular file.")
    with Path(path).open("rb", buffering=0) as file:
        picture_format(os.pread(file.fileno(), HEAD_BYTES, 0))
        check_bytes(status.st_size)
        return file.readall()
