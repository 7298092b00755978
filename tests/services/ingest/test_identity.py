"""What was said of a picture follows the picture, never its name."""

import shutil

import pytest
from PIL import ImageEnhance

from annotator.models import AlbumEntry
from annotator.queries.search.search import search
from annotator.services.export import exporting
from annotator.services.ingest import scanning
from tests.imaging.pictures import dng, exiftool, save, scene
from tests.pictures import xmp
from tests.services.ingest.shoebox import DATE, jpeg
from tests.spreadsheets import import_table
from tests.working import import_folder

BRIGHTER = ImageEnhance.Brightness(scene(1)).enhance(1.2)
CROPPED = scene(1).crop((30, 10, 220, 140))
RAW_SIDECAR = xmp(["raw"], exif_DateTimeOriginal="2019-07-14T10:11:12")


def dated_raw(seed):
    return exiftool(f"-DateTimeOriginal={DATE}", data=dng(scene(seed)))


@pytest.mark.parametrize(
    ("name", "image", "date"),
    [("a/b.jpg", BRIGHTER, None), ("0/b.jpg", CROPPED, None), ("z/b.jpg", CROPPED, DATE)],
)
def test_a_file_renamed_and_retouched_is_the_same_photo(box, name, image, date):
    box.put("a/other.jpg", jpeg(2))
    photo = box.curate(box.add("a/a.jpg", jpeg(1, date)))
    (box.folder / "a/a.jpg").unlink()
    assert box.add(name, jpeg(image, date)) == photo
    assert box.values(photo, "keywords", "offline") == (["mine"], False)
    assert [file.path for file in photo.files.all()] == [str(box.folder / name)]


def test_an_untouched_copy_has_the_better_claim_than_an_edit(box):
    photo = box.curate(box.add("a.jpg", jpeg(1)))
    (box.folder / "a.jpg").rename(box.folder / "z.jpg")
    assert box.add("b.jpg", jpeg(BRIGHTER)) != photo == box.photo("z.jpg")


def test_the_next_frame_of_a_burst_does_not_succeed_a_deleted_one(box):
    photo = box.curate(box.add("a.jpg", jpeg(1, DATE)))
    (box.folder / "a.jpg").unlink()
    assert box.add("b.jpg", jpeg(BRIGHTER, "2019:07:14 10:11:13")) != photo


def test_an_edit_parts_again_when_the_originals_disk_is_back(box, tmp_path):
    photo = box.curate(box.add("disk/a.jpg", jpeg(1)))
    shutil.move(box.folder / "disk", tmp_path / "away")
    assert box.add("edit.jpg", jpeg(BRIGHTER)) == photo
    shutil.move(tmp_path / "away", box.folder / "disk")
    box.scan()
    assert box.photo("disk/a.jpg") == photo != box.photo("edit.jpg")
    assert box.keywords(photo) == box.keywords(box.photo("edit.jpg")) == ["mine"]


@pytest.mark.parametrize("whole", [True, False])
def test_importing_a_moved_folder_gives_its_new_paths(box, tmp_path, whole):
    photo, new = box.add("trip/a.jpg", jpeg(1)), tmp_path / "new"
    (box.folder if whole else box.folder / "trip").rename(new)
    import_folder(box.library, new)
    path = str(new / "trip" / "a.jpg" if whole else new / "a.jpg")
    assert box.values(photo, "path", "files", "offline") == (path, [path], False)


@pytest.mark.parametrize("sidecar", ["none", "ours", "theirs"])
@pytest.mark.parametrize("scanned_between", [True, False])
def test_an_unrelated_picture_under_an_old_name_is_a_new_photo(box, sidecar, scanned_between):
    if sidecar == "theirs":
        box.put("a.xmp", xmp(["theirs"]))
    photo = box.curate(box.add("a.jpg", jpeg(1)))
    if sidecar == "ours":
        box.type(photo, caption="Ours")
        box.export()
    (box.folder / "a.jpg").unlink()
    if scanned_between:
        box.scan()
    new = box.add("a.jpg", jpeg(2))
    assert box.values(new, "keywords", "caption") == ([], None)
    assert [entry.photo for entry in AlbumEntry.objects.all()] == [photo]
    assert search(box.library, "mine is:offline").ids() == [photo.pk]
    assert ["another picture" in it for it in box.problems().values()] == [True] * (
        sidecar != "none"
    )
    box.exiftool("a.jpg", "-Subject=own")
    box.scan()
    assert box.keywords(new) == ["own"]


