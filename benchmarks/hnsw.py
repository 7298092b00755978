"""The nearest-neighbour baselines: pgvector's HNSW index in a server of its own, and FAISS's.

Both hold float16 vectors, as Tagkin does. Each is built once, and then found in the cache folder.
"""

import hashlib
import os
import secrets
import shutil
import socket
import struct
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Protocol

import faiss
import psycopg

from benchmarks.figures import CORES, CannotRun, cache_folder, latencies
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
    "plan_cache_mode": "force_generic_plan",
}
LINKS, BUILD_EFFORT = 16, 300
BUILD = (
    "CREATE INDEX nearest ON photos USING hnsw (embedding halfvec_ip_ops) "
    f"WITH (m = {LINKS}, ef_construction = {BUILD_EFFORT})"
)
SEARCH = "id FROM photos ORDER BY embedding <#> query LIMIT k"
FUNCTIONS = f"""
CREATE FUNCTION pg_temp.found(query halfvec, k int) RETURNS SETOF int LANGUAGE plpgsql AS $$
BEGIN RETURN QUERY SELECT {SEARCH}; END $$;
CREATE FUNCTION pg_temp.timed(query halfvec, k int) RETURNS float LANGUAGE plpgsql AS $$
DECLARE start timestamptz := clock_timestamp();
BEGIN PERFORM {SEARCH}; RETURN 1000 * extract(epoch FROM clock_timestamp() - start); END $$
"""


class Peer(Protocol):
    name: str

    def set_effort(self, ef_search: int) -> None: ...

    def search(self, query: Floats, k: int) -> Sequence[int]: ...

    def milliseconds(self, queries: Floats, k: int) -> list[float]: ...


class Pgvector:
    name = "pgvector"

    def __init__(self, connection: psycopg.Connection[Any]) -> None:
        self._connection = connection

    def set_effort(self, ef_search: int) -> None:
        self._connection.execute("SELECT set_config('hnsw.ef_search', %s, false)", [str(ef_search)])

    def search(self, query: Floats, k: int) -> list[int]:
        return self._call("found", query, k)

    def milliseconds(self, queries: Floats, k: int) -> list[float]:
        """By the server's clock, since Tagkin's search has no connection to cross either."""
        return [self._call("timed", query, k)[0] for query in queries]

    def _call(self, function: str, query: Floats, k: int) -> list[Any]:
        statement = f"SELECT pg_temp.{function}(%s::halfvec, %s::int)"
        return [row[0] for row in self._connection.execute(statement, [str(query.tolist()), k])]


class Faiss:
    """The same graph without a database around it. It has no transactions, filter or deleting."""

    name = "FAISS"

    def __init__(self, vectors: Floats) -> None:
        path = cache_folder() / f"hnsw-{_key(vectors, faiss.__version__)}.faiss"
        if not path.exists():
            halves, measure = faiss.ScalarQuantizer.QT_fp16, faiss.METRIC_INNER_PRODUCT
            index = faiss.IndexHNSWSQ(vectors.shape[1], halves, LINKS, measure)
            index.hnsw.efConstruction = BUILD_EFFORT
            faiss.omp_set_num_threads(CORES)
            index.add(vectors)
            faiss.write_index(index, str(path.with_suffix(".partial")))
            path.with_suffix(".partial").replace(path)
        faiss.omp_set_num_threads(1)
        self._index = faiss.read_index(str(path))

    def set_effort(self, ef_search: int) -> None:
        self._index.hnsw.efSearch = ef_search

    def search(self, query: Floats, k: int) -> Sequence[int]:
        return self._index.search(query[None], k)[1][0]

    def milliseconds(self, queries: Floats, k: int) -> list[float]:
        return latencies(lambda query: self.search(query, k), queries)


@contextmanager
def pgvector(vectors: Floats) -> Iterator[Pgvector]:
    key = _key(vectors, _run("postgres", "--version"))
    with _server(cache_folder() / f"hnsw-{key}") as connection:
        if connection.execute("SELECT to_regclass('nearest')").fetchone() == (None,):
            _build(connection, vectors)
        connection.execute(FUNCTIONS)
        yield Pgvector(connection)


def _key(vectors: Floats, version: str) -> str:
    key = hashlib.sha256(vectors.data)
    key.update(f"{BUILD} {version}".encode())
    return key.hexdigest()[:16]


def _binary(vector: Floats) -> bytes:
    return struct.pack(">HH", len(vector), 0) + vector.astype(">f2").tobytes()


def _build(connection: psycopg.Connection[Any], vectors: Floats) -> None:
    if not connection.execute(
        "SELECT 1 FROM pg_available_extensions WHERE name = 'vector'"
    ).rowcount:
        raise CannotRun("this PostgreSQL has no pgvector; set TAGKIN_PGVECTOR_BIN to one that has")
    with connection.transaction():
        connection.execute("CREATE EXTENSION vector")
        connection.execute(f"CREATE TABLE photos (id int, embedding halfvec({vectors.shape[1]}))")
        connection.execute("ALTER TABLE photos ALTER embedding SET STORAGE PLAIN")
        with connection.cursor().copy("COPY photos FROM STDIN (FORMAT BINARY)") as copy:
            copy.set_types(["int4", "bytea"])
            for row, vector in enumerate(vectors):
                copy.write_row((row, _binary(vector)))
        connection.execute(BUILD)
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
