"""Any video as H.264 and AAC, a segment at a time, so that playing can start anywhere at once.

Each segment is a fragmented MP4 with the same header and the video's own clock. It is made from
pixels and samples alone, so none of the original's metadata can be in it.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from io import BytesIO
from itertools import pairwise
from pathlib import Path
from typing import Any

import av
import numpy as np

from annotator.arrays import Floats
from annotator.imaging.errors import Unreadable
from annotator.imaging.geometry import Size, scaled, turned
from annotator.imaging.video.clips import AAC_FRAME, SAMPLE_RATE, SEGMENT_SAMPLES, Clip
from annotator.imaging.video.developing import Developer
from annotator.imaging.video.reading import NO_PICTURES, Video, decoded, open_video

SHORT_EDGE, LONG_EDGE = 720, 1920
# Both tracks count time in samples.
TICK = Fraction(1, SAMPLE_RATE)
# Frames nearer than this to the last are left out, which halves 50 and 60 a second.
LEAST_GAP = SAMPLE_RATE // 36
# AAC frames overlap, so a segment's first and last need their neighbours.
OVERLAP = 3 * AAC_FRAME
# A container's clock may be this coarse. Only a longer jump is a gap in the sound.
JITTER = SAMPLE_RATE // 20
BT709 = 1
X264 = {
    "preset": "superfast",
    "tune": "zerolatency",
    "crf": "23",
    "maxrate": "5M",
    "bufsize": "5M",
    "level": "4.0",
    "x264-params": "stitchable=1",
}
FRAGMENTED = {
    "movflags": "frag_custom+empty_moov+default_base_moof+frag_discont+skip_trailer",
    "use_editlist": "0",
    "avoid_negative_ts": "disabled",
}


def converted_size(size: Size) -> Size:
    width, height = scaled(size, min(SHORT_EDGE / min(size), LONG_EDGE / max(size)))
    return width + width % 2, height + height % 2


def segment(path: Path, clip: Clip, number: int, turn: int = 1) -> bytes:
    """`turn` is an orientation of EXIF, applied to the upright picture."""
    start = number * SEGMENT_SAMPLES
    is_last = number == clip.segment_count - 1
    end = max(round(clip.duration * SAMPLE_RATE), start + 1) if is_last else start + SEGMENT_SAMPLES
    made = BytesIO()
    with (
        open_video(path, clip.offset) as video,
        av.open(made, "w", format="mp4", options=FRAGMENTED) as output,
    ):
        video.stream.thread_type = "AUTO"
        picture = output.add_stream("libx264", rate=30, options=X264, time_base=TICK)
        sound = output.add_stream("aac", SAMPLE_RATE, layout="stereo") if clip.has_sound else None
        packets = _picture_packets(video, picture, range(start, end), [video.orientation, turn])
        if sound:
            packets += _sound_packets(video, sound, range(start, end))
        output.mux(sorted(packets, key=lambda packet: packet.pts or 0))
    return made.getvalue()


def _picture_packets(
    video: Video, stream: av.VideoStream, span: range, turns: Sequence[int]
) -> list["av.Packet[Any]"]:
    size = converted_size(video.size)
    develop = Developer(size, "yuv420p", turns)
    for turn in turns:
        size = turned(size, turn)
    codec = stream.codec_context
    codec.width, codec.height = size
    codec.colorspace = codec.color_primaries = codec.color_trc = BT709
    codec.time_base = TICK
    packets: list[av.Packet[Any]] = []
    for tick, frame in _shown(video, span):
        # A new frame, as the decoded one carries side data that the encoder would pass on.
        bare = av.VideoFrame.from_ndarray(develop(frame).to_ndarray(), "yuv420p")
        bare.pts, bare.time_base = tick, TICK
        packets += stream.encode(bare)
    packets += stream.encode(None)
    ticks = [*(packet.pts or 0 for packet in packets), span.stop]
    for packet, (tick, following) in zip(packets, pairwise(ticks), strict=True):
        packet.duration = following - tick
    return packets


def _shown(video: Video, span: range) -> Iterator[tuple[int, av.VideoFrame]]:
    """The frame that is on screen as the span starts, and those that follow within it."""
    opening, last = None, span.start
    for moment, frame in video.frames_from(span.start / SAMPLE_RATE):
        tick = round(moment * SAMPLE_RATE)
        if opening is None or tick < span.start + LEAST_GAP // 2:
            opening = frame
        elif tick >= span.stop:
            break
        elif tick >= last + LEAST_GAP:
            if last == span.start:
                yield span.start, opening
            yield (last := tick), frame
    if opening is None:
        raise Unreadable(NO_PICTURES)
    if last == span.start:
        yield span.start, opening


def _sound_packets(video: Video, stream: av.AudioStream, span: range) -> list["av.Packet[Any]"]:
    stream.codec_context.bit_rate = 128_000
    stream.codec_context.options = {"aac_coder": "fast"}
    wider = range(span.start - OVERLAP, span.stop + OVERLAP)
    frame = av.AudioFrame.from_ndarray(_samples(video, wider), "fltp", "stereo")
    frame.sample_rate, frame.pts, frame.time_base = SAMPLE_RATE, wider.start, TICK
    packets = [*stream.encode(frame), *stream.encode(None)]
    return [packet for packet in packets if packet.pts in span]


def _samples(video: Video, span: range) -> Floats:
    """(2, samples), and silent wherever the file has none."""
    samples = np.zeros((2, len(span)), np.float32)
    position, layout = None, None
    # Sound may be stored well ahead of its picture.
    packets = video.packets_from(span.start / SAMPLE_RATE - 1, video.sound)
    for frame in decoded(video.sound, packets):
        if layout != (layout := (frame.format.name, frame.layout.name, frame.sample_rate)):
            resampler = av.AudioResampler("fltp", "stereo", SAMPLE_RATE)
        if frame.pts is not None and frame.time_base:
            stated = round((frame.time - video.start) * SAMPLE_RATE) - span.start
            position = stated if position is None or abs(stated - position) > JITTER else position
        if position is None:
            continue
        if position >= len(span):
            break
        for part in resampler.resample(frame):
            low, high = max(position, 0), min(position + part.samples, len(span))
            if low < high:
                samples[:, low:high] = part.to_ndarray()[:, low - position : high - position]
            position += part.samples
    return np.nan_to_num(samples)
