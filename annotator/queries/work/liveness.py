"""Which workers are alive.

A busy worker writes the time into its row. An idle one must write nothing, so it holds a lock
that ends with its process: an advisory lock on PostgreSQL, and a file's lock beside SQLite.
"""

import fcntl
from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.db.models import Q
from django.db.models.expressions import RawSQL
from django.utils import timezone

# A busy worker that has been silent this long is taken for dead.
WORKER_PATIENCE = timedelta(seconds=20)
# The first key of the advisory locks. The second is the worker's id.
LOCK_CLASS = 0x7A6B2
_ADVISORY_LOCKS = """
    SELECT objid::bigint FROM pg_locks WHERE locktype = 'advisory' AND classid = %s
    AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
"""


def is_alive() -> Q:
    if connection.vendor == "postgresql":
        locked = Q(pk__in=RawSQL(_ADVISORY_LOCKS, [LOCK_CLASS]))
    else:
        locked = Q(pk__in=[int(path.name) for path in lock_files() if is_locked(path)])
    return Q(seen__gt=timezone.now() - WORKER_PATIENCE) | (Q(busy=False) & locked)


def lock_folder() -> Path:
    """It has a file for each worker, named by its id."""
    return Path(settings.TAGKIN_HOME, "workers")


def lock_files() -> list[Path]:
    return [path for path in lock_folder().glob("*") if path.name.isdecimal()]


def is_locked(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    except FileNotFoundError:
        pass
    return False
