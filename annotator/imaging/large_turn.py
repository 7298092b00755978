"""Of all Tagkin's decoders on a machine, one at a time may take much memory."""

import fcntl
from contextlib import suppress
from io import FileIO


class NotItsTurn(Exception):
    pass


class LargeTurn:
    """A lock on this very file, which all processes of an installation share."""

    def __init__(self) -> None:
        self._file: FileIO | None = None

    def take(self, wait: bool) -> None:
        """Raises NotItsTurn instead of waiting. It may be taken again while it is held."""
        self._file = self._file or FileIO(__file__)
        # Some network file systems have no locks.
        with suppress(OSError):
            try:
                fcntl.flock(self._file, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
            except BlockingIOError:
                raise NotItsTurn from None

    def close(self) -> None:
        if self._file:
            self._file.close()
