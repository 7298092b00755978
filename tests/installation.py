"""A Tagkin of its own, run as a user runs it: real commands, web server, broker and workers.

It is on PostgreSQL and Redis when DATABASE_URL and REDIS_URL are set, in a database made for it.
"""

import json
import os
import re
import signal
import socket
import subprocess
import sys
import time
import uuid
from pathlib import Path
from urllib.parse import urlsplit

import psycopg

MANAGE = Path(__file__).parents[1] / "manage.py"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def eventually(check, seconds=90):
    """The first true value that `check` gives."""
    deadline = time.monotonic() + seconds
    while not (value := check()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.1)
    return value


class Installation:
    def __init__(self, folder, **variables):
        """A variable that is given, even as "", replaces the default."""
        self.folder = Path(folder)
        self.home = self.folder / "home"
        self.folder.mkdir(parents=True, exist_ok=True)
        self.env = {**os.environ, "TAGKIN_HOME": str(self.home), "TAGKIN_WORKERS": "1"}
        self.command = [sys.executable, MANAGE]
        self.processes = []
        self._database = None
        if os.environ.get("DATABASE_URL") and "DATABASE_URL" not in variables:
            self._database = f"test_tagkin_{uuid.uuid4().hex}"
            self._administer(f"CREATE DATABASE {self._database}")
            self.env["DATABASE_URL"] = _with_path(os.environ["DATABASE_URL"], self._database)
        if os.environ.get("REDIS_URL"):
            # Parallel test processes must not take each other's messages.
            number = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0")[2:]) % 15 + 1
            self.env["REDIS_URL"] = _with_path(os.environ["REDIS_URL"], number)
        self.env.update(variables)

    def _administer(self, statement):
        with psycopg.connect(os.environ["DATABASE_URL"], autocommit=True) as server:
            server.execute(statement)

    def run(self, *arguments, check=True, timeout=300):
        command = [*self.command, *map(str, arguments)]
        done = subprocess.run(
            command, env=self.env, capture_output=True, text=True, timeout=timeout
        )
        assert not check or done.returncode == 0, done.stderr
        assert "Traceback" not in done.stderr, done.stderr
        return done

    def json(self, *arguments):
        return [json.loads(line) for line in self.run(*arguments, "--json").stdout.splitlines()]

    def python(self, code):
        """Run code against its database, and return what that prints."""
        return self.run("shell", "--no-imports", "-c", code).stdout.strip()

    def start(self, *arguments):
        """A command in the background; `.log` is the path of all it prints."""
        log = self.folder / f"process-{len(self.processes)}.log"
        with log.open("wb") as output:
            process = subprocess.Popen(
                [*self.command, *map(str, arguments)],
                env=self.env,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        process.log = log
        self.processes.append(process)
        return process

    def serve(self, *arguments, port=None):
        """Sets `url`, and `setup_url` (None once there is an administrator)."""
        port = port or free_port()
        process = self.start("serve", *arguments, "--port", port)
        eventually(lambda: "Tagkin is at" in process.log.read_text() or process.poll() is not None)
        assert process.poll() is None, process.log.read_text()
        link = re.search(r"one-time link: (\S+)", process.log.read_text())
        self.url, self.setup_url = f"http://127.0.0.1:{port}", link and link[1]
        return process

    def stop(self):
        for process in self.processes:
            process.send_signal(signal.SIGINT)
        for process in self.processes:
            try:
                process.wait(20)
            except subprocess.TimeoutExpired:
                process.kill()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.stop()
        if self._database:
            self._administer(f"DROP DATABASE {self._database} WITH (FORCE)")


def _with_path(url, path):
    return urlsplit(url)._replace(path=f"/{path}").geturl()
