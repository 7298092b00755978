import json
import os
from datetime import datetime

import pytest

from annotator.imaging.errors import Unreadable
from annotator.imaging.formats import MAX_VIDEO_BYTES
from annotator.metadata.inspection import inspect
from annotator.metadata.merging import merge
from tests.clips import write_video
from tests.datasets import dataset
from tests.imaging.pictures import exiftool

UTC = {"creation_time": "2023-07-01T22:30:00Z"}
TOKYO = "+35.6895+139.6917/"
# Width, height, seconds, the wall clock and its offset, latitude, and camera.
SAMPLES = {
    "100_0306.AVI": (320, 240, 2.73, "2020-08-28 00:00:00", None, None, ""),
    "Sony ILCE-7M3 (A7M3).mts": (
        *(1920, 1080, 0.54, "2019-04-24 22:24:00", 120, None, "Sony ILCE-7M3"),
    ),
    "sample.3gp": (176, 144, 4.93, "2005-10-28 17:36:40", None, None, ""),
    "with-gps.mp4": (1920, 1080, 0.17, "2017-02-22 08:20:28", 0, 51.4169, ""),
    "xmp480qt.mov": (640, 360, 1, "2020-01-05 11:19:45", None, None, ""),
    "christmas.mp4": (640, 416, 0.81, None, None, None, ""),
    "earth.avi": (480, 270, 30.61, None, None, None, ""),
    "isom-avc1.mp4": (320, 180, 1, None, None, None, ""),
    "quicktime-hvc1.mov": (720, 1280, 1.17, "2023-09-22 18:34:05", 120, 52.4597, "Apple iPad mini"),
    "20240128_120909.mp4": (46, 80, 1, "2024-01-28 12:09:05", 60, 50.0896, ""),
    "IMG_7943_HEVC.MOV": (
        480,
        640,
        1.93,
        "2026-03-23 15:57:19",
        60,
        49.1989,
        "Apple iPhone 13 Pro",
    ),
    "video_mkv.mkv": (80, 44, 13.7, "2019-01-24 08:01:24", 0, None, ""),
    "video_rotate.mp4": (60, 80, 13.67, "2019-02-15 21:13:20", None, None, ""),
}


def read(path, *sidecars):
    return merge(inspect(path, sidecars, path.name).layers)


def test_every_sample_has_its_values():
    paths = {path.name: path for path in dataset("videos").glob("*/*")}
    found, keywords = {}, {}
    for name in SAMPLES:
        sidecar = paths.get(f"{name}.xmp")
        video = inspect(
            paths[name], [(sidecar.name, sidecar.read_bytes())] if sidecar else [], name
        )
        said = merge(video.layers)
        found[name] = (
            *(video.width, video.height, round(video.duration, 2), said.taken and str(said.taken)),
            *(said.offset, said.latitude and round(said.latitude, 4), said.camera),
        )
        assert said.turn == 1
        keywords |= {name: [path[0] for path in said.keywords]} if said.keywords else {}
    assert found == SAMPLES
    assert keywords == {
        "xmp480qt.mov": ["baltic", "sea", "timelapse"],
        "20240128_120909.mp4": ["Travel"],
    }
    assert inspect(paths["samsung-one-ui-6.heic"]).clip.duration == pytest.approx(3.13, abs=0.01)
    assert inspect(paths["IMG_7943.HEIC"]).live_id == inspect(paths["IMG_7943_HEVC.MOV"]).live_id
    assert inspect(paths["IMG_7943.HEIC"]).live_id
    # A reference movie: its 500 frames are JPEG files on its author's disk.
    with pytest.raises(Unreadable, match="refers to other files"):
        inspect(paths["quicktime-jpeg.mov"])


@pytest.mark.parametrize(
    ("name", "tags", "clock", "offset"),
    [
        ("a.mov", {"com.apple.quicktime.creationdate": "2023-07-01T15:30:00-0700"}, "01 15", -420),
        ("a.mov", {"com.samsung.android.utc_offset": "+0200"}, "02 00", 120),
        ("a.mov", {"location": TOKYO}, "02 07", 540),
        ("VID_20230701_182958.mov", {}, "01 18", -240),
        ("PXL_20230701_222958000.mov", {"location": TOKYO}, "02 07", 540),
        ("a.mov", {"com.android.version": "13"}, "01 22", 0),
        ("MVI_0001.mov", {}, "01 22", None),
    ],
)
def test_the_date_is_local(tmp_path, name, tags, clock, offset):
    said = read(write_video(tmp_path / name, tags=UTC | tags))
    assert (said.taken, said.offset) == (datetime.fromisoformat(f"2023-07-{clock}:30"), offset)


def test_a_sidecars_position_gives_the_zone(tmp_path):
    takeout = {
        "photoTakenTime": {"timestamp": "1688250600"},
        "geoData": {"latitude": 35.6895, "longitude": 139.6917},
    }
    path = write_video(tmp_path / "a.mp4", tags=UTC)
    said = read(path, ("a.mp4.json", json.dumps(takeout).encode()))
    assert (said.taken, said.offset) == (datetime(2023, 7, 2, 7, 30), 540)


@pytest.mark.parametrize("suffix", ["mp4", "mov"])
@pytest.mark.parametrize(
    "arguments",
    [
        ("-XMP:Subject=Küste", "-XMP:Subject=boat"),
        ("-Keys:Keywords=Küste,boat",),
        ("-Microsoft:Category=Küste", "-Microsoft:Category=boat"),
    ],
)
def test_keywords_that_another_program_saves_are_read(tmp_path, suffix, arguments):
    path = write_video(tmp_path / f"a.{suffix}", sound="aac", muxer={"movflags": "faststart"})
    before = inspect(path)
    exiftool("-overwrite_original", *arguments, path)
    assert set(read(path).keywords) == {("Küste",), ("boat",)}
    assert inspect(path).fingerprint == before.fingerprint


def test_a_huge_video_is_not_read_whole_and_one_past_the_limit_not_at_all(tmp_path):
    path = write_video(tmp_path / "a.mp4")
    small = inspect(path)
    os.truncate(path, 100 * 10**9)
    huge = inspect(path)
    assert (huge.size, huge.fingerprint) == (100 * 10**9, small.fingerprint)
    with path.open("r+b") as file:
        file.seek(-1, os.SEEK_END)
        file.write(b"!")
    assert inspect(path).sha256 != huge.sha256
    os.truncate(path, MAX_VIDEO_BYTES + 1)
    with pytest.raises(Unreadable, match="limit of 200 GB"):
        inspect(path)
