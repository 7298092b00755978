import os
import shutil

import pytest

from annotator.models import Job
from annotator.services.ingest import scan_requests, scanning, walking
from tests.pictures import xmp
from tests.services.ingest.shoebox import DATE, jpeg
from tests.working import drain


@pytest.fixture
def source(box):
    box.put("a/1.jpg", jpeg(1, DATE))
    box.put("a/deep/2.jpg", jpeg(2))
    box.put("b/3.jpg", jpeg(3))
    box.scan()
    return box.library.sources.get()


def scan(box, source, *folders):
    job = scan_requests.request(source, [str(box.folder / folder) for folder in folders])
    drain(box.library)
    job.refresh_from_db()
    assert job.state == Job.State.DONE
    return job


def test_only_the_files_of_the_folder_are_looked_at(box, source, monkeypatch):
    looked_at = []

    def list_folder(*given, listed=walking.list_folder, **options):
        listing, inner = listed(*given, **options)
        looked_at.append((os.path.relpath(listing.path, box.folder), sorted(listing.files)))
        return listing, inner

    monkeypatch.setattr(walking, "list_folder", list_folder)
    box.put("a/deep/2.xmp", xmp(["sea"]))
    scan(box, source, "a/deep")
    assert looked_at == [(".", []), ("a", []), ("a/deep", ["2.jpg", "2.xmp"])]
    assert box.keywords(box.photo("a/deep/2.jpg")) == ["sea"]
    assert not box.library.photos.filter(offline=True)
    before = source.next_scan, source.last_scan
    source.refresh_from_db()
    assert (source.next_scan, source.last_scan) == before


def test_a_file_that_is_moved_and_edited_at_once_stays_its_photo(box, source):
    photo = box.curate(box.photo("a/1.jpg"))
    (box.folder / "a/1.jpg").unlink()
    box.put("0/new.jpg", jpeg(1, DATE, quality=50))
    scan(box, source, "a", "0")
    assert box.photo("0/new.jpg") == photo and box.library.photos.count() == 3


def test_a_renamed_folder_keeps_its_photos_and_a_deleted_one_goes_offline(box, source):
    photo, name = box.photo("a/deep/2.jpg"), os.fsdecode(b"caf\xe9 100%41")
    (box.folder / "a").rename(box.folder / name)
    shutil.rmtree(box.folder / "b")
    scan(box, source, "a", "a/deep", name, f"{name}/deep", "b")
    assert box.photo(f"{name}/deep/2.jpg") == photo and box.library.photos.count() == 3
    assert [one.name for one in box.library.photos.filter(offline=True)] == ["3.jpg"]


def test_what_a_whole_scan_leaves_out_is_left_out(box, source):
    source.excludes = ["a"]
    source.save()
    box.put(f"copies/{walking.EXPORT_MARKER}", b"")
    for folder in ("a/deep", "copies/inner", "../outside"):
        box.put(f"{folder}/4.jpg", jpeg(4))
    scan(box, source, "a/deep", "copies/inner", "../outside")
    assert box.library.photos.filter(offline=False).count() == box.library.files.count() == 3


def test_a_path_too_long_for_an_index_is_found_again(box, source):
    folder = "/".join(os.urandom(100).hex() for _ in range(15))
    box.put(f"{folder}/4.jpg", jpeg(4))
    assert [scan(box, source, folder).result["changed"] for _ in range(2)] == [1, 0]


def test_requests_join_the_scan_that_waits(box, source, monkeypatch):
    monkeypatch.setattr(scan_requests, "MOST_FOLDERS", 2)

    def after(*folders):
        scan_requests.request(source, folders)
        return scan_requests.folders_of(box.library.jobs.get(state=Job.State.OPEN))

    assert [after("/a"), after("/b"), after("/c"), after("/a")] == [
        {"/a"},
        {"/a", "/b"},
        None,
        None,
    ]
    drain(box.library)
    after("/a")
    assert scan_requests.folders_of(scan_requests.request(source)) is None


def test_a_file_that_goes_before_it_is_read_costs_only_its_folder(box, source):
    passing = box.put("b/4.jpg.crdownload", b"half")
    scanning.scan(source)
    passing.unlink()
    drain(box.library)
    assert scan_requests.folders_of(box.library.jobs.get()) == {str(box.folder / "b")}
    assert not box.problems()
