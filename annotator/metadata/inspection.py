"""Everything that import needs from a file, with one read and one decode."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace

from annotator.imaging import hashes
from annotator.imaging.decoding import Source, develop, load, read_picture
from annotator.imaging.renditions import thumbnail, thumbnail_size
from annotator.metadata.reading import read_layers
from annotator.metadata.record import Inspection


def inspect(
    source: Source,
    sidecars: Sequence[tuple[str, bytes]] = (),
    name: str = "",
    earlier: Inspection | None = None,
) -> Inspection:
    """`name` is the file's own, which an upload does not have in storage.

    A file that still has the bytes of the `earlier` inspection is not decoded again.
    """
    data = read_picture(source)
    sha256 = hashlib.sha256(data).hexdigest()
    if earlier and earlier.sha256 == sha256:
        return replace(earlier, size=len(data), layers=read_layers(data, sidecars, name))
    frame = load(data, thumbnail_size)
    picture = develop(frame, thumbnail_size)
    return Inspection(
        sha256=sha256,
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
        layers=read_layers(data, sidecars, name),
    )
