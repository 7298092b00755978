import os
import socket
from contextlib import ExitStack
from urllib.parse import urlsplit

import psutil
import pytest

from tests.faults.witness import Witness
from tests.installation import Installation
from tests.pictures import picture, put

# More than the buffers between a server and a client on one machine can hold.
LARGE = 24 << 20
# And so is an export of these.
ADD_CAPTIONED_PHOTOS = """
from annotator.models import Library, Photo
values = Photo.objects.values().get() | {"id": None, "name": "a.jpg", "caption": "long " * 1000}
Photo.objects.bulk_create(Photo(**values | {"slot": slot}) for slot in range(1, 2001))
Library.objects.update(slots_used=2001)
"""


class Site(Witness):
    """A running server with one large original, and clients that misbehave."""

    def __init__(self, installation):
        super().__init__(installation)
        self.content = picture() + os.urandom(LARGE)
        self.original = put(installation.folder / "photos" / "large.jpg", self.content)
        installation.run("import", self.original.parent)
        installation.python(ADD_CAPTIONED_PHOTOS)
        self.server = installation.serve("--workers", 0)
        self.photo = self.sql("SELECT min(id) FROM annotator_photo")[0][0]
        self.connections = ExitStack()

    def connect(self, data):
        client = self.connections.enter_context(socket.socket())
        client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        client.settimeout(120)
        client.connect(("127.0.0.1", urlsplit(self.site.url).port))
        client.sendall(data)
        return client

    def request(self, method, path, body=b"", **headers):
        """Sends it, and reads nothing."""
        path = path if path.startswith("/") else f"/api/v1/libraries/1/{path}"
        headers = {"Authorization": f"Bearer {self.token}", "Content_Length": len(body)} | headers
        lines = [f"{name.replace('_', '-')}: {value}" for name, value in headers.items() if value]
        head = "\r\n".join([f"{method} {path} HTTP/1.1", "Host: localhost", *lines, "", ""])
        return self.connect(head.encode() + body)

    @property
    def web(self):
        """The process that answers requests."""
        family = psutil.Process(self.server.pid).children(recursive=True)
        return max(family, key=lambda process: process.num_threads())


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with Installation(tmp_path_factory.mktemp("site")) as installation:
        yield Site(installation)


@pytest.fixture
def site(running):
    with running.connections:
        yield running
