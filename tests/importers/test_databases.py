import pytest

from annotator.importers import lightroom
from annotator.importers.databases import opened, paths_in_tree
from annotator.importers.entries import Unreadable
from tests.catalogues import Lightroom


def contents_of(folder):
    return {path.name: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.iterdir()}


@pytest.mark.parametrize("is_open", [True, False])
def test_a_pending_log_counts_and_nothing_is_written(tmp_path, is_open):
    made = Lightroom(tmp_path / "What? 100% #1.lrcat", "D:/Photos")
    made.photo("a.jpg")
    if not is_open:
        made.database.close()
    before = contents_of(tmp_path)
    assert len(before) == (3 if is_open else 1)
    assert [entry.path for entry in lightroom.read(made.path, {}).entries] == ["a.jpg"]
    assert contents_of(tmp_path) == before
    made.database.close()


def test_a_database_that_changes_under_the_reader_is_refused(tmp_path):
    made = Lightroom(tmp_path / "a.lrcat", "D:/Photos")
    made.database.close()
    with pytest.raises(Unreadable, match="keeps changing"), opened(made.path):
        made.path.write_bytes(made.path.read_bytes() + bytes(4096))


@pytest.mark.parametrize("data", [b"", b"PK\x03\x04" * 100, b"SQLite format 3\0" + b"x" * 200])
def test_other_files_are_refused_with_a_cause(tmp_path, data):
    (tmp_path / "a.lrcat").write_bytes(data)
    with pytest.raises(Unreadable, match="not a"):
        lightroom.read(tmp_path / "a.lrcat", {})


def test_a_loop_in_a_tree_is_cut():
    assert paths_in_tree({1: (2, "a"), 2: (1, "b")}) == {1: ("b", "a"), 2: ("a", "b")}
