"""Request bodies, which arrive while no thread waits for them."""

import asyncio
import io
import tempfile
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from typing import IO, Any

from django.conf import settings

Receive = Callable[[], Awaitable[Mapping[str, Any]]]

# A client that sends nothing for this long has gone.
SILENCE_SECONDS = 60


class BodyWanted(BaseException):
    """Not an Exception, so that it passes through Django's and the API's error handlers."""

    def __init__(self, size: int) -> None:
        self.size = size


class Awaited(io.RawIOBase):
    """Stands in for a large body until the request has got far enough to read it."""

    def read(self, size: int = -1, /) -> bytes:
        raise BodyWanted(size)


class Spooled(io.RawIOBase):
    """Gives its disk space back once it is read, as Django then has a copy of an upload."""

    def __init__(self, file: IO[bytes], length: int) -> None:
        self._file, self.length = file, length

    def read(self, size: int = -1, /) -> bytes:
        data = b"" if self._file.closed else self._file.read(size)
        if size and not data:
            self._file.close()
        return data

    def close(self) -> None:
        self._file.close()


async def in_memory(receive: Receive, length: int) -> io.BytesIO:
    return io.BytesIO(b"".join([piece async for piece in _pieces(receive, length)]))


async def on_disk(receive: Receive, length: int, is_declared: bool) -> Spooled:
    """A body whose length is not declared may end before `length`."""
    file = unnamed_file()
    try:
        async for piece in _pieces(receive, length, is_declared):
            await asyncio.to_thread(file.write, piece)
        length = file.tell()
        file.seek(0)
    except BaseException:
        file.close()
        raise
    return Spooled(file, length)


def unnamed_file() -> IO[bytes]:
    """A crash leaves nothing behind."""
    return tempfile.TemporaryFile(dir=settings.FILE_UPLOAD_TEMP_DIR)


async def _pieces(receive: Receive, length: int, is_declared: bool = True) -> AsyncIterator[bytes]:
    """No more than the declared length, as that is what the limits were checked against."""
    while length:
        async with asyncio.timeout(SILENCE_SECONDS):
            message = await receive()
        piece = message.get("body", b"")[:length]
        length -= len(piece)
        if length and not message.get("more_body"):
            if is_declared or message["type"] == "http.disconnect":
                raise ConnectionError
            length = 0
        yield piece