def test_a_picture_can_be_shown_while_its_new_sidecar_waits_to_be_read(box):
    box.add("a.jpg", jpeg(1))
    box.put("a.xmp", xmp(["boat"]))
    assert scanning.scan(box.library.sources.get()).changed == 1
    assert box.library.files.get().is_as_read()
    box.put("a.jpg", jpeg(2))
    scanning.scan(box.library.sources.get())
    assert not box.library.files.get().is_as_read()


def test_a_replaced_photos_row_in_the_csv_names_no_other_picture(box):
    box.curate(box.add("a.jpg", jpeg(1)))
    new = box.add("a.jpg", jpeg(2))
    table = box.put("all.csv", b"".join(exporting.csv_lines(exporting.matching(box.library))))
    assert import_table(box.library, table).found == 1
    assert box.keywords(new) == []


def test_an_export_before_the_scan_gives_the_new_picture_nothing(box):
    box.curate(box.add("a.jpg", jpeg(1)))
    box.put("a.jpg", jpeg(2))
    assert not box.library.files.get().is_as_read()
    box.export()
    box.scan()
    assert box.keywords(box.photo("a.jpg")) == [] and not list(box.folder.glob("*.xmp"))
    assert box.library.files.get().is_as_read()


@pytest.mark.parametrize("others_share_the_date", [False, True])
def test_a_capture_time_of_its_own_outlives_any_edit(box, others_share_the_date):
    box.put("b.jpg", jpeg(3, DATE if others_share_the_date else None))
    photo = box.add("a.jpg", jpeg(1, DATE))
    assert (box.add("a.jpg", jpeg(2, DATE)) == photo) != others_share_the_date


@pytest.mark.parametrize(("seed", "is_same"), [(1, True), (2, False)])
def test_a_file_that_was_cut_short_is_completed_only_by_its_own_picture(box, seed, is_same):
    photo = box.add("a.jpg", jpeg(1)[: len(jpeg(1)) // 2])
    assert photo.damaged and (box.add("a.jpg", jpeg(seed)) == photo) == is_same


@pytest.mark.parametrize("date", [None, "2003:01:02 03:04:05"])
@pytest.mark.parametrize("names", [("IMG_1.dng", "IMG_1.jpg"), ("IMG_1.jpg", "IMG_1.dng")])
def test_a_raws_sidecar_neither_merges_nor_tags_an_unrelated_jpeg(box, names, date):
    box.put("IMG_1.xmp", RAW_SIDECAR)
    for name in names:
        box.add(name, dated_raw(1) if name.endswith("dng") else jpeg(2, date))
    raw, other = box.photo("IMG_1.dng"), box.photo("IMG_1.jpg")
    assert box.keywords(raw) == ["raw"] and not box.problems()
    assert box.values(other, "keywords", "taken") == ([], date and "2003-01-02T03:04:05")


def test_a_pair_that_was_merged_by_mistake_parts(box):
    box.put("IMG_1.xmp", RAW_SIDECAR)
    box.put("IMG_1.jpg", jpeg(2, "2003:01:02 03:04:05"))
    raw = box.curate(box.add("IMG_1.dng", dated_raw(1)))
    box.library.files.update(photo=raw, signature="", metadata=raw.files.get().metadata)
    row = box.library.files.get(name="IMG_1.jpg")
    box.library.files.filter(pk=row.pk).update(sha256="")
    box.library.folders.update(signature="")
    box.scan()
    assert box.photo("IMG_1.dng") == raw != box.photo("IMG_1.jpg")
    assert (box.keywords(raw), box.keywords(box.photo("IMG_1.jpg"))) == (["mine", "raw"], ["mine"])


def test_a_copy_of_a_heic_that_an_earlier_release_read_joins_its_photo(box):
    heic = save(scene(1), "HEIF", tile_size=64, enc_params={"preset": "ultrafast"})
    photo = box.add("a.heic", heic)
    for rows in (photo.files.all(), type(photo).objects.filter(pk=photo.pk)):
        rows.update(fingerprint="0" * 64)
    assert box.add("copy.heic", heic) == photo
    assert {file.fingerprint for file in photo.files.all()} == {"0" * 64}
