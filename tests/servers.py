"""Servers of a test's own, on loopback, which it may restart and flush."""

import json
import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
from pathlib import Path

import psycopg
import pytest

from tests.installation import eventually, free_port


def program(name):
    """Debian keeps PostgreSQL's programs off the PATH."""
    found = shutil.which(name) or max(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), default="")
    return str(found) or pytest.skip(f"{name} is not installed")


class Server:
    user = None
    stop_signal = signal.SIGKILL

    def __init__(self):
        self.port, self.process = free_port(), None
        self.folder = Path(tempfile.mkdtemp(prefix="tagkin-server-"))
        self.log = self.folder / "log"

    def start(self):
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                list(map(str, self.command())),
                cwd=self.folder,
                user=self.user,
                stdout=log,
                stderr=log,
            )
        eventually(lambda: self.process.poll() is not None or self.is_ready())
        assert self.process.poll() is None, self.log.read_text()

    def is_ready(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def stop(self):
        """Without warning, as in a crash."""
        if self.process:
            self.process.send_signal(self.stop_signal)
            self.process.wait()

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *exception):
        self.stop()
        shutil.rmtree(self.folder)


class Postgres(Server):
    # It refuses to run as root.
    user = "nobody" if os.geteuid() == 0 else None
    stop_signal = signal.SIGQUIT

    def __init__(self, password=None):
        initdb = program("initdb")
        super().__init__()
        self.password = password or secrets.token_hex()
        (self.folder / "password").write_text(self.password)
        if self.user:
            for path in (self.folder, self.folder / "password"):
                shutil.chown(path, self.user)
        options = "-D data -U tagkin -A scram-sha-256 --pwfile password -E UTF8 --no-locale -N"
        subprocess.run(
            [initdb, *options.split()],
            cwd=self.folder,
            user=self.user,
            check=True,
            capture_output=True,
        )

    def command(self):
        return [
            program("postgres"),
            "-D",
            "data",
            "-h",
            "127.0.0.1",
            "-p",
            self.port,
            "-k",
            "",
            "-F",
        ]

    def connect(self):
        address = f"postgres://tagkin@127.0.0.1:{self.port}/postgres"
        return psycopg.connect(address, password=self.password, autocommit=True)

    def is_ready(self):
        try:
            self.connect().close()
        except psycopg.OperationalError:
            return False
        return True

    def new_database(self, name):
        """Its URL."""
        with self.connect() as server:
            server.execute(f"CREATE DATABASE {name}")
        return f"postgres://tagkin:{self.password}@127.0.0.1:{self.port}/{name}"


class Redis(Server):
    def __init__(self, arguments=("--save", "")):
        self.arguments = [program("redis-server"), *arguments]
        super().__init__()
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def command(self):
        return [*self.arguments, "--bind", "127.0.0.1", "--port", self.port]


class Bucket(Server):
    """SeaweedFS as an S3 server. `variables` point Tagkin at it, and at nothing else."""

    def __init__(self):
        self.weed = program("weed")
        super().__init__()
        key, secret = secrets.token_hex(10), secrets.token_hex(20)
        credentials = [{"accessKey": key, "secretKey": secret}]
        identity = {"name": "tagkin", "credentials": credentials, "actions": ["Admin"]}
        (self.folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
        parts = ("master", "volume", "filer", "s3")
        self.ports = {f"{part}.port{end}": free_port() for part in parts for end in ("", ".grpc")}
        self.ports |= {"s3.port": self.port, "s3.port.iceberg": 0}
        self.variables = {
            "TAGKIN_STORAGE": "s3://photos/tagkin",
            "TAGKIN_S3_ENDPOINT": f"http://127.0.0.1:{self.port}",
            "AWS_ACCESS_KEY_ID": key,
            "AWS_SECRET_ACCESS_KEY": secret,
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
            "AWS_CONFIG_FILE": os.devnull,
            "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
            "no_proxy": "127.0.0.1",
        }

    def command(self):
        return [
            *(self.weed, "server", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1"),
            *("-master.telemetry=false", "-master.peers=none", "-master.volumeSizeLimitMB=64"),
            *("-volume.max=30", "-volume.minFreeSpace=0", "-s3", "-s3.config=s3.json"),
            *(f"-{part}.localSocket={self.folder}/{part}.sock" for part in ("filer", "s3")),
            *(f"-{name}={port}" for name, port in self.ports.items()),
        ]
