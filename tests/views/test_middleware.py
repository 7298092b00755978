"""Headers, limits, error pages and the HTTPS set-up."""

import errno
import http.client
import json
import os
from urllib.parse import urlsplit

import pytest
from django.db import OperationalError, connection
from django.test import Client
from django.urls import reverse
from django.utils.html import escape

from annotator.imaging.formats import MAX_BYTES, MAX_VIDEO_BYTES
from annotator.services.accounts import tokens
from annotator.views.middleware import UnnamedFileUploadHandler

PUBLIC = "https://photos.example.org"


class Unreadable:
    def read(self, *size):
        raise AssertionError("the body was read")

    readline = read


def claim(client, path, length, content_type="multipart/form-data; boundary=x", **extra):
    request = {"REQUEST_METHOD": "POST", "PATH_INFO": path, "CONTENT_TYPE": content_type}
    return client.request(
        **request, CONTENT_LENGTH=str(length), **{"wsgi.input": Unreadable()}, **extra
    )


@pytest.mark.parametrize("path", ["/accounts/sign-in/", "/nowhere", "/api/v1/account/"])
def test_every_answer_has_the_policy_and_is_kept_from_proxies(client, db, path):
    response = client.get(path)
    policy = response["Content-Security-Policy"]
    assert "script-src 'self';" in policy and "unsafe" not in policy
    assert "private" in response["Cache-Control"]


def test_large_bodies_are_refused_unread(client, library, owner):
    upload = f"/api/v1/libraries/{library.pk}/photos/"
    assert claim(client, "/accounts/sign-in/", 5_000_000).status_code == 413
    assert claim(client, upload, 500_000_000).status_code == 401
    token = {"HTTP_AUTHORIZATION": f"Bearer {tokens.create(owner, 'test')[1]}"}
    assert claim(client, upload, 5_000_000, "application/json", **token).status_code == 413
    error = claim(client, upload, 2 * MAX_VIDEO_BYTES, **token).json()["error"]
    assert error["code"] == "too_large" and "200,000 MB" in error["message"]
    assert claim(client, "/api/v1/libraries/", 2 * MAX_BYTES, **token).status_code == 413
    assert claim(client, upload, "", HTTP_TRANSFER_ENCODING="chunked").status_code == 411


def test_a_stranger_cannot_send_much_even_where_the_body_is_read_early(client, db):
    headers = {"HTTP_IDEMPOTENCY_KEY": "1", "HTTP_AUTHORIZATION": "Bearer wrong"}
    refused = claim(client, "/api/v1/libraries/", 100_000, "application/json", **headers)
    assert (refused.status_code, refused["WWW-Authenticate"]) == (401, "Bearer")


def test_a_long_form_value_is_refused_but_not_a_long_selection(client, library, owner, photos):
    client.force_login(owner)
    address, ids = (
        reverse("change_photos", args=[library.pk]),
        f"{photos['se0.jpg'].pk}," * 60_000 + "1",
    )
    assert (
        client.post(address, {"photos": ids, "do": "tag", "value": "a," * 60_000}).status_code
        == 413
    )
    assert client.post(address, {"photos": ids, "do": "tag", "value": "a"}).status_code == 302


def test_a_large_upload_is_spooled_under_the_home_folder_without_a_name(settings):
    handler = UnnamedFileUploadHandler()
    handler.new_file("file", "large.jpg", "image/jpeg", None)
    handler.receive_data_chunk(b"picture", 0)
    with handler.file_complete(7) as file:
        assert file.temporary_file_path().startswith(str(settings.TAGKIN_HOME))
        assert os.fstat(file.fileno()).st_nlink == 0 and file.read() == b"picture"


