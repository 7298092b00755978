"""Reading more rows than one query or one list should hold."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any, TypeVar

import numpy as np
from django.core.exceptions import EmptyResultSet
from django.db import connection
from django.db.models import QuerySet
from numpy.typing import NDArray

T = TypeVar("T")


def chunks(items: Iterable[T], size: int = 2000) -> Iterator[list[T]]:
    """Few enough for one IN clause or one short transaction."""
    rest = iter(items)
    while chunk := list(islice(rest, size)):
        yield chunk


def batches(rows: QuerySet[Any, Any], size: int = 20_000) -> Iterator[list[tuple[Any, ...]]]:
    """The query's raw rows. The ORM's conversion of each would take most of the time."""
    try:
        statement = rows.query.sql_with_params()
    except EmptyResultSet:
        return
    with connection.cursor() as wrapped, connection.wrap_database_errors:
        cursor: Any = wrapped
        if connection.vendor == "postgresql":
            from psycopg import Cursor
            from psycopg.pq import Format

            # As text, arrays of bytes would travel in hexadecimal.
            cursor = Cursor(connection.connection)
            cursor.format = Format.BINARY
        cursor.execute(*statement)
        while batch := cursor.fetchmany(size):
            yield batch


def integers(rows: QuerySet[Any, Any], width: int) -> NDArray[np.int64]:
    """A `values_list` of whole numbers, as an (n, width) array."""
    arrays = [np.fromiter(chain.from_iterable(batch), np.int64) for batch in batches(rows)]
    return np.concatenate([np.empty(0, np.int64), *arrays]).reshape(-1, width)
