import os
import struct
from io import BytesIO
from zipfile import ZipFile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from annotator.models import File
from annotator.progress import no_progress
from annotator.queries.search.search import search
from annotator.services.backup.verifying import original_faults
from annotator.services.ingest import scanning, uploads
from annotator.services.photos import downloads
from annotator.services.photos.pictures import Offline, preview_bytes
from annotator.services.photos.playing import playable
from tests.clips import write_video
from tests.imaging import pictures
from tests.services.ingest.shoebox import DATE, jpeg
from tests.working import drain

LIVE_ID = "9B539AB8-0000-4FA6-9207-EB653A5E7E3C"
LIVE = {
    "com.apple.quicktime.content.identifier": LIVE_ID,
    "com.apple.quicktime.creationdate": "2019-07-14T10:11:11+0200",
}


@pytest.fixture
def clip(tmp_path):
    def clip(*shots, suffix="mp4", **options):
        return write_video(tmp_path / f"made.{suffix}", shots or [1], **options).read_bytes()

    return clip


def live_still(seed=1):
    entry = struct.pack(">HHHII", 1, 0x11, 2, 37, 32)
    note = b"Apple iOS\0\0\1MM" + entry + bytes(4) + LIVE_ID.encode() + b"\0"
    tags = Image.Exif()
    tags.get_ifd(0x8769).update({0x9003: DATE, 0x927C: note})
    return pictures.save(pictures.scene(seed), exif=tags)


def names(library, query):
    library.refresh_from_db()
    return {hit.photo.name for hit in search(library, query).page().hits}


def test_a_video_is_imported_filtered_and_verified_and_a_broken_one_fails_alone(box, clip):
    box.put("broken.mp4", clip(3)[:600])
    box.put("still.jpg", jpeg(1))
    video = box.add("clip.mp4", clip(1, 2))
    assert box.values(video, "kind", "duration", "width") == ("video", 2, 160)
    assert box.values(box.photo("still.jpg"), "kind", "duration") == ("photo", None)
    assert "damaged" in box.problems().pop("broken.mp4")
    assert names(box.library, "is:video") == {"clip.mp4"}
    assert names(box.library, "is:photo") == {"still.jpg"}
    assert not list(original_faults(box.library, False, no_progress))


def test_a_library_gains_the_videos_that_it_skipped(box, clip):
    box.add("still.jpg", jpeg(1))
    box.put("clip.mp4", clip())
    scanning.scan(box.library.sources.get())
    File.objects.filter(name="clip.mp4").update(state=File.State.SKIPPED, problem="Videos")
    type(box.library).objects.update(reader_version=2)
    box.library.refresh_from_db()
    scanning.queue_unread(box.library)
    drain(box.library)
    assert box.photo("clip.mp4").is_video


def test_keywords_go_out_to_a_sidecar_and_come_back(box, clip, tmp_path):
    data = clip(tags={"creation_time": "2023-07-01T22:30:00Z", "location": "+35.6895+139.6917/"})
    video = box.curate(box.add("clip.mp4", data))
    box.export()
    box.exiftool("clip.mp4.xmp", "-XMP:Subject+=theirs", "-XMP:HierarchicalSubject+=theirs")
    box.scan()
    assert box.values(video, "keywords", "taken") == (["mine", "theirs"], "2023-07-02T07:30:00")
    box.export(to=str(tmp_path / "out"), embed=True)
    [copy] = (tmp_path / "out").rglob("*.mp4")
    assert copy.read_bytes() == data and b"mine" in copy.with_suffix(".mp4.xmp").read_bytes()
    assert not box.problems()


def test_a_moved_video_keeps_its_keywords_and_no_other_takes_them(box, clip):
    video = box.curate(box.add("a.mp4", clip(1, 2)))
    (box.folder / "a.mp4").rename(box.folder.parent / "away.mp4")
    box.put("frame.jpg", jpeg(pictures.scene(1).resize((160, 96))))
    assert box.add("longer.mp4", clip(1, 2, 3)) != video != box.photo("frame.jpg")
    (box.folder.parent / "away.mp4").rename(box.folder / "b.mp4")
    box.scan()
    assert box.photo("b.mp4") == video


