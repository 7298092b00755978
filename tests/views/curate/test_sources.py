import os
import shutil
import sys

import pytest

from annotator.services.ingest import scan_requests, sources
from tests.pictures import fill
from tests.working import drain


def test_a_librarys_administrator_cannot_touch_the_servers_folders(
    as_owner, library, photos, tmp_path
):
    for page in ("sources", "choose_source", "add_source"):
        assert as_owner.get(page, path=tmp_path).status_code == 403
    assert as_owner.post("add_source", path=tmp_path).status_code == 403
    assert (
        as_owner.post("change_source", library.sources.get().pk, action="remove").status_code == 403
    )


def test_choose_estimate_and_add(as_root, library, tmp_path):
    fill(tmp_path / "photos", each=2)
    assert "Import the catalogue" in as_root.text("sources")
    [folder] = as_root.get("choose_source", path=tmp_path).context["folders"]
    chosen = {"at": folder["at"], "excludes": "set0\r\n\r\nset1"}
    assert as_root.get("add_source", at=folder["at"]).context["estimate"].pictures == 6
    assert as_root.get("add_source", **chosen).context["estimate"].pictures == 2
    assert not library.sources.exists()
    as_root.post("add_source", **chosen)
    drain(library)
    assert {photo.name for photo in library.photos.all()} == {"se0.jpg", "se1.jpg"}

    source = library.sources.get()
    as_root.post("change_source", source.pk, action="exclude", excludes="set0")
    drain(library)
    assert library.photos.count() == 4
    as_root.post("change_source", source.pk, action="remove")
    assert (library.sources.count(), library.photos.count()) == (0, 4)


def test_a_folder_with_an_odd_name_can_be_chosen(as_root, library, tmp_path):
    # macOS allows only UTF-8.
    name = "100%25 #1 " + (os.fsdecode(b"caf\xe9") if sys.platform == "linux" else "é")
    fill(tmp_path / name, each=1)
    [folder] = as_root.get("choose_source", path=tmp_path).context["folders"]
    assert "3 subfolders" in as_root.text("choose_source", at=folder["at"])
    as_root.post("add_source", at=folder["at"])
    drain(library)
    assert library.photos.count() == 3
    assert "100%25 #1" in as_root.text("sources")


@pytest.mark.parametrize(
    ("name", "cause"), [("absent", "no such folder"), ("a\0b", "Give the path")]
)
def test_a_bad_path_gets_its_cause(as_root, tmp_path, name, cause):
    assert cause in as_root.text("choose_source", path=f"{tmp_path}/{name}")
    assert cause in str(as_root.told("add_source", path=f"{tmp_path}/{name}"))


def test_a_folder_that_went_away_shows_as_offline(as_root, library, photos, tmp_path):
    shutil.rmtree(tmp_path / "photos")
    as_root.post("change_source", library.sources.get().pk, action="rescan")
    assert "Waiting to scan" in as_root.text("sources", live=1)
    drain(library)
    assert "Offline" in as_root.text("sources")


def test_the_queries_do_not_grow_with_the_folders(as_root, library, tmp_path):
    def add(name):
        (tmp_path / name).mkdir()
        scan_requests.request(sources.add(library, str(tmp_path / name)))

    add("first")
    few = as_root.queries("sources")
    for name in "abcde":
        add(name)
    assert as_root.queries("sources") == few


def test_excluding_a_folder_offers_to_remove_its_photos(as_root, library, photos, tmp_path):
    source = library.sources.get()
    told = as_root.told("change_source", source.pk, action="exclude", excludes="./set0\nsett1")
    assert 'matches "sett1"' in str(told)
    assert "4 photos from subfolders" in as_root.text("sources")
    assert "Moved 4 photos" in str(as_root.told("change_source", source.pk, action="trash"))
    assert "from subfolders" not in as_root.text("sources")
    assert "cannot be added" in as_root.text("add_source", path=tmp_path / "photos" / "set0")
    assert "cannot be added" in str(as_root.told("add_source", path=tmp_path / "photos" / "set0"))
    assert "in sync already" in str(as_root.told("add_source", path=tmp_path / "photos" / "set1"))
