from io import BytesIO
from itertools import pairwise

import av
import numpy as np
import pytest

from annotator.imaging.boxes import boxes
from annotator.imaging.decoding import decode
from annotator.imaging.video.converting import segment
from annotator.imaging.video.tone_mapping import HLG
from annotator.metadata.inspection import inspect
from tests.clips import CONTAINERS, TONE, write_hdr, write_video
from tests.imaging.pictures import as_stored, is_upright, quarters


def converted(path, turn=1):
    clip = inspect(path).clip
    parts = [segment(path, clip, number, turn) for number in range(clip.segment_count)]
    header = next(end for kind, _, end in boxes(parts[0]) if kind == b"moov")
    assert {part[:header] for part in parts} == {parts[0][:header]}
    return av.open(BytesIO(parts[0][:header] + b"".join(part[header:] for part in parts)))


@pytest.mark.parametrize(("suffix", "codec", "sound"), CONTAINERS)
def test_segments_join_without_gaps(tmp_path, suffix, codec, sound):
    path = write_video(tmp_path / f"clip.{suffix}", [1, 2], 2.4, codec=codec, sound=sound, rate=25)
    times = [frame.time for frame in converted(path).decode(video=0)]
    assert times[0] == 0 and times[-1] == pytest.approx(4.8, abs=0.15)
    assert all(0 < later - earlier < 0.15 for earlier, later in pairwise(times))


@pytest.mark.parametrize(("suffix", "sound"), [("mp4", "aac"), ("avi", "pcm_s16le")])
def test_the_sound_does_not_click_between_segments(tmp_path, suffix, sound):
    path = write_video(tmp_path / f"clip.{suffix}", seconds=5, sound=sound)
    heard = np.hstack([frame.to_ndarray()[0] for frame in converted(path).decode(audio=0)])
    middle = np.arange(24_000, 216_000)
    tone = 0.5 * np.sin(2 * np.pi * TONE * middle / 48_000)
    assert np.abs(heard[middle] - tone).max() < 0.1


def test_the_picture_is_turned_as_in_the_library(tmp_path):
    stored = as_stored(as_stored(quarters(), 2), 6)
    path = write_video(tmp_path / "clip.mp4", [stored], size=stored.size, rotation=-90)
    frame = next(converted(path, turn=2).decode(video=0))
    assert frame.rotation == 0 and is_upright(frame.to_image())


@pytest.mark.parametrize(
    "coding",
    [{"colorspace": 1}, {"colorspace": 5}, {"codec": "mjpeg", "pix_fmt": "yuvj422p"}],
    ids=["BT.709", "BT.601", "full range"],
)
def test_colours_stay_as_they_are(tmp_path, coding):
    path = write_video(tmp_path / "clip.mov", [quarters()], **coding)
    assert is_upright(decode(path, None).image, tolerance=6)
    assert is_upright(next(converted(path).decode(video=0)).to_image(), tolerance=6)


def test_hdr_becomes_ordinary_video(tmp_path):
    frame = next(converted(write_hdr(tmp_path / "clip.mp4", quarters(), HLG)).decode(video=0))
    assert (frame.format.name, frame.color_trc) == ("yuv420p", 1)
    assert is_upright(frame.to_image(), tolerance=16)


def test_a_high_frame_rate_is_halved(tmp_path):
    path = write_video(tmp_path / "clip.mp4", seconds=2, rate=60)
    assert len(list(converted(path).decode(video=0))) == 60
