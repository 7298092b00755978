"""Frames and conversions of videos, for the sandbox. Importing this loads no video decoder."""

from functools import partial
from pathlib import Path

from annotator.imaging.decoding import develop
from annotator.imaging.geometry import by_long_edge
from annotator.imaging.renditions import encode_jpeg, thumbnail_size
from annotator.imaging.video.clips import Clip


def sampled_frames(path: Path, long_edge: int | None = None) -> list[tuple[float, bytes]]:
    """Moments and their frames as upright JPEGs, of a thumbnail's size unless one is given."""
    from annotator.imaging.video.reading import open_video
    from annotator.imaging.video.stills import framing, has_detail, sampled

    fit = partial(by_long_edge, edge=long_edge) if long_edge else thumbnail_size
    with open_video(path) as video:
        as_frame = framing(video, fit)
        images = (
            (round(moment, 3), develop(as_frame(frame), fit).image)
            for moment, frame in sampled(video)
        )
        return [(moment, encode_jpeg(image, 86)) for moment, image in images if has_detail(image)]


def frame_at(path: Path, moment: float, long_edge: int) -> bytes:
    """An upright JPEG."""
    from annotator.imaging.video.stills import still

    fit = partial(by_long_edge, edge=long_edge)
    return encode_jpeg(develop(still(path, fit, moment), fit).image, 86)


def converted_segment(path: Path, clip: Clip, number: int, turn: int) -> bytes:
    from annotator.imaging.video.converting import segment

    return segment(path, clip, number, turn)
