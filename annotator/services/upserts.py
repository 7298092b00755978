"""Writes many rows without making a model instance of each, which takes ten times as long."""

from collections.abc import Sequence
from itertools import chain
from operator import itemgetter
from typing import Any

from django.db import connection
from django.db.models import Model

from annotator.queries.bulk import chunks

# PostgreSQL plans each statement anew, which for a single row takes longer than writing it.
ROWS_AT_ONCE = 200


def upsert(
    model: type[Model],
    fields: Sequence[str],
    rows: Sequence[Sequence[Any]],
    unique: Sequence[str],
    **constants: Any,
) -> None:
    """Insert or replace rows of plain numbers, text and bytes; all get the `constants` too."""
    if not rows:
        return
    quote = connection.ops.quote_name
    column = {field.name: quote(str(field.column)) for field in model._meta.fields}
    names = [column[name] for name in (*fields, *constants)]
    row_marks = f"({', '.join(['%s'] * len(names))})"
    ending = (
        f"ON CONFLICT ({', '.join(column[name] for name in unique)}) "
        f"DO UPDATE SET {', '.join(f'{name} = excluded.{name}' for name in names)}"
    )
    start = f"INSERT INTO {quote(model._meta.db_table)} ({', '.join(names)}) VALUES"
    # One statement must not write a row twice.
    key_of = itemgetter(*map([*fields, *constants].index, unique))
    whole = ((*row, *constants.values()) for row in rows)
    latest = {key_of(row): row for row in whole}
    with connection.cursor() as cursor:
        for chunk in chunks(latest.values(), ROWS_AT_ONCE):
            marks = ", ".join([row_marks] * len(chunk))
            cursor.execute(f"{start} {marks} {ending}", [*chain.from_iterable(chunk)])


def update_rows(
    model: type[Model], fields: Sequence[str], rows: Sequence[Sequence[Any]], **constants: Any
) -> None:
    """Each row is an id and then a value for each field. Rows that are gone are passed over."""
    quote = connection.ops.quote_name
    column = {field.name: quote(str(field.column)) for field in model._meta.fields}
    settings = ", ".join(f"{column[name]} = %s" for name in (*fields, *constants))
    with connection.cursor() as cursor:
        cursor.executemany(
            f"UPDATE {quote(model._meta.db_table)} SET {settings} WHERE id = %s",
            [(*values, *constants.values(), pk) for pk, *values in rows],
        )
