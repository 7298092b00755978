"""Brings a backup's tables to today's schema, by migrating them in a database of their own."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, connection, connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper as Database
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.utils import load_backend

from annotator.errors import Refused
from annotator.services.backup import tables
from annotator.services.backup.archive import NEWER, Part, Reader

APPS = ("annotator", "auth")
SQLITE = "django.db.backends.sqlite3"


def applied_migrations(database: Database) -> dict[str, list[str]]:
    applied = MigrationRecorder(database).migration_qs.values_list("app", "name")
    rows = sorted(tables.stream(database, applied))
    return {app: [name for its, name in rows if its == app] for app in APPS}


@contextmanager
def current_parts(backup: Reader, library_id: int | None) -> Iterator[Iterator[Part]]:
    """Its rows as they would be backed up now; with a library's id, only that library's."""
    manifest = backup.manifest
    state = {(app, name) for app, names in manifest.migrations.items() for name in names}
    known = {key for key in MigrationLoader(None).disk_migrations if key[0] in APPS}
    if state - known:
        raise Refused(f"This backup {NEWER}")
    if state == known and (library_id is None or not manifest.whole_server):
        yield backup.parts()
        return
    with ExitStack() as stack:
        folder = tempfile.TemporaryDirectory(dir=settings.TAGKIN_HOME, prefix=".restore-")
        scratch = stack.enter_context(closing(_sqlite(Path(stack.enter_context(folder)))))
        with _as_default(scratch):
            _migrate(sorted(state))
            with transaction.atomic():
                tables.insert(backup.parts())
            _migrate(sorted(known))
        yield (
            part
            for name in tables.ENTERED | tables.COMPUTED
            for part in tables.read(scratch, name, library_id, complete=True)
        )


def _sqlite(folder: Path) -> Database:
    own = {"ENGINE": SQLITE, "NAME": folder / "staging.sqlite3", "CONN_HEALTH_CHECKS": False}
    options = {"init_command": "PRAGMA synchronous=OFF"}
    config = {**connection.settings_dict, **own, "OPTIONS": options}
    database: Database = load_backend(SQLITE).DatabaseWrapper(config, DEFAULT_DB_ALIAS)
    return database


@contextmanager
def _as_default(database: Database) -> Iterator[None]:
    """For this thread. A data migration that names no database must not reach the real one."""
    real, connections[DEFAULT_DB_ALIAS] = connections[DEFAULT_DB_ALIAS], database
    try:
        yield
    finally:
        connections[DEFAULT_DB_ALIAS] = real


def _migrate(wanted: list[tuple[str, str]]) -> None:
    executor = MigrationExecutor(connections[DEFAULT_DB_ALIAS])
    loader = executor.loader
    parents = {
        parent.key
        for key in wanted
        for parent in loader.graph.node_map[key].parents
        if parent.key[0] == key[0]
    }
    executor.migrate([key for key in wanted if key not in parents])
