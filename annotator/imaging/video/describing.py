"""What a video is, told from its headers and a few of its packets."""

import hashlib
from itertools import islice

from annotator.imaging.video.clips import Clip
from annotator.imaging.video.developing import is_hdr
from annotator.imaging.video.reading import Video

# Each codec that some browser plays, by the name that browsers know its usual profile by.
IN_MP4 = {
    "h264": "avc1.640028",
    "hevc": "hvc1.2.4.L153.B0",
    "vp9": "vp09.00.40.08",
    "av1": "av01.0.08M.08",
    "aac": "mp4a.40.2",
    "mp3": "mp3",
    "opus": "opus",
}
IN_WEBM = {"av1": IN_MP4["av1"]} | {name: name for name in ("vp8", "vp9", "opus", "vorbis")}
PLAYABLE = {"mp4": ("mp4", IN_MP4), "mov": ("mp4", IN_MP4), "webm": ("webm", IN_WEBM)}
FINGERPRINT_PLACES, FINGERPRINT_PACKETS = 8, 32
# A whole video has a picture this near to the end of its track.
END_SECONDS = 2


def clip_of(video: Video, offset: int = 0) -> Clip:
    return Clip(
        duration=round(video.duration, 3),
        has_sound=video.sound is not None,
        is_hdr=is_hdr(video.first),
        media_type="" if offset else _media_type(video),
        offset=offset,
    )


def _media_type(video: Video) -> str:
    container, names = PLAYABLE.get(video.format, ("", {}))
    streams = filter(None, (video.stream, video.sound))
    codecs = [names.get(stream.codec_context.codec.canonical_name, "") for stream in streams]
    usual = ["yuv420p", "yuvj420p", *([] if codecs[0] == IN_MP4["h264"] else ["yuv420p10le"])]
    if not all(codecs) or video.first.format.name not in usual or video.first.interlaced_frame:
        return ""
    return f'video/{container}; codecs="{",".join(codecs)}"'


def fingerprint(video: Video) -> str:
    """From packets all along it, so that saving its metadata does not change it."""
    digest = hashlib.sha256(repr((video.size, video.orientation, video.stream.frames)).encode())
    for place in range(FINGERPRINT_PLACES):
        moment = place * video.duration / FINGERPRINT_PLACES
        for stream in filter(None, (video.stream, video.sound)):
            for packet in islice(video.packets_from(moment, stream), FINGERPRINT_PACKETS):
                digest.update(bytes(packet))
    return digest.hexdigest()


def is_cut_short(video: Video) -> bool:
    """Whether its index promises pictures that the file does not hold."""
    stream = video.stream
    if not (stream.frames and stream.duration and stream.time_base):
        return False
    end = float(stream.duration * stream.time_base)
    ends = (
        video.moment_of(packet) + float((packet.duration or 0) * stream.time_base)
        for packet in video.packets_from(end)
    )
    return max(ends, default=0) < end - END_SECONDS
