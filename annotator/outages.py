"""Logs a fault that lasts, such as a database that is down, without flooding the log."""

import logging
import time

REPEAT_SECONDS = 60
_logged: dict[str, float] = {}


def report(log: logging.Logger, what: str, cause: BaseException | str) -> None:
    now = time.monotonic()
    if what not in _logged or now - _logged[what] > REPEAT_SECONDS:
        _logged[what] = now
        log.warning("%s: %s", what, " ".join(str(cause).split()))
