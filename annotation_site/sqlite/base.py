"""Django's SQLite backend, with writers that take turns.

SQLite keeps no queue: a writer that finds the database locked sleeps and tries again, so a job that
writes one transaction after another could keep an upload out until its end.
"""

import fcntl
from pathlib import Path

from django.conf import settings
from django.db.backends.sqlite3 import base


class DatabaseWrapper(base.DatabaseWrapper):
    def _start_transaction_under_autocommit(self) -> None:
        # The next in line holds this while it waits, so whoever has just written cannot go first.
        with Path(settings.TAGKIN_HOME, "writers.lock").open("ab") as queue:
            fcntl.flock(queue, fcntl.LOCK_EX)
            super()._start_transaction_under_autocommit()  # type: ignore[misc]
