import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing

import psutil
import pytest

from annotator.imaging import sandbox
from annotator.imaging.errors import Unreadable, Unsupported
from annotator.imaging.large_turn import LargeTurn
from annotator.imaging.renditions import thumbnail_of
from annotator.imaging.sandbox import isolated
from annotator.metadata.inspection import inspect
from tests.imaging import faults


def wait_until(condition):
    deadline = time.monotonic() + 20
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_child_is_reused():
    assert isolated(os.getpid) == isolated(os.getpid) != os.getpid()


def test_errors_keep_their_kind_and_the_child(tmp_path):
    child = isolated(os.getpid)
    with pytest.raises(Unsupported, match="not a picture"):
        isolated(thumbnail_of, b"text")
    with pytest.raises(FileNotFoundError):
        isolated(inspect, tmp_path / "gone.jpg", [])
    with pytest.raises(Unreadable, match=r"(?s)cannot read\..*ValueError"):
        isolated(int, "x")
    assert isolated(os.getpid) == child


def test_a_crash_fails_alone():
    with pytest.raises(Unreadable, match=r"(?s)cannot read\..*crashed: Segmentation"):
        isolated(faults.crash)
    assert isolated(abs, -1) == 1


def test_a_hang_fails_alone(monkeypatch):
    child = isolated(os.getpid)
    with monkeypatch.context() as patch:
        patch.setattr(sandbox, "TIME_LIMIT", 0.2)
        with pytest.raises(Unreadable, match=r"more than 0\.2 seconds"):
            isolated(faults.hang_holding_the_interpreter)
    assert is_gone(child)
    assert isolated(abs, -1) == 1


@pytest.mark.parametrize("fault", [faults.allocate, faults.allocate_past_the_system_limit])
def test_memory_is_capped(fault, monkeypatch):
    monkeypatch.setattr(sandbox, "MEMORY_LIMIT", 150 * 10**6)
    with pytest.raises(Unreadable, match=r"more than 0\.15 GB"):
        isolated(fault, 160 * 10**6)
    assert isolated(faults.allocate, 10**6) == 10**6


def test_a_child_killed_by_someone_else_fails_no_file():
    os.kill(isolated(os.getpid), signal.SIGKILL)
    assert isolated(abs, -1) == 1


def test_threads_get_their_own_answers_from_few_children():
    with ThreadPoolExecutor(8) as threads:
        answers = list(threads.map(lambda n: isolated(faults.chatter, n), range(24)))
    assert [value for value, _ in answers] == list(range(24))
    assert len({pid for _, pid in answers}) <= sandbox.MOST_CHILDREN


def test_a_forked_worker_has_its_own_children():
    script = (
        "import os; from annotator.imaging.sandbox import isolated; isolated(os.getpid)\n"
        "forked = os.fork()\n"
        "assert isolated(os.getppid) == os.getpid()\n"
        "assert not forked or os.waitpid(forked, 0)[1] == 0"
    )
    assert subprocess.run([sys.executable, "-c", script], timeout=60).returncode == 0


def test_a_busy_child_dies_with_its_parent(tmp_path):
    note = tmp_path / "pid"
    script = (
        "import sys; from annotator.imaging.sandbox import isolated; "
        "from tests.imaging.faults import hang; isolated(hang, sys.argv[1])"
    )
    with subprocess.Popen([sys.executable, "-c", script, note]) as parent:
        started = wait_until(lambda: note.exists() and note.read_text())
        parent.kill()
    assert wait_until(lambda: is_gone(int(started)))


def test_large_decoders_take_turns_and_let_small_ones_pass(monkeypatch):
    monkeypatch.setattr(sandbox, "LARGE_BYTES", 220 * 10**6)
    with ThreadPoolExecutor(3) as pool:
        with closing(LargeTurn()) as of_another_process:
            of_another_process.take(wait=True)
            large = [pool.submit(isolated, faults.hold_memory, 230 * 10**6, 0.7) for _ in range(2)]
            assert not wait(large, timeout=1.5).done
            assert isolated(abs, -1) == 1
        first, second = sorted(one.result() for one in large)
    assert first[1] <= second[0]
