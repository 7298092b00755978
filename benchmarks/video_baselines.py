"""Two other ways to make a video searchable. Neither has a database, or hashes the file."""

from contextlib import suppress
from io import BytesIO
from itertools import chain
from pathlib import Path

import av
import numpy as np

from annotator.imaging.video.stills import STRETCH_SECONDS
from annotator.vision.encoder.files import SIDE
from benchmarks.immich_steps import THUMBNAIL_EDGE, encoder_session

# The filters by which Immich chooses a video's picture among its first keyframes.
CHOOSING = (
    ("fps", "12:eof_action=pass:round=down"),
    ("thumbnail", "12"),
    ("select", "gt(scene,0.1)-eq(prev_selected_n,n)+isnan(prev_selected_n)+gt(n,20)"),
    ("trim", "end_frame=2"),
    ("reverse", None),
)


def immich_steps(path: Path) -> None:
    """A reconstruction: one frame is chosen, encoded twice and embedded. It is chosen only once."""
    frame = _chosen(path)
    frame.to_image().save(BytesIO(), "JPEG", quality=80)
    width = THUMBNAIL_EDGE * frame.width // frame.height
    thumbnail = frame.to_image(width=width, height=THUMBNAIL_EDGE)
    thumbnail.save(BytesIO(), "WEBP", quality=80)
    _embed(frame, patch=32)


def same_frames(path: Path) -> None:
    """A keyframe of each stretch, as Tagkin takes, through its encoder in fp32."""
    with av.open(str(path)) as container:
        stream = container.streams.video[0]
        stream.codec_context.skip_frame = "NONKEY"
        for start in range(0, container.duration // av.time_base, STRETCH_SECONDS):
            container.seek(int((start + STRETCH_SECONDS / 2) * av.time_base))
            _embed(next(container.decode(stream)), patch=16)


def _chosen(path: Path) -> av.VideoFrame:
    with av.open(str(path)) as container:
        stream, graph = container.streams.video[0], av.filter.Graph()
        stream.codec_context.skip_frame = "NONINTRA"
        filters = [graph.add(*one) for one in CHOOSING]
        graph.link_nodes(graph.add_buffer(template=stream), *filters, graph.add("buffersink"))
        graph.configure()
        for frame in chain(container.decode(stream), [None]):
            graph.vpush(frame)
            with suppress(av.BlockingIOError):
                return graph.vpull()
    raise ValueError("No frame was chosen.")


def _embed(frame: av.VideoFrame, patch: int) -> None:
    pixels = frame.to_ndarray(width=SIDE, height=SIDE, format="rgb24")
    encoder_session(patch).run(None, {"pixels": np.ascontiguousarray(pixels)})


BASELINES = {
    "Immich's steps, which embed one frame": immich_steps,
    "the same twelve frames through our encoder in fp32": same_frames,
}
