"""Whether the background work is getting done. The supervisor knows, and /healthz tells."""

import time
from contextlib import suppress
from pathlib import Path

from django.conf import settings

from annotator.models import File
from annotator.queries.work.backlog import unread

# The supervisor renews its report every few seconds for as long as it holds.
REPORT_SECONDS = 15


def _report() -> Path:
    """A file, which reaches the web server from a worker's container too."""
    return Path(settings.TAGKIN_HOME, "workers-dying")


def report_dying_workers() -> None:
    with suppress(OSError):
        _report().touch()


def workers_keep_dying() -> bool:
    try:
        return time.time() - _report().stat().st_mtime < REPORT_SECONDS
    except FileNotFoundError:
        return False


def files_are_waiting() -> bool:
    return File.objects.filter(unread(), library__paused=False).exists()
