"""The handler's time-outs and spools, without waiting for a real clock or filling a disk."""

import asyncio
import errno

import pytest
from django.http import HttpResponse, StreamingHttpResponse
from django.urls import path

from annotator.serving import bodies, handler

pytestmark = pytest.mark.urls(__name__)
closed = []


def echo(request):
    response = HttpResponse(request.body, "image/jpeg", status=201)
    response.set_cookie("kept", "yes")
    return response


def endless(request):
    def pieces():
        try:
            while True:
                yield b"more"
        finally:
            closed.append(True)

    return StreamingHttpResponse(pieces())


urlpatterns = [path("echo", echo), path("endless", endless)]


@pytest.fixture
def exchange(settings, monkeypatch):
    """Sends `body` of the `length` declared, takes `takes` messages, and then falls silent."""
    settings.MIDDLEWARE = []
    monkeypatch.setattr(bodies, "SILENCE_SECONDS", 0.05)
    monkeypatch.setattr(handler, "PAUSE_SECONDS", 0.05)

    def run(path, body=b"", length=0, takes=1000):
        waiting, taken = [{"type": "http.request", "body": body, "more_body": True}], []

        async def receive():
            return waiting.pop() if waiting else await asyncio.Future()

        async def send(message):
            taken.append(message if len(taken) < takes else await asyncio.Future())

        headers = [(b"content-length", b"%d" % length)]
        scope = {"type": "http", "method": "POST", "path": path, "headers": headers}
        asyncio.run(handler.Handler()(scope, receive, send))
        return taken[0], [message.get("body", b"") for message in taken[1:]]

    return run


@pytest.mark.parametrize("length", [100, 1_000_000])
def test_a_body_that_stops_is_given_up(exchange, length):
    assert exchange("/echo", b"half", length)[0]["status"] == 408


def test_no_more_is_taken_than_was_declared(exchange):
    assert exchange("/echo", b"abcdef", 3)[1] == [b"abc"]


def test_a_download_that_stops_is_made_no_further_and_closed(exchange):
    assert exchange("/endless", takes=3)[1] == [b"more"] * 2
    assert closed


def test_a_large_answer_is_sent_in_pieces(exchange):
    content = bytes(range(250)) * 12_000
    start, pieces = exchange("/echo", content, len(content))
    assert b"".join(pieces) == content and max(map(len, pieces)) < 300_000
    assert start["status"] == 201
    expected = {(b"Content-Type", b"image/jpeg"), (b"Set-Cookie", b"kept=yes; Path=/")}
    assert expected <= set(start["headers"])


def test_a_body_without_room_on_disk_is_refused(exchange, monkeypatch):
    def full():
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(bodies, "unnamed_file", full)
    assert exchange("/echo", bytes(100_000), 100_000)[0]["status"] == 507
