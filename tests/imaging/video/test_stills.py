import random

import numpy as np
import pytest
from PIL import Image

from annotator.imaging.decoding import decode
from annotator.imaging.errors import Unreadable
from annotator.imaging.renditions import open_thumbnail
from annotator.imaging.sandbox import isolated
from annotator.imaging.video.tone_mapping import HLG, PQ
from annotator.imaging.video_renditions import frame_at, sampled_frames
from annotator.metadata.inspection import inspect
from tests.clips import CONTAINERS, write_hdr, write_video
from tests.imaging.pictures import as_stored, is_upright, near, quarters, scene


def shot_in(jpeg, seeds=range(1, 7)):
    image = open_thumbnail(jpeg)
    pixels = np.asarray(image, float)
    return min(seeds, key=lambda seed: np.abs(scene(seed).resize(image.size) - pixels).mean())


@pytest.mark.parametrize(("suffix", "codec", "sound"), CONTAINERS)
def test_every_container_gives_its_length_and_a_frame_of_each_shot(tmp_path, suffix, codec, sound):
    path = write_video(tmp_path / f"clip.{suffix}", [1, 2, 3], 2, codec=codec, sound=sound, rate=25)
    found = inspect(path)
    assert (found.kind, found.width, found.height, found.damaged) == ("video", 160, 96, False)
    assert found.duration == pytest.approx(6, abs=0.15)
    frames = sampled_frames(path)
    assert {shot_in(frame) for _, frame in frames} == {1, 2, 3}
    assert all(shot_in(frame_at(path, at, 160)) == shot_in(frame) for at, frame in frames)


def test_a_clip_with_one_keyframe_is_still_seen_all_along(tmp_path):
    options = {"x264-params": "keyint=1000:scenecut=0"}
    path = write_video(tmp_path / "clip.mp4", [1, 2, 3, 4], 5, options=options)
    assert [shot_in(frame) for _, frame in sampled_frames(path)] == [1, 2, 3, 4]


@pytest.mark.parametrize(("rotation", "orientation"), [(-90, 6), (180, 3), (90, 8)])
def test_a_video_is_upright(tmp_path, rotation, orientation):
    stored = as_stored(quarters(), orientation)
    path = write_video(tmp_path / "clip.mp4", [stored], size=stored.size, rotation=rotation)
    picture = decode(path, None)
    assert picture.image.size == (96, 64) and is_upright(picture.image)


def test_wide_pixels_are_stretched(tmp_path):
    path = write_video(tmp_path / "clip.mp4", sample_aspect_ratio=2)
    assert decode(path, None).image.size == (320, 96)


def test_a_fade_from_black_does_not_stand_for_the_video(tmp_path):
    path = write_video(tmp_path / "clip.mp4", [Image.new("RGB", (8, 8)), 2, 2, 2, 2, 2])
    assert shot_in(inspect(path).thumbnail) == 2


@pytest.mark.parametrize("transfer", [HLG, PQ])
def test_hdr_shows_the_colours_of_the_scene(tmp_path, transfer):
    path = write_hdr(tmp_path / "clip.mp4", quarters(), transfer)
    assert inspect(path).clip.is_hdr
    assert is_upright(decode(path, None).image, tolerance=14)
    white = write_hdr(tmp_path / "white.mp4", Image.new("RGB", (8, 8), "white"), transfer)
    assert near(decode(white, None).image.getpixel((9, 9)), (232, 232, 232), 12)


def test_a_video_that_is_cut_short_shows_what_is_left(tmp_path):
    muxer, options = {"movflags": "faststart"}, {"g": "10"}
    path = write_video(tmp_path / "clip.mp4", range(1, 7), 2, muxer=muxer, options=options)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    assert inspect(path).damaged
    assert min(shot_in(frame) for _, frame in sampled_frames(path)) <= 2


def test_mangled_videos_are_read_or_refused_with_a_cause(tmp_path):
    chance, outcomes = random.Random(1), set()
    for suffix, codec, sound in CONTAINERS:
        path = write_video(tmp_path / f"clip.{suffix}", codec=codec, sound=sound, rate=25)
        whole = path.read_bytes()
        for share in (0.01, 0.6, 1):
            data = bytearray(whole[: max(int(len(whole) * share), 70)])
            for _ in range(20):
                data[chance.randrange(64, len(data))] = chance.randrange(256)
            path.write_bytes(data)
            try:
                outcomes.add(isolated(inspect, path).kind)
            except Unreadable as error:
                outcomes.add("refused")
                assert "Traceback" not in "".join(getattr(error, "__notes__", ()))
    assert outcomes == {"video", "refused"}
