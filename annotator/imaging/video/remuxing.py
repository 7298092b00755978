"""A video's picture and sound in a new file, without its metadata and not compressed again."""

from pathlib import Path

import av
from av.bitstream import BitStreamFilterContext

from annotator.imaging.errors import Unsupported
from annotator.imaging.turns import combined
from annotator.imaging.video.reading import ORIENTATIONS, open_video

# Frames of other kinds, such as Motion JPEG, may each hold a position.
CODECS = ("h264", "hevc", "prores", "vp9", "av1")
# Camcorders put their position in H.264's supplemental information.
WITHOUT_SEI = "filter_units=remove_types=6"
MUXERS = {"mov": "mov", "mp4": "mp4", "3gp": "3gp"}
SIGNS = {1: (1, 0, 0, 1)} | {orientation: signs for signs, orientation in ORIENTATIONS.items()}


def remux(path: Path, copy: Path, turn: int) -> None:
    """Tracks of data or subtitles, where drones and action cameras log their way, are left out."""
    with open_video(path) as video:
        codec = video.stream.codec_context.codec.canonical_name
        if video.format not in MUXERS or codec not in CODECS:
            raise Unsupported("This kind of video can only be converted.")
        a, b, c, d = (sign << 16 for sign in SIGNS[combined(video.orientation, turn)])
    with open_video(path) as video, av.open(str(copy), "w", MUXERS[video.format]) as output:
        sources = [one for one in (video.stream, video.sound) if one]
        streams = {one.index: output.add_stream_from_template(one, opaque=True) for one in sources}
        picture = streams[video.stream.index]
        assert isinstance(picture, av.VideoStream)
        picture.set_display_matrix([a, b, 0, c, d, 0, 0, 0, 1 << 30])
        if codec == "hevc":
            # Apple's players take no other.
            picture.codec_context.codec_tag = "hvc1"
        cleaner = BitStreamFilterContext(WITHOUT_SEI if codec == "h264" else "null", video.stream)
        for packet in video.container.demux(*sources):
            index, time_base = packet.stream.index, packet.time_base
            if packet.dts is None:
                continue
            for clean in cleaner.filter(packet) if index == video.stream.index else [packet]:
                clean.time_base, clean.stream = time_base, streams[index]
                output.mux(clean)
