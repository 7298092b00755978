"""How soon a video can be searched and played, and what importing a huge one takes in memory.

The clips are a pan over a grainy picture at 1080p and 30 frames a second, with a keyframe each
second as phones have. Two seconds are encoded, and repeated to the length that is wanted.
"""

import json
import os
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import partial
from pathlib import Path

import av
import numpy as np
import psutil
from PIL import Image
from skimage import data

from benchmarks.figures import Figure, cache_folder
from benchmarks.video_baselines import BASELINES
from tests.installation import Installation

WIDTH, HEIGHT, RATE, LOOP_SECONDS = 1920, 1080, 30, 2
BITS_A_SECOND = 16_000_000
HLG = {"pix_fmt": "yuv420p10le", "colorspace": 9, "color_primaries": 9, "color_trc": 18}
CODECS = {
    "H.264": ("libx264", {"preset": "veryfast"}, {"pix_fmt": "yuv420p"}),
    "HEVC HDR": (
        "libx265",
        {"preset": "ultrafast", "x265-params": "log-level=none:open-gop=0"},
        HLG,
    ),
}


def run(quick: bool) -> list[Figure]:
    encoder = os.environ.get("TAGKIN_ENCODER", "")
    with tempfile.TemporaryDirectory(dir=cache_folder()) as scratch:
        folder = Path(scratch)
        repeated("H.264", 2, folder / "warm" / "warm.mp4")
        minute = repeated("H.264", 60, folder / "minute" / "minute.mp4")
        repeated("HEVC HDR", 10, folder / "hdr" / "hdr.mp4")
        with Installation(folder / "home", TAGKIN_ENCODER=encoder, TAGKIN_FACES="off") as tagkin:
            tagkin.run("prepare-model")
            tagkin.run("search", "")
            code = f"from benchmarks.videos import in_library; in_library({scratch!r})"
            taken = json.loads(tagkin.python(code).splitlines()[-1])
        baselines = {name: warm(partial(steps, minute)) for name, steps in BASELINES.items()}
        gigabytes = 0.2 if quick else 5
        huge = repeated(
            "H.264", round(60 * gigabytes * 1e9 / minute.stat().st_size), folder / "huge" / "a.mp4"
        )
        name = f"peak memory importing {huge.stat().st_size / 1e9:.1f} GB; baseline: a minute"
        memory = Figure(name, peak_memory(huge), "MB", peak_memory(minute), "1x")
    searchable = taken.pop("searchable")
    return [
        *(
            Figure(f"a minute of 1080p searchable{clock}; baseline: {name}", ours, "s", theirs)
            for name, times in baselines.items()
            for clock, ours, theirs in zip(("", ", CPU time"), searchable, times, strict=True)
        ),
        *(Figure(name, times[0], "s", target="3 s") for name, times in taken.items()),
        *(Figure(f"{name}, CPU time", times[1], "s") for name, times in taken.items()),
        memory,
    ]


def loop(kind: str) -> Path:
    codec, options, properties = CODECS[kind]
    path = cache_folder() / f"video-loop-{codec}.mp4"
    if path.exists():
        return path
    wide = np.asarray(Image.fromarray(data.coffee()).resize((WIDTH + 600, HEIGHT)), np.int16)
    grain = np.random.default_rng(0).integers(-6, 7, (HEIGHT + 60, WIDTH, 1), np.int16)
    with av.open(str(path.with_suffix(".part")), "w", format="mp4") as output:
        stream = output.add_stream(codec, rate=RATE, options={"g": str(RATE), **options})
        stream.width, stream.height, stream.bit_rate = WIDTH, HEIGHT, BITS_A_SECOND
        for name, value in properties.items():
            setattr(stream.codec_context, name, value)
        for number in range(LOOP_SECONDS * RATE):
            pixels = wide[:, 7 * number :][:, :WIDTH] + grain[number * 37 % 60 :][:HEIGHT]
            frame = av.VideoFrame.from_ndarray(pixels.clip(0, 255).astype(np.uint8), "rgb24")
            frame.pts, frame.time_base = number, Fraction(1, RATE)
            output.mux(stream.encode(frame))
        output.mux(stream.encode(None))
    return path.with_suffix(".part").replace(path)


def repeated(kind: str, seconds: int, path: Path) -> Path:
    path.parent.mkdir()
    with av.open(str(loop(kind))) as source, av.open(str(path), "w") as output:
        stream = output.add_stream_from_template(source.streams.video[0])
        packets = [packet for packet in source.demux() if packet.size]
        for start in range(0, seconds, LOOP_SECONDS):
            for packet in packets:
                copy, shift = av.Packet(bytes(packet)), round(start / packet.time_base)
                copy.pts, copy.dts = packet.pts + shift, packet.dts + shift
                copy.time_base, copy.duration = packet.time_base, packet.duration
                copy.is_keyframe, copy.stream = packet.is_keyframe, stream
                output.mux(copy)
    return path


def timed(work: Callable[[], object]) -> tuple[float, float]:
    """Seconds on the clock, and of CPU time in this process and its children."""

    def cpu() -> float:
        family = [psutil.Process(), *psutil.Process().children()]
        return sum(sum(process.cpu_times()[:4]) for process in family)

    clock, used = time.perf_counter(), cpu()
    work()
    return time.perf_counter() - clock, cpu() - used


def warm(work: Callable[[], object]) -> tuple[float, float]:
    work()
    return timed(work)


def in_library(scratch: str) -> None:
    """As one worker that is running already, and a web server that has decoded nothing yet."""
    from annotator.imaging import sandbox
    from annotator.queries.search.search import search
    from annotator.services.accounts import libraries
    from annotator.services.photos.playing import playable_now
    from tests.working import import_folder

    library, folder = libraries.create("Videos"), Path(scratch)
    import_folder(library, folder / "warm")
    taken = {"searchable": timed(lambda: import_folder(library, folder / "minute"))}
    assert "minute.mp4" in [hit.photo.name for hit in search(library, "coffee").page().hits]
    photos = import_folder(library, folder / "hdr")
    for kind, name in zip(CODECS, ("minute.mp4", "hdr.mp4"), strict=True):
        sandbox._pool.close()
        video = playable_now(photos[name])
        taken[f"first converted segment of 1080p {kind}"] = timed(lambda it=video: it.segment(0))
        taken[f"a later one of {kind}"] = timed(lambda it=video: it.segment(3))
    print(json.dumps(taken))


def peak_memory(video: Path) -> float:
    """In MB, of `tagkin import` with its worker and decoder together."""
    settings = {"TAGKIN_ENCODER": os.environ.get("TAGKIN_ENCODER", ""), "TAGKIN_WORKERS": "1"}
    with Installation(f"{video.parent}-home", TAGKIN_FACES="off", **settings) as tagkin:
        command, peak = tagkin.start("import", "--quick", video.parent), 0
        while command.poll() is None:
            with suppress(psutil.Error):
                parent = psutil.Process(command.pid)
                family = [parent, *parent.children(recursive=True)]
                peak = max(peak, sum(process.memory_info().rss for process in family))
            time.sleep(0.02)
        assert [photo["kind"] for photo in tagkin.json("export")] == ["video"]
    return peak / 1e6
