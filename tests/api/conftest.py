import pytest
from rest_framework.test import APIClient

from annotator.services.accounts import tokens


class Api:
    """A token's client. Paths are relative to the library, and every status is checked."""

    def __init__(self, user, library):
        self.client, self.root = APIClient(), f"/api/v1/libraries/{library.pk}/"
        self.client.credentials(HTTP_AUTHORIZATION=f"Bearer {tokens.create(user, 'test')[1]}")

    def __call__(self, line, status=None, /, **given):
        """Such as api("POST albums/", name="Trip"). Returns the JSON, or else the bytes."""
        method, path = line.split(" ")
        encoding = "multipart" if hasattr(given.get("file"), "read") else "json"
        options = {} if method == "GET" else {"format": encoding}
        address = path if path.startswith("/") else self.root + path
        response = getattr(self.client, method.lower())(address, given, **options)
        content = response.getvalue()
        assert response.status_code in ([status] if status else range(200, 300)), content
        return response.json() if response.get("Content-Type") == "application/json" else content

    def names(self, **search):
        return [photo["name"] for photo in self("GET photos/", **search)["results"]]


@pytest.fixture
def api(owner, library):
    return Api(owner, library)
