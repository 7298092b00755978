"""Tiny videos for tests."""

from fractions import Fraction

import av
import numpy as np
from PIL import Image

from annotator.imaging.video.tone_mapping import PQ
from tests.imaging.pictures import scene

RATE, TONE, BT2020 = 10, 440, 9
# A suffix, with codecs for picture and sound.
CONTAINERS = [
    ("mp4", "libx264", "aac"),
    ("mov", "libx264", "pcm_s16le"),
    ("m4v", "mpeg4", None),
    ("3gp", "mpeg4", "aac"),
    ("avi", "mpeg4", "pcm_s16le"),
    ("mkv", "libx264", "aac"),
    ("webm", "libvpx", "libopus"),
    ("mts", "libx264", "ac3"),
    ("mpg", "mpeg2video", "mp2"),
    ("wmv", "wmv2", None),
    ("flv", "flv", None),
]


def write_video(
    path,
    shots=(1,),
    seconds=1,
    *,
    size=(160, 96),
    codec="libx264",
    sound=None,
    tags=None,
    rotation=0,
    options=None,
    muxer=None,
    rate=RATE,
    **properties,
):
    """`shots` are images or their seeds, each shown for `seconds`. `sound` is a codec's name."""
    path.parent.mkdir(parents=True, exist_ok=True)
    flags = {"movflags": "use_metadata_tags"} if path.suffix.lower() == ".mov" else {}
    with av.open(str(path), "w", options=muxer or flags) as output:
        output.metadata.update(tags or {})
        stream = output.add_stream(codec, rate=rate, options=options or {})
        stream.width, stream.height = size
        for name, value in {"pix_fmt": "yuv420p", **properties}.items():
            setattr(stream.codec_context, name, value)
        if rotation:
            stream.set_display_rotation(rotation)
        track = output.add_stream(sound, rate=48_000, layout="stereo") if sound else None
        each = round(seconds * rate)
        for number, shot in enumerate(shots):
            image = (scene(shot) if isinstance(shot, int) else shot).resize(size)
            frame = av.VideoFrame.from_image(image).reformat(
                format=stream.pix_fmt, dst_colorspace=properties.get("colorspace")
            )
            for name in ("color_trc", "color_primaries"):
                setattr(frame, name, getattr(stream.codec_context, name))
            for step in range(number * each, (number + 1) * each):
                frame.pts, frame.time_base = step, Fraction(1, rate)
                output.mux(stream.encode(frame))
        output.mux(stream.encode(None))
        if track:
            output.mux([*track.encode(_tone(len(shots) * seconds)), *track.encode(None)])
    return path


def write_hdr(path, image, transfer):
    """The picture as an HDR camera records it, with its white as bright as paper (BT.2408)."""
    signal = np.asarray(image) / 255
    light = np.where(signal <= 0.04045, signal / 12.92, ((signal + 0.055) / 1.055) ** 2.4)
    to_bt2020 = [[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.0880, 0.8956]]
    nits = 203 * light @ np.transpose(to_bt2020)
    if transfer == PQ:
        power = (nits / 10_000) ** (2610 / 16384)
        coded = ((3424 + 77216 * power) / (4096 + 76544 * power)) ** (2523 / 32)
    else:
        seen = nits / 1000 * (nits @ [0.2627, 0.678, 0.0593] / 1000)[..., None] ** (-1 / 6)
        upper = 0.17883277 * np.log((12 * seen - 0.28466892).clip(1e-9)) + 0.55991073
        coded = np.where(seen <= 1 / 12, np.sqrt(3 * seen), upper)
    shot = Image.fromarray(np.round(255 * coded).astype(np.uint8))
    colours = {"colorspace": BT2020, "color_primaries": BT2020, "color_trc": transfer}
    return write_video(path, [shot], pix_fmt="yuv420p10le", **colours)


def _tone(seconds):
    wave = 0.5 * np.sin(2 * np.pi * TONE * np.arange(round(seconds * 48_000)) / 48_000)
    frame = av.AudioFrame.from_ndarray(np.array([wave, wave], np.float32), "fltp", "stereo")
    frame.sample_rate, frame.pts, frame.time_base = 48_000, 0, Fraction(1, 48_000)
    return frame
