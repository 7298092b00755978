"""Against a small stand-in for a store, which records what it is asked and can hang up.

tests/faults/test_several_machines.py uses a real one.
"""

import hashlib
import os
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from django.core.files.base import ContentFile
from django.test import RequestFactory

from annotator import buckets
from annotator.views.ranges import Download, byte_ranges


class Store(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def answer(self, status, body=b"", **headers):
        self.send_response(status)
        for name, value in {"Content_Length": len(body), **headers}.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(body)

    def refuse(self, status, code):
        self.answer(status, f"<Error><Code>{code}</Code></Error>".encode())

    def do_PUT(self):
        content = self.rfile.read(int(self.headers["Content-Length"]))
        if any("checksum" in name.lower() for name in self.headers):
            return self.refuse(400, "InvalidArgument")
        self.server.objects[self.path] = content
        return self.answer(200)

    def do_GET(self):
        if (content := self.server.objects.get(self.path)) is None:
            return self.refuse(404, "NoSuchKey")
        etag = f'"{hashlib.sha256(content).hexdigest()}"'
        if self.headers.get("If-Match", etag) != etag:
            return self.refuse(412, "PreconditionFailed")
        first, last = map(int, re.findall(r"\d+", self.headers["Range"]))
        if not (part := content[first : last + 1]):
            return self.refuse(416, "InvalidRange")
        self.server.asked.append((first, len(part)))
        span = f"bytes {first}-{first + len(part) - 1}/{len(content)}"
        sent = part[: self.server.hangs_up_after]
        self.close_connection = sent != part
        return self.answer(206, sent, Content_Length=len(part), Content_Range=span, ETag=etag)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def store(monkeypatch):
    monkeypatch.setattr(buckets, "FIRST_REQUEST", 1000)
    monkeypatch.setattr(buckets, "LATER_REQUESTS", 4000)
    for name in ("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE"):
        monkeypatch.setenv(name, os.devnull)
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Store) as server:
        server.objects, server.asked, server.hangs_up_after = {}, [], None
        server.storage = buckets.BucketStorage(
            bucket_name="photos",
            endpoint_url=f"http://127.0.0.1:{server.server_port}",
            access_key="key",
            secret_key="secret",
            region_name="us-east-1",
        )
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def saved(store, size):
    content = os.urandom(size)
    store.storage.save("video", ContentFile(content))
    return content


@pytest.mark.parametrize(("size", "requests"), [(0, 0), (1000, 1), (9001, 4)])
def test_a_store_without_checksums_gives_back_what_was_saved(store, size, requests):
    content = saved(store, size)
    with store.storage.open("video") as file:
        assert (file.size, b"".join(file.chunks(700))) == (size, content)
    assert len(store.asked) == requests
    with pytest.raises(FileNotFoundError):
        store.storage.open("absent")


def test_a_range_fetches_little_more_than_itself(store):
    content = saved(store, 100_000)
    serve = byte_ranges(lambda request: Download(store.storage.open("video"), "1"))
    response = serve(RequestFactory().get("/", headers={"Range": "bytes=70000-70099"}))
    assert response.getvalue() == content[70_000:70_100]
    assert store.asked == [(0, 1000), (70_000, 4000)]


def test_reading_goes_on_after_the_store_hangs_up(store):
    content, store.hangs_up_after = saved(store, 10_000), 650
    with store.storage.open("video") as file:
        assert b"".join(file.chunks(100)) == content


def test_an_object_that_is_replaced_is_not_mixed_with_the_old(store):
    saved(store, 10_000)
    with store.storage.open("video") as file, pytest.raises(OSError, match="PreconditionFailed"):
        saved(store, 10_000)
        file.read()
