"""Opens a video, and decodes only the parts of it that are asked for."""

import io
import os
import struct
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import av
from av.container import InputContainer
from av.stream import Disposition

from annotator.imaging.errors import Unreadable, Unsupported
from annotator.imaging.formats import HEAD_BYTES, check_pixels, check_video_bytes, sniff_video
from annotator.imaging.geometry import Size

# Naming the demuxer keeps FFmpeg from taking a file for a playlist of other files or addresses.
DEMUXERS = {
    **dict.fromkeys(("mp4", "mov", "3gp"), "mov"),
    **dict.fromkeys(("mkv", "webm"), "matroska"),
    "avi": "avi",
    "mts": "mpegts",
    "mpg": "mpeg",
    "wmv": "asf",
    "flv": "flv",
}
# The signs of a display matrix's first two rows, as the orientations of EXIF.
ORIENTATIONS = {
    (-1, 0, 0, 1): 2,
    (-1, 0, 0, -1): 3,
    (1, 0, 0, -1): 4,
    (0, 1, 1, 0): 5,
    (0, 1, -1, 0): 6,
    (0, -1, -1, 0): 7,
    (0, -1, 1, 0): 8,
}
# Pixels nearer to square than this only make up for a size that was rounded to even.
ROUNDING = 0.03
USUAL_RATE = 25
NO_PICTURES = (
    "The video holds no picture that can be decoded. It is damaged, or only refers to other files."
)


class Timed(NamedTuple):
    moment: float  # in seconds from the video's start
    frame: av.VideoFrame


class Tail(io.RawIOBase):
    """A file from an offset on, as if it started there."""

    def __init__(self, file: io.FileIO, offset: int) -> None:
        self.file, self.offset = file, offset
        file.seek(offset)

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        return self.file.readinto(buffer) or 0

    def seek(self, position: int, whence: int = os.SEEK_SET, /) -> int:
        shift = self.offset if whence == os.SEEK_SET else 0
        try:
            return self.file.seek(position + shift, whence) - self.offset
        except (OSError, OverflowError):  # a damaged index points anywhere
            return -1


class Video:
    def __init__(self, container: InputContainer, format: str) -> None:
        self.container, self.format = container, format
        moving = [
            stream
            for stream in container.streams.video
            if not stream.disposition & Disposition.attached_pic
        ]
        if not moving:
            raise Unsupported("The file holds sound, but no picture.")
        self.stream = moving[0]
        if self.stream.codec_context is None:
            raise Unreadable("The video is compressed in a way that Tagkin cannot read.")
        check_pixels(self.stream.width, self.stream.height)
        # An iPhone adds a track of spatial sound that nothing else decodes.
        heard = (one for one in container.streams.audio if one.codec_context and one.sample_rate)
        self.sound = next(heard, None)
        self.start = (container.start_time or 0) / av.time_base
        self.rate = float(self.stream.average_rate or self.stream.guessed_rate or USUAL_RATE)

    @cached_property
    def duration(self) -> float:
        if self.container.duration and self.container.duration > 0:
            return self.container.duration / av.time_base
        # A browser's recording does not say.
        return max(map(self.moment_of, self.packets_from(0)), default=0) + 1 / self.rate

    @cached_property
    def first(self) -> av.VideoFrame:
        for _, frame in self.frames_from(0):
            return frame
        raise Unreadable(NO_PICTURES)

    @cached_property
    def size(self) -> Size:
        """In square pixels, before turning."""
        width, height = self.first.width, self.first.height
        aspect = float(self.stream.sample_aspect_ratio or 1)
        is_stretched = abs(aspect - 1) > ROUNDING and 1 / 4 <= aspect <= 4
        return (max(1, round(width * aspect)) if is_stretched else width), height

    @cached_property
    def orientation(self) -> int:
        matrix = self.first.side_data.get("DISPLAYMATRIX")
        if matrix is None:
            return 1
        a, b, _, c, d = struct.unpack_from("=5i", bytes(matrix))
        scale = max(abs(a), abs(b), 1)
        return ORIENTATIONS.get(
            (round(a / scale), round(b / scale), round(c / scale), round(d / scale)), 1
        )

    def moment_of(self, packet: "av.Packet[Any]") -> float:
        stamp = packet.dts if packet.pts is None else packet.pts
        return float((stamp or 0) * (packet.time_base or 0)) - self.start

    def seek(self, moment: float) -> None:
        """To the keyframe before it. A stream without an index lands only near there."""
        # Decoding may start before the first picture is shown.
        target = moment + self.start - (1 if moment <= 0 else 0)
        stamp = int(target / (self.stream.time_base or 1))
        try:
            self.container.seek(stamp, stream=self.stream)
        except av.FFmpegError:
            with suppress(av.FFmpegError):
                self.container.seek(stamp, stream=self.stream, backward=False)

    def packets_from(self, moment: float, *streams: Any) -> Iterator["av.Packet[Any]"]:
        """Of the picture, unless other streams are named. They end where damage starts."""
        self.seek(moment)
        with suppress(av.FFmpegError):
            for packet in self.container.demux(*streams or [self.stream]):
                if packet.size:
                    yield packet

    def keyframe_before(self, moment: float) -> float | None:
        """Or else the first that there is."""
        for target in _backing_off(moment):
            keyframes = (packet for packet in self.packets_from(target) if packet.is_keyframe)
            found = next(map(self.moment_of, keyframes), None)
            if found is not None and found <= moment:
                break
        return found

    def frames_from(self, moment: float) -> Iterator[Timed]:
        """From a keyframe at or before the moment, or else from the first that there is."""
        for target in _backing_off(moment):
            frames = self._decoded(target)
            first = next(frames, None)
            if first and first.moment <= moment + 1e-3:
                break
        if first:
            yield first
            yield from frames

    def _decoded(self, moment: float) -> Iterator[Timed]:
        last, unit = moment, self.stream.time_base or 0
        for frame in decoded(self.stream, self.packets_from(moment)):
            # AVI stores only the order of decoding.
            stamp = frame.dts if self.format == "avi" or frame.pts is None else frame.pts
            last = last + 1 / self.rate if stamp is None else float(stamp * unit) - self.start
            yield Timed(last, frame)


def _backing_off(moment: float) -> Iterator[float]:
    """Where to seek, ever further back, for streams that have no index."""
    back = 0.0
    while back < moment:
        yield moment - back
        back = 2 * back + 0.5
    yield 0


def decoded(stream: Any, packets: Iterator["av.Packet[Any]"]) -> Iterator[Any]:
    """The frames of all the packets that are not damaged."""
    for packet in packets:
        with suppress(av.FFmpegError):
            yield from stream.decode(packet)
    with suppress(av.FFmpegError):
        yield from stream.decode(None)


@contextmanager
def open_video(path: Path, offset: int = 0) -> Iterator[Video]:
    """Raises Unreadable, or OSError if the file cannot be opened."""
    with path.open("rb", buffering=0) as file:
        check_video_bytes(os.fstat(file.fileno()).st_size)
        format = sniff_video(os.pread(file.fileno(), HEAD_BYTES, offset))
        if format is None:
            raise Unsupported("The file is not a video in a supported format.")
        try:
            with av.open(
                Tail(file, offset), "r", format=DEMUXERS[format], metadata_errors="replace"
            ) as container:
                yield Video(container, format)
        except av.FFmpegError as error:
            raise Unreadable(
                f"The {format.upper()} video is damaged, cut short or of a kind that Tagkin "
                "cannot read."
            ) from error
