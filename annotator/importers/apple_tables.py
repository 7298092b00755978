"""The tables of Photos.sqlite, whose names differ from one macOS to the next.

Core Data numbers its entities afresh for each version, and names a table that joins two of them by
their numbers: Z_26ASSETS, with Z_26ALBUMS and Z_34ASSETS, became Z_30ASSETS. So those are found by
pattern, and a column that a version lacks reads as NULL.
"""

import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from annotator.importers.databases import columns_of

Row = sqlite3.Row
# Each name with those that it has in other versions.
RENAMED = {
    "ZASSET": ("ZASSETFORFACE",),
    "ZPERSON": ("ZPERSONFORFACE",),
    "ZHASADJUSTMENTS": ("ZADJUSTMENTSSTATE",),
}


class Tables:
    def __init__(self, database: sqlite3.Connection) -> None:
        self.database = database
        listed = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
        self.names = {name for (name,) in listed}

    @property
    def assets(self) -> str:
        return "ZASSET" if "ZASSET" in self.names else "ZGENERICASSET"

    def rows(self, table: str, columns: str) -> Iterable[Row]:
        """`columns` are separated by spaces. A table that is absent has no rows."""
        if not (present := columns_of(self.database, table)):
            return ()

        def source(name: str) -> str:
            return next((one for one in (name, *RENAMED.get(name, ())) if one in present), "NULL")

        chosen = ", ".join(f"{source(name)} AS {name}" for name in columns.split())
        return self.database.execute(f"SELECT {chosen} FROM {table}")

    def by(self, key: str, table: str, columns: str) -> dict[Any, Row]:
        return {row[key]: row for row in self.rows(table, f"{key} {columns}")}

    def joined(self, left: str, right: str) -> dict[int, dict[int, int]]:
        """For each id of the `left` entity, its ids of the `right` with their order, or 0."""
        links: dict[int, dict[int, int]] = defaultdict(dict)
        for table in sorted(self.names):
            if not re.fullmatch(rf"Z_\d+({left}|{right})", table):
                continue
            columns = " ".join(columns_of(self.database, table))
            patterns = (rf"Z_\d+{left}", rf"Z_\d+{right}", rf"Z_FOK_\d+{left}")
            one, other, order = (re.search(rf"\b{pattern}\b", columns) for pattern in patterns)
            if one and other:
                query = f"SELECT {one[0]}, {other[0]}, {order[0] if order else 0} FROM {table}"
                for left_id, right_id, place in self.database.execute(query):
                    links[left_id][right_id] = place or 0
        return links
