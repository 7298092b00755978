"""Folders change behind Tagkin's back; photos keep what people gave them."""

import os
import shutil
import time
import unicodedata

import pytest
from PIL import Image

from annotator.imaging.renditions import thumbnail_of
from annotator.models import Features, File, Photo, Worker
from annotator.queries.photos import details_of
from annotator.queries.search.search import search
from annotator.queries.work.backlog import problem_files
from annotator.services.ingest import reading, scanning, sources
from annotator.services.keywords import arranging, tagging
from annotator.services.photos import albums, photo_edits, trash
from annotator.tasks.steps import take_next
from tests.datasets import dataset
from tests.pictures import picture, put, xmp
from tests.working import drain, import_folder


def record(library, photo):
    library.refresh_from_db()
    return details_of(library, [Photo.objects.get(pk=photo.pk)])[0].record()


def keyword_id(library, name):
    return library.keywords.get(name=name, state=0).pk


@pytest.fixture
def photo(library, owner, tmp_path):
    """a.jpg, with a keyword of its own, one from Tagkin, and in an album."""
    put(tmp_path / "old" / "a.jpg", picture(xmp=xmp(["boat"])))
    photo = import_folder(library, tmp_path)["a.jpg"]
    tagging.tag(library, owner, [photo.pk], ["mine"])
    albums.add(albums.create(library, "Album"), owner, [photo.pk])
    return photo


def assert_kept(library, photo, path, keywords=("boat", "mine")):
    found = record(library, photo)
    assert (found["path"], found["keywords"], found["offline"]) == (
        str(path),
        list(keywords),
        False,
    )
    assert search(library, "album:album").ids() == [photo.pk]


def test_the_same_bytes_twice_are_one_photo(library, tmp_path):
    for name in ("a.jpg", "copy/b.jpg"):
        put(tmp_path / name, picture())
    put(tmp_path / "same pixels.jpg", picture(xmp=xmp(["other"])))
    photos = import_folder(library, tmp_path)
    assert {name: photo.files.count() for name, photo in photos.items()} == {
        "a.jpg": 2,
        "same pixels.jpg": 1,
    }


def test_a_rescan_reads_only_what_changed(library, photo, tmp_path, django_assert_max_num_queries):
    source = library.sources.get()
    with django_assert_max_num_queries(5):
        assert scanning.scan(source).changed == 0
    put(tmp_path / "old" / "b.jpg", picture(seed=1))
    assert scanning.scan(source).changed == 1
    assert [file.name for file in library.files.filter(state=File.State.PENDING)] == ["b.jpg"]


def test_a_moved_folder_is_relinked_without_analysing_again(library, photo, tmp_path):
    before = list(Features.objects.values_list("id", "revision"))
    (tmp_path / "old").rename(tmp_path / "new")
    assert len(import_folder(library, tmp_path)) == library.files.count() == 1
    assert_kept(library, photo, tmp_path / "new" / "a.jpg")
    assert list(Features.objects.values_list("id", "revision")) == before


def test_a_file_that_was_renamed_and_saved_anew_is_relinked(library, photo, tmp_path):
    (tmp_path / "old" / "a.jpg").unlink()
    path = put(tmp_path / "b.jpg", picture(xmp=xmp(["boat", "added"])))
    assert list(import_folder(library, tmp_path)) == ["b.jpg"]
    assert_kept(library, photo, path, ["added", "boat", "mine"])


def test_a_file_edited_in_place_is_the_same_photo_refreshed(library, photo, tmp_path):
    look = Features.objects.get(kind="look").data
    path = put(tmp_path / "old" / "a.jpg", picture(xmp=xmp(["boat"]), quality=40))
    assert import_folder(library, tmp_path)["a.jpg"].fingerprint != photo.fingerprint
    assert_kept(library, photo, path)
    assert bytes(Features.objects.get(kind="look").data) != bytes(look)


def test_renumbered_files_keep_their_own_keywords(library, owner, tmp_path):
    for number in (1, 2, 3):
        put(tmp_path / f"{number}.jpg", picture(seed=number))
    for name, photo in import_folder(library, tmp_path).items():
        tagging.tag(library, owner, [photo.pk], [f"was {name}"])
    for number in (3, 2, 1):
        (tmp_path / f"{number}.jpg").rename(tmp_path / f"{number + 1}.jpg")
    put(tmp_path / "1.jpg", picture(seed=9))
    found = {
        name: record(library, photo)["keywords"]
        for name, photo in import_folder(library, tmp_path).items()
    }
    assert found == {
        "1.jpg": [],
        "2.jpg": ["was 1.jpg"],
        "3.jpg": ["was 2.jpg"],
        "4.jpg": ["was 3.jpg"],
    }


