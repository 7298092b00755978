"""Calls a running site's pages and API as its administrator, over one connection."""

import http.client
import json
import time
import uuid
from pathlib import Path
from typing import Any
from urllib.parse import urlencode, urlsplit

from tests.installation import Installation

API, PAGES = "/api/v1/libraries/1/", "/l/1/"
SESSION = """
from django.contrib.auth.models import User
from django.test import Client
client = Client()
client.force_login(User.objects.get(username="benchmark"))
print(client.cookies["sessionid"].value)
"""


class Caller:
    def __init__(self, tagkin: Installation) -> None:
        self.tagkin = tagkin
        self.token = tagkin.run("token", "benchmark").stdout.strip()
        self.session = tagkin.python(SESSION)

    def serve(self) -> None:
        self.tagkin.serve()
        self.connect()

    def connect(self) -> None:
        self.connection = http.client.HTTPConnection(urlsplit(self.tagkin.url).netloc, timeout=600)

    def send(self, method: str, path: str, body: bytes | None = None, media: str = "") -> Any:
        headers = {"Content-Type": media} if media else {}
        if path.startswith(API):
            headers["Authorization"] = f"Bearer {self.token}"
        else:
            headers["Cookie"] = f"sessionid={self.session}"
        try:
            self.connection.request(method, path, body, headers)
            response = self.connection.getresponse()
        except (http.client.RemoteDisconnected, BrokenPipeError):
            # The server closes a connection that has been idle.
            self.connection.close()
            return self.send(method, path, body, media)
        content = response.read()
        assert response.status < 300, (path, response.status, content[:300])
        is_json = response.headers.get_content_type() == "application/json"
        return json.loads(content) if is_json else content

    def get(self, path: str, **query: object) -> Any:
        return self.send("GET", f"{path}?{urlencode(query)}")

    def post(self, path: str, /, **fields: object) -> Any:
        return self.send("POST", path, json.dumps(fields).encode(), "application/json")

    def upload(self, name: str, data: bytes) -> Any:
        edge = uuid.uuid4().hex
        head = f'--{edge}\r\nContent-Disposition: form-data; name="file"; filename="{name}"\r\n\r\n'
        body = head.encode() + data + f"\r\n--{edge}--\r\n".encode()
        return self.send("POST", f"{API}photos/", body, f"multipart/form-data; boundary={edge}")

    def upload_until_searchable(self, path: Path) -> None:
        self.upload(path.name, path.read_bytes())
        while (left := self.get(f"{API}progress/"))["files_to_read"] or left["photos_to_analyse"]:
            time.sleep(0.1)

    def wait_until_idle(self, seconds: float = 3600) -> None:
        deadline = time.monotonic() + seconds
        while self.get(f"{API}progress/")["busy"]:
            assert time.monotonic() < deadline, "the workers did not finish"
            time.sleep(0.2)
