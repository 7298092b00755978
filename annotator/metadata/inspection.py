"""Everything that import needs from a file, with one read and one decode."""

import hashlib
from collections.abc import Sequence

from annotator.imaging import hashes
from annotator.imaging.decoding import Source, develop, load, read_picture
from annotator.imaging.renditions import thumbnail, thumbnail_size
from annotator.metadata.reading import read_metadata
from annotator.metadata.record import Inspection


def inspect(
    source: Source, sidecars: Sequence[tuple[str, bytes]] = (), name: str = ""
) -> Inspection:
    """`name` is the file's own, which an upload does not have in storage."""
    data = read_picture(source)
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
        perceptual_hash=hashes.perceptual_hash(picture.image),
        colour=hashes.mean_colour(picture.image),
        thumbnail=thumbnail(picture),
        metadata=read_metadata(data, sidecars, name),
    )