def test_an_unmounted_disk_drops_and_recomputes_nothing(library, photo, tmp_path, tmp_path_factory):
    away = tmp_path_factory.mktemp("away") / "old"
    shutil.move(tmp_path / "old", away)
    import_folder(library, tmp_path)
    assert search(library, "is:offline boat mine").ids() == [photo.pk]
    assert not library.sources.get().online
    shutil.move(away, tmp_path / "old")
    scanning.scan(library.sources.get())
    assert not library.files.filter(state=File.State.PENDING).exists()
    assert_kept(library, photo, tmp_path / "old" / "a.jpg")


def test_a_keyword_removed_in_tagkin_stays_removed(library, owner, photo, tmp_path):
    tagging.untag(library, owner, [photo.pk], keyword_id(library, "boat"))
    put(tmp_path / "old" / "a.jpg", picture(xmp=xmp(["boat"], xmp_Rating=2)))
    import_folder(library, tmp_path)
    (tmp_path / "old").rename(tmp_path / "new")
    import_folder(library, tmp_path)
    assert_kept(library, photo, tmp_path / "new" / "a.jpg", ["mine"])


@pytest.mark.parametrize(
    ("rearrange", "expected"),
    [
        (lambda *who: arranging.rename(*who, "ship"), ["mine", "ship"]),
        (lambda *who: arranging.nest(*who, "Things"), ["Things|boat", "mine"]),
        (lambda *who: arranging.merge(*who, keyword_id(who[0], "mine")), ["mine"]),
        (arranging.delete, ["mine"]),
    ],
)
def test_a_former_name_does_not_return(library, owner, photo, tmp_path, rearrange, expected):
    rearrange(library, owner, keyword_id(library, "boat"))
    put(tmp_path / "old" / "a.jpg", picture(xmp=xmp(["boat"], xmp_Rating=2)))
    put(tmp_path / "b.jpg", picture(seed=1, xmp=xmp(["Boat", "mine"])))
    for one in import_folder(library, tmp_path).values():
        assert record(library, one)["keywords"] == expected


@pytest.mark.parametrize("also_given", [False, True])
def test_a_keyword_removed_from_the_file_is_withdrawn(library, owner, photo, tmp_path, also_given):
    if also_given:
        tagging.tag(library, owner, [photo.pk], ["boat"])
    path = put(tmp_path / "old" / "a.jpg", picture())
    import_folder(library, tmp_path)
    assert_kept(library, photo, path, ["boat", "mine"] if also_given else ["mine"])


def test_a_sidecar_is_followed_but_half_of_one_withdraws_nothing(library, photo, tmp_path):
    sidecar = xmp(["harbour"], xmp_Rating=4)
    for content in (sidecar, sidecar[:200]):
        put(tmp_path / "old" / "a.xmp", content)
        import_folder(library, tmp_path)
        assert (record(library, photo)["keywords"], record(library, photo)["rating"]) == (
            ["harbour", "mine"],
            4,
        )


def test_a_rating_set_here_stands_until_the_file_has_agreed(library, owner, photo, tmp_path):
    photo_edits.set_details(library, owner, [photo.pk], rating=5)
    for in_file, shown in [(2, 5), (5, 5), (1, 1)]:
        put(tmp_path / "old" / "a.xmp", xmp(xmp_Rating=in_file))
        import_folder(library, tmp_path)
        assert record(library, photo)["rating"] == shown


def test_the_same_leaf_under_two_parents_is_two_keywords(library, tmp_path):
    put(tmp_path / "a.jpg", picture(xmp=xmp(["Paris"], ["France|Paris", "Texas|Paris"])))
    photo = import_folder(library, tmp_path)["a.jpg"]
    assert record(library, photo)["keywords"] == ["France|Paris", "Texas|Paris"]


def test_tagging_writes_nothing_to_the_folder(library, owner, photo, tmp_path):
    def state():
        return {
            path: (path.stat().st_mtime_ns, path.stat().st_size) for path in tmp_path.rglob("*")
        }

    for path in tmp_path.rglob("*"):
        path.chmod(0o555)
    before = state()
    tagging.tag(library, owner, [photo.pk], ["read only"])
    import_folder(library, tmp_path)
    assert_kept(library, photo, tmp_path / "old" / "a.jpg", ["boat", "mine", "read only"])
    assert state() == before


