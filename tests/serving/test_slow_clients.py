"""A real server, and clients that stop halfway."""

import json
import os

import psutil
import pytest

from annotator.serving.handler import DOWNLOAD_THREADS, VIEW_THREADS
from tests.installation import eventually
from tests.pictures import picture

FORM = "multipart/form-data; boundary=x"
FILE_PART = b'--x\r\nContent-Disposition: form-data; name="file"; filename="a.jpg"\r\n\r\n'


def status_of(client):
    return int(client.recv(12)[9:])


def files_held(site):
    """Originals, and bodies that are on their way in."""
    return [file for file in site.web.open_files() if file.path.endswith(".jpg")] + spools(site)


def spools(site):
    links = (entry.path for entry in os.scandir(f"/proc/{site.web.pid}/fd"))
    return [link for link in links if "(deleted)" in os.path.realpath(link)]


@pytest.mark.skipif(not psutil.LINUX, reason="reads /proc")
def test_two_hundred_stalled_clients_hold_up_nobody_and_leave_nothing(site):
    assert len(site.call("GET", "export/csv/").content) > 10**7
    before, held = site.web.memory_info().rss, len(files_held(site))
    original, ids = f"photos/{site.photo}/original/", json.dumps({"ids": [site.photo]}).encode()
    downloads = []
    for _ in range(30):
        downloads += [
            site.request("GET", original),
            site.request("GET", original, Range="bytes=1000-"),
            site.request("GET", "export/csv/"),
            site.request("POST", "batch/zip/", ids, Content_Type="application/json"),
        ]
        site.request("POST", "photos/", FILE_PART, Content_Type=FORM, Content_Length=10**8)
        site.request("POST", "/accounts/sign-in/", b"username=", Content_Length=100)
        site.connect(b"GET /healthz HTTP/1.1\r\nHost: loc")
    assert {status_of(client) for client in downloads} == {200, 206}
    eventually(lambda: len(spools(site)) >= 30)

    assert status_of(site.request("GET", "/healthz")) == 200
    assert site.call("GET", original).content == site.content
    assert site.call("GET", "export/csv/").text.count("/large.jpg") == 1
    assert (site.upload(size=(1200, 900)), site.tag()) == (202, 200)
    # The downloads alone are 2,400 MB.
    assert site.web.memory_info().rss - before < 320 << 20
    if site.site.env.get("DATABASE_URL"):
        mine = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()"
        assert site.sql(mine)[0][0] <= VIEW_THREADS + DOWNLOAD_THREADS + 4

    site.connections.close()
    eventually(lambda: len(files_held(site)) <= held)
    assert "Traceback" not in site.server.log.read_text()


@pytest.mark.parametrize(
    ("path", "length", "headers", "status"),
    [
        ("photos/", 10**8, {"Authorization": ""}, 401),
        ("/api/v1/libraries/99/photos/", 10**8, {}, 404),
        ("photos/", 10**12, {}, 413),
        ("batch/tag/", 10**7, {"Content_Type": "application/json"}, 413),
        ("/accounts/sign-in/", 10**6, {}, 413),
        ("/l/1/upload/", 10**8, {"X_Requested_With": "fetch"}, 401),
        ("photos/", 0, {"Transfer_Encoding": "chunked"}, 411),
    ],
)
def test_a_refusal_does_not_wait_for_the_body(site, path, length, headers, status):
    headers = {"Content_Type": FORM, "Content_Length": length} | headers
    assert status_of(site.request("POST", path, **headers)) == status


def test_an_upload_that_pauses_arrives_whole(site):
    # Without dashes, or the form's boundary would be among the random bytes one time in six.
    content = picture(seed=7) + os.urandom(3 << 20).replace(b"-", b"")
    body = FILE_PART + content + b"\r\n--x--\r\n"
    client = site.request(
        "POST", "photos/", body[:100_000], Content_Type=FORM, Content_Length=len(body)
    )
    assert site.get("photos/")["results"]
    client.sendall(body[100_000:])
    assert status_of(client) == 202
    [stored] = site.site.home.glob("storage/uploads/**/*-a.jpg")
    assert stored.read_bytes() == content


def test_parts_of_an_original_and_its_headers_alone(site):
    original = f"photos/{site.photo}/original/"
    for header, part in [("0-", slice(None)), ("9-600008", slice(9, 600_009))]:
        response = site.call("GET", original, headers={"Range": f"bytes={header}"})
        assert response.status_code == 206 and response.content == site.content[part]
    head = site.call("HEAD", original)
    assert int(head.headers["Content-Length"]) == len(site.content) and not head.content
