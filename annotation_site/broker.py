"""Celery's broker without a server: a folder with a file for each message.

Waiting for a message only lists the folder, so it writes nothing. Nor is anything synced, as a
message that is lost only delays the work.
"""

import json
import math
import os
import time
import uuid
from contextlib import suppress
from pathlib import Path
from queue import Empty
from typing import Any

from django.conf import settings
from kombu.transport import virtual

# All messages say the same, so more of them than there are workers add nothing.
MOST_MESSAGES = 64
POLL_SECONDS = 0.2


def _folder() -> Path:
    return Path(settings.TAGKIN_HOME, "messages")


class EmbeddedChannel(virtual.Channel):
    def _messages(self, queue: str) -> list[Path]:
        return list(_folder().glob(f"*.{queue}"))

    def _put(self, queue: str, message: Any, **options: Any) -> None:
        if self._size(queue) >= MOST_MESSAGES:
            return
        draft = _folder() / uuid.uuid4().hex
        draft.parent.mkdir(exist_ok=True)
        try:
            draft.write_text(json.dumps(message))
            draft.rename(draft.with_suffix(f".{queue}"))
        finally:
            draft.unlink(missing_ok=True)

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        for path in self._messages(queue):
            # Of two workers, only one can delete it. A power cut may have left it empty.
            with suppress(FileNotFoundError, ValueError):
                content = path.read_bytes()
                path.unlink()
                return json.loads(content)
        raise Empty

    def _size(self, queue: str) -> int:
        return len(self._messages(queue))


class EmbeddedTransport(virtual.Transport):
    Channel = EmbeddedChannel
    driver_type = driver_name = "embedded"
    polling_interval = POLL_SECONDS

    def drain_events(self, connection: Any, timeout: float | None = None, **_: Any) -> None:
        """Most of a worker's life is spent here, and kombu's own loop costs several times more."""
        folder, deadline = str(_folder()), time.monotonic() + (timeout or math.inf)
        while not _has_files(folder):
            if time.monotonic() > deadline:
                raise TimeoutError
            time.sleep(POLL_SECONDS)
        super().drain_events(connection, timeout)  # type: ignore[no-untyped-call]


def _has_files(folder: str) -> bool:
    try:
        return bool(os.listdir(folder))  # noqa: PTH208
    except FileNotFoundError:
        return False
