"""The real rclone, and clients that break off, against a running server."""

import base64
import http.client
import json
import os
import shutil
import socket
import subprocess
from urllib.parse import urlsplit

import pytest

from tests.faults.witness import Witness
from tests.installation import Installation, eventually
from tests.pictures import picture, put, xmp


class Site(Witness):
    def __init__(self, installation):
        super().__init__(installation)
        installation.serve()

    def rclone(self, *arguments, vendor="rclone"):
        """Returns the names of the files that it sent."""
        if not shutil.which("rclone"):
            pytest.skip("rclone is not installed")
        env = {"PATH": os.environ["PATH"], "RCLONE_CONFIG": os.devnull}
        obscured = subprocess.check_output(["rclone", "obscure", self.token], env=env, text=True)
        remote = {"type": "webdav", "url": f"{self.site.url}/dav/", "vendor": vendor}
        remote |= {"user": "witness", "pass": obscured.strip()}
        env |= {f"RCLONE_CONFIG_TAGKIN_{name.upper()}": value for name, value in remote.items()}
        options = ["-v", "--use-json-log", "--retries=1", "--low-level-retries=1"]
        command = ["rclone", *map(str, arguments), *options]
        done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=120)
        assert done.returncode == 0, done.stderr
        log = map(json.loads, done.stderr.splitlines())
        return sorted(line["object"] for line in log if line["msg"].startswith("Copied"))

    def found(self, query):
        """Until a keyword exists, asking for it is an error."""
        return self.call("GET", "photos/", params={"q": query}).json().get("results", [])

    def send(self, method, path, headers="", body=b"", ends=False):
        """With `ends`, the client has no more to say, whatever it promised."""
        secret = base64.b64encode(f"witness:{self.token}".encode()).decode()
        head = f"{method} /dav/{path} HTTP/1.1\r\nHost: a\r\nAuthorization: Basic {secret}\r\n"
        with socket.create_connection(("127.0.0.1", urlsplit(self.site.url).port), 90) as client:
            client.sendall(f"{head}{headers}\r\n".encode() + body)
            if ends:
                client.shutdown(socket.SHUT_WR)
                return client.recv(100)
            response = http.client.HTTPResponse(client, method=method)
            response.begin()
            return response.status, response.read()


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Installation(tmp_path_factory.mktemp("dav")) as installation:
        yield Site(installation)


@pytest.mark.parametrize(("seed", "vendor"), [(0, "rclone"), (1, "owncloud"), (2, "other")])
def test_a_second_sync_sends_nothing_and_deleting_deletes_nothing(site, tmp_path, seed, vendor):
    files = {
        "Camera/Größe 100% #1?.jpg": picture("sea", seed) + os.urandom(3 << 20),
        "Camera/Größe 100% #1?.xmp": xmp([f"kept{seed}"]),
        "Camera/b.jpg": picture("forest", seed, xmp=xmp([f"emptied{seed}"])),
        "Sent/b again.jpg": picture("forest", seed, xmp=xmp([f"emptied{seed}"])),
        "Sent/.nomedia": b"",
        "notes.txt": b"not a picture",
    }
    for name, data in files.items():
        os.utime(put(tmp_path / name, data), (1e9, 1e9 + 0.7))
    remote = f"tagkin:{vendor}"

    def sync(*options):
        return site.rclone("sync", tmp_path, remote, *options, vendor=vendor)

    assert sync() == sorted(files)
    site.rclone("check", "--download", tmp_path, remote, vendor=vendor)
    eventually(lambda: site.found(f"keyword:kept{seed}"))
    (unwanted,) = eventually(lambda: site.found(f"keyword:emptied{seed}"))
    assert site.call("POST", "batch/trash/", json={"ids": [unwanted["id"]]}).ok
    assert sync() == []
    assert site.call("DELETE", "trash/").ok
    assert sync() == []

    site.rclone("moveto", f"{remote}/Camera", f"{remote}/Old", vendor=vendor)
    (tmp_path / "Camera").rename(tmp_path / "Old")
    assert sync() == []
    shutil.rmtree(tmp_path / "Old")
    assert sync() == []
    assert site.send("PROPFIND", f"{vendor}/Old")[0] == 404
    assert len(site.found(f"keyword:kept{seed}")) == 1


def chunk(data):
    return b"%x\r\n%s\r\n" % (len(data), data)


def test_a_chunked_put_is_taken_whole(site):
    data = picture("sunset") + os.urandom(200_000)
    body = chunk(data[:1000]) + chunk(data[1000:]) + chunk(b"")
    assert site.send("PUT", "whole.jpg", "Transfer-Encoding: chunked\r\n", body)[0] == 201
    assert site.send("GET", "whole.jpg") == (200, data)
    assert (
        site.send("PROPFIND", "", "Transfer-Encoding: chunked\r\n", chunk(b" " * 65000))[0] == 413
    )


@pytest.mark.parametrize("size", [1000, 300_000])
def test_an_interrupted_put_leaves_nothing(site, size):
    before = site.sql("SELECT count(*) FROM annotator_file")
    part = (picture("sunset", 1) + os.urandom(size))[:size]
    for headers, body in (
        (f"Content-Length: {2 * size}\r\n", part),
        ("Transfer-Encoding: chunked\r\n", chunk(part)),
        ("Transfer-Encoding: chunked\r\n", chunk(part) + b"no length\r\n"),
    ):
        assert b" 201" not in site.send("PUT", "half.jpg", headers, body, ends=True)
    # The server has had the time of a whole upload to act on them.
    assert site.send("PUT", f"after{size}.txt", "Content-Length: 0\r\n")[0] == 201
    assert site.send("HEAD", "half.jpg")[0] == 404
    assert site.sql("SELECT count(*) FROM annotator_file") == before


def test_too_large_a_file_is_refused_before_it_is_sent(site):
    assert site.send("PUT", "huge.jpg", f"Content-Length: {2 * 10**9}\r\n")[0] == 413
