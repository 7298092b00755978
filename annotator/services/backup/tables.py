"""Which tables a backup holds, and how their rows leave and enter either database."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from typing import Any
from uuid import UUID

from django.apps import apps
from django.contrib.auth.models import User
from django.db import DEFAULT_DB_ALIAS, connection, connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper as Database
from django.db.models import Model, QuerySet

from annotator.models import Worker
from annotator.progress import Progress
from annotator.services.backup.archive import Part

# Each model with the way from its rows to their library, parents before children.
ENTERED = {
    "auth.User": "memberships__library",
    "Library": "id",
    "Membership": "library",
    "Invitation": "library",
    "ApiToken": "user__memberships__library",
    "Source": "library",
    "Folder": "library",
    "Photo": "library",
    "File": "library",
    "UploadName": "library",
    "Sidecar": "library",
    "SentFile": "library",
    "EmptiedPicture": "library",
    "Keyword": "library",
    "Statement": "keyword__library",
    "Album": "library",
    "AlbumEntry": "album__library",
    "TakeoutAlbum": "library",
    "TakeoutMark": "photo__library",
    "ImportedCatalogue": "library",
    "ImportedPhoto": "catalogue__library",
    "ImportedAlbum": "catalogue__library",
    "HiddenFile": "catalogue__library",
    "SavedSearch": "library",
    "ShareLink": "album__library",
    "Face": "library",
    "PhotoText": "library",
    "Recognition": "library",
    "PendingWork": "library",
}
# Slow to make again or, for the history of changes, large.
COMPUTED = {
    "Change": "library",
    "Features": "library",
    "Scene": "photo__library",
    "ModelVersion": "library",
    "Cluster": "version__library",
    "ClusterCodes": "version__library",
    "Prediction": "library",
    "Lesson": "keyword__library",
    "KeywordContext": "library",
    "StaleBlock": "library",
    "Person": "library",
}
# Workers ask for these again by themselves, and an import can be started again.
LEFT_OUT = {
    "IndexSnapshot": "library",
    "Job": "library",
    "ContextCheck": "library",
    "Import": "library",
}
PART_ROWS, PART_BYTES = 5000, 8 << 20


def model_named(name: str) -> type[Model]:
    return apps.get_model(name if "." in name else f"annotator.{name}")


def rows_of(name: str, library_id: int | None) -> QuerySet[Any]:
    rows = model_named(name)._base_manager.order_by()
    way = (ENTERED | COMPUTED | LEFT_OUT)[name]
    return rows if library_id is None else rows.filter(**{way: library_id})


@contextmanager
def snapshot() -> Iterator[Database]:
    """A connection of its own that sees one moment of the database, and holds up no writer."""
    with closing(connections.create_connection(DEFAULT_DB_ALIAS)) as database:
        if database.vendor == "postgresql":
            database.set_autocommit(False)
            database.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        else:
            database.cursor().execute("BEGIN DEFERRED")
        yield database


def stream(database: Database, rows: QuerySet[Any, Any]) -> Iterator[tuple[Any, ...]]:
    """A `values_list` as the driver gives it, a few rows at a time."""
    with database.chunked_cursor() as cursor:
        cursor.execute(*rows.query.get_compiler(connection=database).as_sql())
        while batch := cursor.fetchmany(200):
            yield from batch


def read(database: Database, name: str, library_id: int | None, complete: bool) -> Iterator[Part]:
    model = model_named(name)
    absent = {Worker, *(() if complete else map(model_named, COMPUTED))}
    if library_id is not None:
        # Who said a thing may no longer be a member.
        members = {
            pk for (pk,) in stream(database, rows_of("auth.User", library_id).values_list("id"))
        }
    fields = list(model._meta.concrete_fields)
    kinds = [field.get_internal_type() for field in fields]
    changes: list[tuple[int, Callable[[Any], Any]]] = []
    for place, (field, kind) in enumerate(zip(fields, kinds, strict=True)):
        if field.related_model in absent:
            changes.append((place, lambda _: None))
        elif field.related_model is User and library_id is not None:
            changes.append((place, lambda pk: pk if pk in members else None))
        elif kind in ("DateTimeField", "UUIDField"):
            changes.append((place, _as_text))
    columns = [str(field.column) for field in fields]
    binary = [place for place, kind in enumerate(kinds) if kind == "BinaryField"]
    long = [place for place, kind in enumerate(kinds) if kind in ("BinaryField", "JSONField")]

    rows, size = [], 0
    values = rows_of(name, library_id).values_list(*(field.attname for field in fields))
    for row in map(list, stream(database, values)):
        for place, change in changes:
            row[place] = change(row[place])
        for place in long:
            size += len(row[place] or "")
        rows.append(row)
        if len(rows) == PART_ROWS or size > PART_BYTES:
            yield Part(model._meta.db_table, columns, binary, rows)
            rows, size = [], 0
    if rows:
        yield Part(model._meta.db_table, columns, binary, rows)


def _as_text(value: datetime | UUID | str | None) -> str | None:
    """As Django keeps them in SQLite. Its PostgreSQL sessions are in UTC, so those agree."""
    if isinstance(value, datetime):
        return str(value.replace(tzinfo=None))
    return value.hex if isinstance(value, UUID) else value


def insert(parts: Iterable[Part]) -> None:
    def quote(name: str) -> str:
        return '"' + name.replace('"', '""') + '"'

    with connection.cursor() as cursor:
        for part in parts:
            table = f"{quote(part.table)} ({', '.join(map(quote, part.columns))})"
            if connection.vendor == "postgresql":
                with (
                    connection.wrap_database_errors,
                    cursor.copy(f"COPY {table} FROM STDIN") as copy,
                ):
                    for row in part.rows:
                        copy.write_row(row)
            else:
                marks = ", ".join(["%s"] * len(part.columns))
                cursor.executemany(f"INSERT INTO {table} VALUES ({marks})", part.rows)


def _delete(rows: QuerySet[Any]) -> int:
    """The ORM would load each row to delete it."""
    table = connection.ops.quote_name(rows.model._meta.db_table)
    ids, arguments = rows.values("id").query.sql_with_params()
    with connection.cursor() as cursor:
        cursor.execute(f"DELETE FROM {table} WHERE id IN ({ids})", arguments)
        return int(cursor.rowcount)


def _children_first() -> list[str]:
    """The tables that belong to libraries, and not to accounts."""
    names = reversed(ENTERED | COMPUTED | LEFT_OUT)
    return [name for name in names if name not in ("auth.User", "ApiToken")]


@transaction.atomic
def erase(library_id: int | None) -> None:
    """One library, or every library and account."""
    for name in _children_first():
        _delete(rows_of(name, library_id))
    if library_id is None:
        User.objects.all().delete()


def erase_contents(library_id: int, progress: Progress) -> None:
    """All of a library but its own row, in statements too short to hold up other writers."""
    rows_of("Library", library_id).update(active_version=None)
    names = [name for name in _children_first() if name != "Library"]
    for done, name in enumerate(names):
        rows = rows_of(name, library_id)
        # Rows that point at each other have to go together.
        is_tree = any(field.related_model is rows.model for field in rows.model._meta.fields)
        while _delete(rows if is_tree else rows[:PART_ROWS]):
            progress(done / len(names), "Erasing a deleted library")


def advance_sequences() -> None:
    """Never backwards: PostgreSQL would not undo that with the transaction. SQLite needs none."""
    if connection.vendor != "postgresql":
        return
    with connection.cursor() as cursor:
        for name in ENTERED | COMPUTED:
            table = connection.ops.quote_name(model_named(name)._meta.db_table)
            cursor.execute(
                f"SELECT setval(s, GREATEST(nextval(s), (SELECT max(id) FROM {table}))) "
                "FROM pg_get_serial_sequence(%s, 'id') s",
                [table],
            )
            cursor.execute(f"ANALYZE {table}")