def test_refusals_have_pages(library, viewer):
    client = Client(enforce_csrf_checks=True)
    assert client.get("/account/", headers={"HX-Request": "true"}).status_code == 401
    client.force_login(viewer)
    for response, status, words in [
        (client.get("/nowhere"), 404, "There is nothing here"),
        (client.get(f"/l/{library.pk}/members/"), 403, "needs the administrator role"),
        (client.post("/account/"), 403, "Reload the page"),
        (client.post("/account/", headers={"Origin": PUBLIC}), 403, "TAGKIN_URL"),
        (client.get("/account/", headers={"Host": "a b"}), 400, "another address"),
    ]:
        assert response.status_code == status
        assert words in response.text and "css/base.css" in response.text


@pytest.mark.parametrize(
    ("fault", "status"),
    [
        (OperationalError("the detail"), 503),
        (OSError(errno.ENOTCONN, "the detail"), 503),
        (OSError(errno.ENOSPC, "the detail"), 507),
        (RuntimeError("the detail"), 500),
    ],
)
def test_faults_are_told_without_details(owner, caplog, fault, status):
    client = Client(raise_request_exception=False)
    client.force_login(owner)

    def fail(*arguments):
        raise fault

    with connection.execute_wrapper(fail):
        page, api = client.get("/account/"), client.get("/api/v1/account/")
    assert page.status_code == api.status_code == status
    assert "css/base.css" in page.text and escape(api.json()["error"]["message"]) in page.text
    assert "the detail" not in page.text and "the detail" in caplog.text
    assert ("Traceback" in caplog.text) == (status == 500)


def test_health_tells_when_files_wait_and_no_worker_runs(client, library):
    library.files.create(name="a.jpg", stored_as="a.jpg", size=1, modified=1)
    response = client.get("/healthz")
    assert (response.status_code, response.json()["status"]) == (200, "waiting for a worker")


def test_health_follows_the_database(client, db):
    def fail(*arguments):
        raise OperationalError("down")

    assert client.get("/healthz").json() == {"status": "ok", "workers": 0}
    with connection.execute_wrapper(fail):
        assert client.get("/healthz").status_code == 503


@pytest.mark.parametrize("value", ["photos.example.org", f"{PUBLIC}/photos", "https://"])
def test_a_bad_address_names_the_variable(installation, value):
    installation.env["TAGKIN_URL"] = value
    done = installation.run("check", check=False)
    assert done.returncode and "TAGKIN_URL" in done.stderr


def test_behind_an_https_proxy(installation):
    installation.env["TAGKIN_URL"] = "https://Photos.Example.org:443/"
    checked = installation.run("check", "--deploy", "--fail-level", "WARNING")
    assert "no issues (0 silenced)" in checked.stdout
    installation.serve("--workers", 0)
    assert installation.setup_url.startswith(f"{PUBLIC}/join/")
    path = urlsplit(installation.setup_url).path

    def ask(path, body=None, **headers):
        """As the proxy would, of the local server."""
        server = http.client.HTTPConnection(urlsplit(installation.url).netloc, timeout=60)
        server.request("POST" if body else "GET", path, body, headers)
        return server.getresponse()

    proxied = {"Host": "photos.example.org", "X-Forwarded-Proto": "https"}
    assert json.load(ask("/healthz"))["status"] == "ok"
    assert ask(path, Host="photos.example.org").getheader("Location") == PUBLIC + path
    assert ask(path, **{**proxied, "Host": "other.example.org"}).status == 400
    form = ask(path, **proxied)
    assert "max-age" in form.getheader("Strict-Transport-Security")
    cookie = form.getheader("Set-Cookie").strip().split(";")[0]
    made = ask(
        path,
        "username=ada&password1=heron-weir&password2=heron-weir",
        **proxied,
        **{"Content-Type": "application/x-www-form-urlencoded"},
        **{"Origin": PUBLIC, "Cookie": cookie, "X-CSRFToken": cookie.split("=")[1]},
    )
    cookies = made.headers.get_all("Set-Cookie")
    assert made.status == 302 and len(cookies) == 2 and all("Secure" in one for one in cookies)
