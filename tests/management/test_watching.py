import errno
import os
import queue
import shutil
import sys
import threading
import time
from pathlib import Path

import pytest

from annotator.management import folder_events, watching
from annotator.management.folder_events import EventsLost, Stop
from annotator.management.watched_tree import WatchedTree
from annotator.services.ingest.walking import EXPORT_MARKER

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="inotify is Linux's")


@pytest.fixture
def root(tmp_path, own_storage):
    for name in ("a/deep/deeper", "b", "b/@eaDir/x.jpg", "Rejects"):
        (tmp_path / "photos" / name).mkdir(parents=True)
    (tmp_path / "photos/a/1.jpg").touch()
    for folder, _, _ in os.walk(tmp_path / "photos"):
        os.utime(folder, (0, 0))
    return tmp_path / "photos"


@pytest.fixture
def changed(root):
    """Gives the folders that changed since it was last called, relative to the root."""
    stop = Stop()
    events = folder_events.Inotify(str(root), stop)
    tree = WatchedTree(str(root), ["Rejects"], events)
    yield lambda: {os.path.relpath(one, root) for one in tree.changed_by(events.read(0))}
    events.close()


@pytest.fixture
def started(root, monkeypatch):
    """Starts the loop that `serve` runs, and gives the queue of what it asks to have scanned."""
    stop, asked, waits = Stop(), queue.Queue(), threading.Event()
    gathered = watching._gathered
    monkeypatch.setattr(watching, "PAUSE_SECONDS", 0.02)
    monkeypatch.setattr(watching, "RETRY_SECONDS", 0.02)
    monkeypatch.setattr(watching, "_gathered", lambda *given: waits.set() or gathered(*given))
    changes = watching.changes(str(root), [], stop)
    thread = threading.Thread(target=lambda: list(map(asked.put, changes)))

    def start():
        thread.start()
        assert waits.wait(30)
        asked.thread = thread
        return asked

    yield start
    stop.set()
    thread.join(30)
    assert not thread.is_alive()


@on_linux
def test_a_file_names_only_its_folder(root, changed):
    (root / "a/1.xmp").write_text("sidecar")
    assert changed() == {"a"}
    (root / "a/1.jpg").rename(root / os.fsdecode(b"b/caf\xe9.jpg"))
    assert changed() == {"a", "b"}
    with (root / "a/deep/copied.jpg").open("wb", buffering=0) as file:
        assert changed() == {"a/deep"}
        file.write(b"more")
        assert changed() == {"a/deep"}


@on_linux
def test_reading_and_what_is_left_out_name_nothing(root, changed):
    (root / "a/1.jpg").read_bytes()
    os.utime(root / "a")
    (root / "a/Rejects").mkdir()
    for name in ("a/.DS_Store", "b/@eaDir/x.jpg/thumb.jpg", "Rejects/1.jpg", "a/Rejects/1.jpg"):
        (root / name).touch()
    assert changed() == set()


@on_linux
def test_a_moved_folder_is_named_at_both_places_and_followed(root, changed, tmp_path):
    (root / "a/deep").rename(root / "b/moved")
    assert changed() == {"a/deep", "a/deep/deeper", "b/moved", "b/moved/deeper"}
    (root / "b/moved/deeper/2.jpg").touch()
    assert changed() == {"b/moved/deeper"}
    (root / "b/moved").rename(tmp_path / "outside")
    assert changed() == {"b/moved", "b/moved/deeper"}
    (tmp_path / "outside/3.jpg").touch()
    assert changed() == set()


@on_linux
def test_a_folder_that_is_replaced_at_once_is_watched_again(root, changed):
    shutil.rmtree(root / "a/deep")
    (root / "a/deep/other").mkdir(parents=True)
    assert changed() == {"a/deep", "a/deep/deeper", "a/deep/other"}
    (root / "a/deep/2.jpg").touch()
    assert changed() == {"a/deep"}
    (root / "a/deep" / EXPORT_MARKER).touch()
    assert changed() == {"a/deep", "a/deep/other"}
    (root / "a/deep/other/3.jpg").touch()
    assert changed() == set()


@on_linux
def test_a_link_that_comes_or_goes_rescans_everything(root, started, tmp_path):
    asked = started()
    (tmp_path / "elsewhere").mkdir()
    (root / "b/link").symlink_to(tmp_path / "elsewhere")
    assert asked.get(timeout=30) is watching.EVERYTHING
    (tmp_path / "elsewhere/2.jpg").touch()
    assert asked.get(timeout=30) == {str(root / "b/link")}
    (root / "b/link").unlink()
    assert asked.get(timeout=30) is watching.EVERYTHING


@on_linux
def test_an_overflowing_queue_is_noticed(root, changed):
    for number in range(int(Path("/proc/sys/fs/inotify/max_queued_events").read_text()) + 1):
        os.utime(root / ("a/1.jpg", "b")[number % 2])
    with pytest.raises(EventsLost):
        changed()


@on_linux
def test_without_enough_watches_a_change_rescans_everything(root, started, monkeypatch, caplog):
    from inotify_simple import INotify

    def add_watch(self, path, mask, add=INotify.add_watch):
        if path.endswith("b"):
            raise OSError(errno.ENOSPC, "No space left on device")
        return add(self, path, mask)

    monkeypatch.setattr(INotify, "add_watch", add_watch)
    asked = started()
    (root / "a/2.jpg").touch()
    assert asked.get(timeout=30) is watching.EVERYTHING
    assert caplog.text.count("max_user_watches") == 1


@on_linux
def test_a_source_that_goes_and_returns_is_scanned_each_time(root, started, tmp_path):
    asked = started()
    root.rename(tmp_path / "away")
    assert asked.get(timeout=30) is watching.EVERYTHING
    (tmp_path / "away").rename(root)
    assert asked.get(timeout=30) is watching.EVERYTHING
    (root / "b/2.jpg").touch()
    assert asked.get(timeout=30) == {str(root / "b")}


def test_what_came_just_before_the_watch_is_scanned(root, started):
    (root / "b/2.jpg").touch()
    assert started().get(timeout=30) == {str(root / "b")}


@on_linux
def test_the_watcher_sleeps_even_when_told_to_poll(started, monkeypatch):
    monkeypatch.setenv("WATCHFILES_FORCE_POLLING", "1")
    asked = started()

    def wakings():
        status = Path(f"/proc/self/task/{asked.thread.native_id}/status").read_text()
        return int(status.split("\nvoluntary_ctxt_switches:")[1].split()[0])

    time.sleep(0.3)
    before = wakings()
    time.sleep(0.7)
    assert wakings() == before and asked.empty()


def test_watchfiles_reports_moves_and_does_not_poll(root, monkeypatch):
    # Polling at this pace would never see the change.
    monkeypatch.setenv("WATCHFILES_FORCE_POLLING", "1")
    monkeypatch.setenv("WATCHFILES_POLL_DELAY_MS", "3600000")
    events = folder_events.FSEvents(str(root), Stop())
    tree = WatchedTree(str(root), [], events)
    (root / "a/deep").rename(root / "b/moved")
    found = {os.path.relpath(one, root) for one in tree.changed_by(events.read(0) + events.read(0))}
    events.close()
    assert found - {"a"} == {"a/deep", "a/deep/deeper", "b/moved", "b/moved/deeper"}
