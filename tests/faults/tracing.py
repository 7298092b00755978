"""Counts what a running `serve` writes to files, with strace."""

import re
import signal
import time
from contextlib import contextmanager

import psutil

from tests.servers import program

SYNCS = "fsync|fdatasync|sync_file_range|msync|syncfs|sync"
# By descriptor, which strace follows with its path. Sockets and pipes have none.
WRITES = r"(write|writev|pwrite64|pwritev2?|ftruncate|fallocate)\(\d+</(?!dev/)"
CHANGES = r"(unlink|rename|mkdir|utimens)\w*\("
TRACED = f"/^({SYNCS}|p?write.*|ftruncate|fallocate|(unlink|rename|mkdir|utimens).*)$"


class Trace:
    def __init__(self, path):
        self._path, self._read = path, 0

    def since_last(self):
        """The calls that changed or synced a file since this was last called."""
        with self._path.open(errors="replace") as file:
            file.seek(self._read)
            lines, self._read = file.readlines(), file.tell()
        return [
            line for line in lines if re.search(rf" ({WRITES}|{CHANGES})", line) or syncs([line])
        ]

    def wait_for_silence(self, seconds=4, patience=120):
        """Returns the calls that were made until then."""
        calls, deadline = self.since_last(), time.monotonic() + patience
        while True:
            time.sleep(seconds)
            if not (more := self.since_last()):
                return calls
            calls += more
            assert time.monotonic() < deadline, f"it never fell silent: {more[:5]}"


def syncs(calls):
    return [call for call in calls if re.search(rf" ({SYNCS})\(", call)]


@contextmanager
def traced_serve(site, *arguments):
    path, plain = site.folder / "trace", site.command
    # -z leaves out attempts that failed, which changed nothing.
    options = ["-f", "--seccomp-bpf", "-yz", "-s0", f"--trace={TRACED}", "-o", path]
    site.command = [program("strace"), *options, *plain]
    tracer = site.serve(*arguments)
    site.command = plain
    (server,) = psutil.Process(tracer.pid).children()
    try:
        yield Trace(path)
    finally:
        server.send_signal(signal.SIGINT)
        tracer.wait(30)