def test_odd_names_and_link_loops_are_imported_once(library, tmp_path):
    names = [
        unicodedata.normalize("NFD", "café.jpg"),
        os.fsdecode(b"caf\xe9/\xff.jpg"),
        "100% 'a\n\".JPG",
        "plain",
    ]
    for seed, name in enumerate(names):
        put(tmp_path / name, picture(seed=seed))
    (tmp_path / "again").symlink_to(tmp_path / os.fsdecode(b"caf\xe9"))
    (tmp_path / "loop").symlink_to(tmp_path)
    (tmp_path / "up").symlink_to(tmp_path.parent)
    (tmp_path / "self").symlink_to("self")
    import_folder(library, tmp_path)
    assert sorted(file.path for file in library.files.exclude(photo=None)) == sorted(
        str(tmp_path / name) for name in names
    )
    assert scanning.scan(library.sources.get()).changed == 0
    assert search(library, "café").count == 1


def test_system_files_and_tagkins_own_folder_are_skipped(library, tmp_path, settings):
    settings.TAGKIN_HOME = tmp_path / "Tagkin"
    hidden = [
        "@eaDir/a.jpg",
        "._a.jpg",
        ".Trash-1000/a.jpg",
        "Thumbs.db",
        "Tagkin/a.jpg",
        "x/Private/a.jpg",
    ]
    for seed, name in enumerate(["a.jpg", *hidden]):
        put(tmp_path / name, picture(seed=seed))
    scanning.scan(sources.add(library, str(tmp_path), excludes=["private"]))
    assert [file.path for file in library.files.all()] == [str(tmp_path / "a.jpg")]


def test_bad_files_fail_alone_with_their_cause(library, tmp_path):
    video = b"\0\0\0\x18ftypmp42" + bytes(100)
    files = {"empty.jpg": b"", "text.jpg": b"hello", "clip.mp4": video, "lost.xmp": xmp()}
    for name, data in {**files, "good.jpg": picture()}.items():
        put(tmp_path / name, data)
    assert list(import_folder(library, tmp_path)) == ["good.jpg"]
    problems = {
        file.name: (file.get_state_display(), file.problem) for file in problem_files(library)
    }
    assert [problems[name][0] for name in files] == ["Failed", "Failed", "Failed", "Skipped"]
    assert "empty" in problems["empty.jpg"][1] and "video" in problems["clip.mp4"][1].lower()


def test_a_file_still_being_copied_is_imported_once_it_is_whole(library, tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "SETTLING_SECONDS", 600)
    whole = picture(size=(400, 300))
    (tmp_path / "a.jpg").write_bytes(whole[: len(whole) // 2])
    scanning.scan(sources.add(library, str(tmp_path)))
    assert take_next(Worker.objects.create(host="test", pid=0, seen="2000-01-01T00:00Z"))
    assert not library.photos.exists()
    (tmp_path / "a.jpg").write_bytes(whole)
    drain(library)
    assert not library.photos.get().damaged


def test_a_photo_without_a_date_takes_the_files_time_as_a_guess(library, tmp_path):
    moment = time.mktime((2011, 2, 3, 4, 5, 6, 0, 0, -1))
    os.utime(put(tmp_path / "a.jpg", picture()), (moment, moment))
    found = record(library, import_folder(library, tmp_path)["a.jpg"])
    assert (found["taken"], found["taken_guess"]) == (None, "2011-02-03T04:05:06")


@pytest.mark.parametrize("first", ["raw", "jpeg"])
def test_a_raw_and_its_jpeg_are_one_photo(library, tmp_path, first):
    raw = (dataset("formats") / "photoprism/examples/canon_eos_6d.dng").read_bytes()
    files = {"raw": ("IMG_1.DNG", raw), "jpeg": ("img_1.jpg", thumbnail_of(raw))}
    for name, data in (files.pop(first), *files.values()):
        put(tmp_path / name, data)
        photos = import_folder(library, tmp_path)
    (photo,) = photos.values()
    assert (photo.name, photo.height, photo.files.count()) == ("img_1.jpg", 320, 2)
    assert "6D" in photo.camera and not photo.taken_is_guess


def test_a_photo_emptied_from_the_trash_keeps_its_file_and_stays_away(
    library, owner, photo, tmp_path
):
    trash.discard(library, owner, [photo.pk])
    assert trash.empty(library) == 1
    (tmp_path / "old").rename(tmp_path / "new")
    import_folder(library, tmp_path)
    assert search(library).count == search(library, "is:trashed").count == 0
    assert Image.open(tmp_path / "new" / "a.jpg").size == (96, 64)


def test_an_outer_folder_takes_in_an_inner_one(library, photo, tmp_path):
    library.sources.all().delete()
    sources.add(library, str(tmp_path / "old"), excludes=["raw"])
    outer = sources.add(library, str(tmp_path))
    assert sources.add(library, str(tmp_path / "old")) == outer == library.sources.get()
    assert outer.excludes == ["old/**/raw"]
    assert sources.estimate(library, str(tmp_path)).pictures == 1