def test_near_copies_of_a_video_are_as_long_as_it(box, clip):
    box.put("a.mp4", clip(1, 2))
    box.put("small.webm", clip(1, 2, suffix="webm", codec="libvpx", size=(120, 72)))
    box.put("longer.mp4", clip(1, 2, 3))
    box.add("frame.jpg", jpeg(pictures.scene(1).resize((160, 96))))
    drain(box.library, schedule=True)
    grouped = box.library.photos.exclude(copy_group=None).values_list("name", flat=True)
    assert set(grouped) == {"a.mp4", "small.webm"}


@pytest.mark.parametrize("order", [1, -1])
def test_a_live_photo_is_one_item_whichever_half_comes_first(box, clip, order):
    halves = [("IMG_1.JPG", live_still()), ("other.MOV", clip(2, suffix="mov", tags=LIVE))]
    first, second = halves[::order]
    photo = box.curate(box.add(*first))
    assert box.add(*second) == photo
    for name, _ in halves:
        os.utime(box.folder / name, (1e9, 1e9))
    box.scan()
    assert box.values(photo, "kind", "taken", "keywords") == (
        "photo",
        "2019-07-14T10:11:12",
        ["mine"],
    )
    assert names(box.library, "") == names(box.library, "is:live") == {"IMG_1.JPG"}
    assert playable(box.photo("IMG_1.JPG")).file.name == "other.MOV"
    zipped = ZipFile(BytesIO(b"".join(downloads.zipped([photo.pk]))))
    assert zipped.namelist() == ["IMG_1.JPG", "other.MOV"]
    box.export()
    box.scan()
    assert not box.problems() and names(box.library, "mine") == {"IMG_1.JPG"}
    (box.folder / "other.MOV").unlink()
    box.scan()
    assert names(box.library, "is:live") == set()


def test_a_still_that_an_earlier_release_read_gains_its_video(box, clip):
    photo = box.add("IMG_1.JPG", live_still())
    still = photo.files.get()
    said = {
        name: it for name, it in still.metadata.items() if name not in ("clip", "kind", "duration")
    }
    photo.files.update(live_id="", metadata=said)
    assert box.add("IMG_1_HEVC.MOV", clip(suffix="mov", tags=LIVE)) == photo


def test_an_edited_live_photo_is_a_second_item_and_a_namesake_is_no_half(box, clip):
    for name, seed in (("IMG_1", 1), ("IMG_E1", 2)):
        box.put(f"{name}.JPG", live_still(seed))
        box.put(f"{name}.MOV", clip(seed, suffix="mov", tags=LIVE))
    box.put("trip.jpg", jpeg(3, DATE))
    box.add("trip.mp4", clip(3, tags={"creation_time": "2019-07-14T10:11:12Z"}))
    assert names(box.library, "") == {"IMG_1.JPG", "IMG_E1.JPG", "trip.jpg", "trip.mp4"}
    assert box.photo("IMG_E1.MOV") == box.photo("IMG_E1.JPG")


def test_a_live_photo_is_never_shown_by_its_video(box, clip):
    box.put("a.MOV", clip(2, suffix="mov", tags=LIVE))
    photo = box.add("a.JPG", live_still())
    (box.folder / "a.JPG").unlink()
    with pytest.raises(Offline):
        preview_bytes(photo)


def test_a_motion_photo_plays(box, clip):
    photo = box.add("PXL.MP.jpg", jpeg(1) + clip(2, seconds=3, sound="aac"))
    assert (photo.kind, photo.has_motion) == ("photo", True)
    assert playable(photo).clip.segment_count == 2 and b"moof" in playable(photo).segment(1)


def test_uploads_take_videos_and_join_live_photos(library, owner, clip):
    sent = {"a.MOV": clip(suffix="mov", tags=LIVE), "a.JPG": live_still(), "b.mp4": clip(4)}
    for name, data in sent.items():
        uploads.receive(library, owner, SimpleUploadedFile(name, data))
    drain(library)
    assert names(library, "") == {"a.JPG", "b.mp4"}
    assert playable(library.photos.get(name="b.mp4")).segment(0)
    assert uploads.receive(library, owner, SimpleUploadedFile("c.mp4", sent["b.mp4"])).was_known
    assert not list(original_faults(library, False, no_progress))
