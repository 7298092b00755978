import base64
from urllib.parse import quote, unquote

import pytest
from django.test import Client
from lxml import etree

from annotator.services.accounts import tokens


class Phone:
    """A WebDAV client."""

    def __init__(self, user, root="/dav", name=None, secret=None):
        self.token, self.secret = tokens.create(user, "phone")
        pair = f"{name or user.username}:{secret or self.secret}"
        self.root, self.authorization = root, f"Basic {base64.b64encode(pair.encode()).decode()}"

    def ask(self, method, path="/", data=b"", **headers):
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        headers["Authorization"] = self.authorization
        return Client().generic(method, self.root + quote(path), data, headers=headers)

    def put(self, path, data, **headers):
        response = self.ask("PUT", path, data, **headers)
        assert response.status_code in (201, 204), response.content

    def move(self, path, to, method="MOVE", **headers):
        destination = f"http://testserver{self.root}{quote(to)}"
        return self.ask(method, path, Destination=destination, **headers).status_code

    def get(self, path):
        return self.ask("GET", path).getvalue()

    def listing(self, property="getcontentlength"):
        """Of everything below the top, by path."""
        response = self.ask("PROPFIND")
        assert response.status_code == 207, response.content
        found = {
            unquote(one.findtext("{DAV:}href")): one.findtext(f".//{{DAV:}}{property}")
            for one in etree.fromstring(response.content)
        }
        del found[f"{self.root}/"]
        return {path.removeprefix(self.root): value for path, value in found.items()}


@pytest.fixture
def connect():
    return Phone


@pytest.fixture
def phone(editor):
    return Phone(editor)
