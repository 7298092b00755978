"""The nearest-neighbour baseline: pgvector's HNSW index, in a PostgreSQL server of its own."""

import hashlib
import os
import secrets
import shutil
import socket
import struct
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import psycopg

from benchmarks.figures import CannotRun, cache_folder
from benchmarks.vectors import Floats

# Everything fits in memory, and nothing runs behind the queries' backs.
SERVER_SETTINGS = {
    "listen_addresses": "127.0.0.1",
    "unix_socket_directories": "",
    "shared_buffers": "1500MB",
    "maintenance_work_mem": "1GB",
    "max_parallel_maintenance_workers": "0",
    "autovacuum": "off",
    "enable_seqscan": "off",
    "jit": "off",
}
BUILD = "CREATE INDEX nearest ON photos USING hnsw (embedding vector_ip_ops)"
BUILD_SETTINGS = "WITH (m = 16, ef_construction = 300)"


class Hnsw:
    """Queries pgvector at its quickest: prepared, in binary, and on one open connection."""

    MOST_EFFORT = 1_000

    def __init__(self, connection: psycopg.Connection[Any]) -> None:
        self._connection = connection

    def set_effort(self, ef_search: int) -> None:
        self._connection.execute("SELECT set_config('hnsw.ef_search', %s, false)", [str(ef_search)])

    def search(self, query: Floats, k: int) -> list[int]:
        # libpq is called directly, so that the driver adds as little as it can.
        result = self._connection.pgconn.exec_prepared(
            b"nearest", [_binary(query), b"%d" % k], param_formats=[1, 0]
        )
        if result.error_message:
            raise RuntimeError(result.error_message.decode())
        return [int(result.get_value(row, 0) or b"") for row in range(result.ntuples)]


@contextmanager
def hnsw(vectors: Floats) -> Iterator[Hnsw]:
    """An index of these vectors by row. It is built once, and then found in the cache folder."""
    key = hashlib.sha256(vectors.data)
    key.update(f"{BUILD} {BUILD_SETTINGS} {_run('postgres', '--version')}".encode())
    with _server(cache_folder() / f"hnsw-{key.hexdigest()[:16]}") as connection:
        if connection.execute("SELECT to_regclass('nearest')").fetchone() == (None,):
            _build(connection, vectors)
        connection.execute(
            "PREPARE nearest (vector, int) AS "
            "SELECT id FROM photos ORDER BY embedding <#> $1 LIMIT $2"
        )
        yield Hnsw(connection)


def _binary(vector: Floats) -> bytes:
    return struct.pack(">HH", len(vector), 0) + vector.astype(">f4").tobytes()


def _build(connection: psycopg.Connection[Any], vectors: Floats) -> None:
    if not connection.execute(
        "SELECT 1 FROM pg_available_extensions WHERE name = 'vector'"
    ).rowcount:
        raise CannotRun("this PostgreSQL has no pgvector; set TAGKIN_PGVECTOR_BIN to one that has")
    with connection.transaction():
        connection.execute("CREATE EXTENSION vector")
        connection.execute(f"CREATE TABLE photos (id int, embedding vector({vectors.shape[1]}))")
        connection.execute("ALTER TABLE photos ALTER embedding SET STORAGE PLAIN")
        with connection.cursor().copy("COPY photos FROM STDIN (FORMAT BINARY)") as copy:
            copy.set_types(["int4", "bytea"])
            for row, vector in enumerate(vectors):
                copy.write_row((row, _binary(vector)))
        connection.execute(f"{BUILD} {BUILD_SETTINGS}")
    connection.execute("VACUUM ANALYZE photos")


@contextmanager
def _server(folder: Path) -> Iterator[psycopg.Connection[Any]]:
    data, password = folder / "data", folder / "password"
    if not (data / "PG_VERSION").exists():
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        password.write_text(secrets.token_hex())
        if user := _server_user():
            shutil.chown(folder, user)
        _run("initdb", "-D", data, "-U", "tagkin", "-A", "scram-sha-256", "--pwfile", password)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = " ".join(f"-c {name}={value}" for name, value in SERVER_SETTINGS.items())
    _run("pg_ctl", "start", "-D", data, "-l", folder / "log", "-o", f"{options} -p {port}")
    try:
        with psycopg.connect(
            f"host=127.0.0.1 port={port} user=tagkin dbname=postgres",
            password=password.read_text(),
            autocommit=True,
            prepare_threshold=None,
        ) as connection:
            yield connection
    finally:
        _run("pg_ctl", "stop", "-D", data, "-m", "fast")


def _server_user() -> str | None:
    """PostgreSQL does not run as root."""
    return "nobody" if os.geteuid() == 0 else None


def _run(name: str, *arguments: str | Path) -> str:
    program = shutil.which(name, path=os.environ.get("TAGKIN_PGVECTOR_BIN"))
    if program is None:
        raise CannotRun(f"{name} is not in the folder TAGKIN_PGVECTOR_BIN names, or else on PATH")
    done = subprocess.run(
        [Path(program).absolute(), *arguments],
        capture_output=True,
        text=True,
        cwd="/",
        user=_server_user(),
    )
    if done.returncode:
        raise CannotRun(f"{name} failed: {done.stderr.strip()}")
    return done.stdout
