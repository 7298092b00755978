"""Everything that import needs from a file, with one read and one decode."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from annotator.imaging import hashes
from annotator.imaging.decoding import Source, develop, load, read_picture
from annotator.imaging.formats import is_video, sniff
from annotator.imaging.renditions import preview_and_thumbnail, thumbnail, thumbnail_size
from annotator.imaging.video.motion_photos import motion_in
from annotator.metadata.live_photos import live_id_in
from annotator.metadata.reading import read_layers
from annotator.metadata.record import Inspection


def inspect(
    source: Source,
    sidecars: Sequence[tuple[str, bytes]] = (),
    name: str = "",
    earlier: Inspection | None = None,
    with_preview: bool = False,
) -> Inspection:
    """`name` is the file's own, which an upload does not have in storage.

    A file that still has the bytes of the `earlier` inspection is not decoded again.
    """
    if isinstance(source, Path) and is_video(source):
        from annotator.metadata.video_inspection import inspect_video

        return inspect_video(source, sidecars, name)
    data = read_picture(source)
    clip = motion_in(source, data) if isinstance(source, Path) else None
    found = _inspect_picture(data, sidecars, name, earlier, with_preview)
    return replace(found, clip=clip, live_id=live_id_in(data))


def _inspect_picture(
    data: bytes,
    sidecars: Sequence[tuple[str, bytes]],
    name: str,
    earlier: Inspection | None,
    with_preview: bool,
) -> Inspection:
    sha256 = hashlib.sha256(data).hexdigest()
    if earlier and earlier.sha256 == sha256:
        return replace(earlier, size=len(data), layers=read_layers(data, sidecars, name))
    # Other formats' fingerprints may depend on the size at which they are decoded.
    if with_preview and sniff(data) == "jpeg":
        frame, preview, picture = preview_and_thumbnail(data)
    else:
        frame, preview = load(data, thumbnail_size), b""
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
        preview=preview,
    )
