"""Runs Django under ASGI, so that a slow client holds no thread and no database connection.

Django's own ASGI handler would store any body before a limit or a token is checked, collect a zip
in memory before sending it, and open a thread and a database connection for each request.
"""

import asyncio
import io
import os
from collections.abc import Awaitable, Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core import signals
from django.core.handlers.asgi import ASGIRequest
from django.core.handlers.base import BaseHandler
from django.db import close_old_connections
from django.http import FileResponse, HttpResponse, HttpResponseBadRequest, StreamingHttpResponse
from django.http.response import HttpResponseBase

from annotator.serving import bodies
from annotator.serving.bodies import Receive
from annotator.views.errors import failure, server_error
from annotator.views.ranges import Download

Scope = dict[str, Any]
Send = Callable[[Mapping[str, Any]], Awaitable[None]]

# Each thread keeps one database connection. Downloads have their own, so pages never queue for one.
VIEW_THREADS, DOWNLOAD_THREADS = 8, 4
# A download that is made as it is sent is given up after a pause of this length.
PAUSE_SECONDS = 600
# A larger answer, such as a shared photo's copy, waits for its client on disk.
HELD_BYTES = 2 << 20
MESSAGE_BYTES = 64 << 10
CHUNKED = b"transfer-encoding"


class Handler(BaseHandler):
    def __init__(self) -> None:
        self.load_middleware()
        self._views = ThreadPoolExecutor(VIEW_THREADS, "view")
        self._downloads = ThreadPoolExecutor(DOWNLOAD_THREADS, "download")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            response = await self._answer(scope, receive)
        except ConnectionError:
            return
        status, headers = response.status_code, _headers(response)
        await send({"type": "http.response.start", "status": status, "headers": headers})
        if isinstance(response, StreamingHttpResponse):
            await self._download(scope, response, receive, send)
        else:
            assert isinstance(response, HttpResponse)
            await send({"type": "http.response.body", "body": response.content})

    async def _answer(self, scope: Scope, receive: Receive) -> HttpResponseBase:
        """A large body is fetched only once the request has passed every check that precedes it.

        The request is run up to its first read of the body, and then again from the start.
        So nothing may be changed before a body is read. Of a chunked body, no more is fetched
        than that first read asked for.
        """
        headers = dict(scope["headers"])
        length, is_declared = int(headers.get(b"content-length", 0)), CHUNKED not in headers
        try:
            if is_declared and length <= settings.TAGKIN_SMALL_BODY:
                return await self._run(scope, await bodies.in_memory(receive, length))
            try:
                return await self._run(scope, bodies.Awaited())
            except bodies.BodyWanted as wanted:
                length = length if is_declared else max(wanted.size, 0)
            with await bodies.on_disk(receive, length, is_declared) as spooled:
                return await self._run(_with_length(scope, spooled.length), spooled)
        except ConnectionError:
            raise
        except TimeoutError:
            return failure(ASGIRequest(scope, io.BytesIO()), 408, "The rest of it did not arrive.")
        except OSError:
            return server_error(ASGIRequest(scope, io.BytesIO()))

    def _run(self, scope: Scope, body: Any) -> Awaitable[HttpResponseBase]:
        return asyncio.get_running_loop().run_in_executor(self._views, self._respond, scope, body)

    def _respond(self, scope: Scope, body: Any) -> HttpResponseBase:
        signals.request_started.send(sender=type(self), scope=scope)
        try:
            request = ASGIRequest(scope, body)
        except UnicodeDecodeError:
            return HttpResponseBadRequest()
        response = self.get_response(request)
        if isinstance(response, HttpResponse):
            response.close()
            # With a full disk it is sent from memory after all.
            with suppress(OSError):
                return _spilled(response) if len(response.content) > HELD_BYTES else response
        return response

    async def _download(
        self, scope: Scope, response: StreamingHttpResponse, receive: Receive, send: Send
    ) -> None:
        loop = asyncio.get_running_loop()
        try:
            if scope["method"] == "HEAD":
                await send({"type": "http.response.body"})
            elif path := _file_to_send(response):
                await send({"type": "http.response.pathsend", "path": path})
            else:
                await self._send_pieces(iter(response), receive, send)
        finally:
            await loop.run_in_executor(self._downloads, response.close)

    async def _send_pieces(self, pieces: Iterator[bytes], receive: Receive, send: Send) -> None:
        """Each is made once the client has taken the last, in whichever thread is free.

        So the iterator may hold no cursor or transaction from one piece to the next.
        """
        loop, left = asyncio.get_running_loop(), asyncio.create_task(_departure(receive))
        try:
            while not left.done():
                piece = await loop.run_in_executor(self._downloads, _next_piece, pieces)
                for message in _messages(piece):
                    async with asyncio.timeout(PAUSE_SECONDS):
                        await send(message)
                if piece is None:
                    return
        except TimeoutError:
            return
        finally:
            left.cancel()


def _with_length(scope: Scope, length: int) -> Scope:
    others = [pair for pair in scope["headers"] if pair[0] not in (CHUNKED, b"content-length")]
    return {**scope, "headers": [*others, (b"content-length", b"%d" % length)]}


def _spilled(response: HttpResponse) -> FileResponse:
    file = bodies.unnamed_file()
    file.write(response.content)
    file.seek(0)
    spilled = FileResponse(file, status=response.status_code)
    spilled.headers, spilled.cookies = response.headers, response.cookies
    spilled.block_size = Download.block_size
    return spilled


def _headers(response: HttpResponseBase) -> list[tuple[bytes, bytes]]:
    cookies = [("Set-Cookie", cookie.OutputString()) for cookie in response.cookies.values()]
    pairs = [*response.items(), *cookies]
    return [(name.encode(), value.encode("latin1")) for name, value in pairs]


def _file_to_send(response: StreamingHttpResponse) -> str | None:
    """The path of a whole file on disk, which the web server sends by itself."""
    file = getattr(response, "file_to_stream", None)
    if not isinstance(file, io.BufferedReader) or not isinstance(file.raw, io.FileIO):
        return None
    # The server takes only names that are valid Unicode.
    path = os.fsdecode(file.name)
    return path if path.isprintable() and file.tell() == 0 else None


def _next_piece(pieces: Iterator[bytes]) -> bytes | None:
    close_old_connections()
    return next(pieces, None)


def _messages(piece: bytes | None) -> Iterator[dict[str, Any]]:
    """Small ones, as the web server queues a number of messages, whatever their size."""
    if piece is None:
        yield {"type": "http.response.body"}
        return
    for start in range(0, len(piece), MESSAGE_BYTES):
        body = piece[start : start + MESSAGE_BYTES]
        yield {"type": "http.response.body", "body": body, "more_body": True}


async def _departure(receive: Receive) -> None:
    """Sending to a client that has left raises nothing."""
    while (await receive())["type"] != "http.disconnect":
        pass
