"""An empty machine, whose models come from a stand-in for the hub that never finishes."""

import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from annotator.vision.encoder.checkpoint import REVISION
from tests.faults.witness import Witness, logs
from tests.installation import eventually
from tests.pictures import picture, put, xmp

MODEL_BYTES, SENT_BYTES = 25_000_000, 5_000_000


class SlowHub(BaseHTTPRequestHandler):
    """It sends a fifth of the model and then a trickle, until it is `refusing`."""

    def do_HEAD(self):
        if self.server.refusing.is_set():
            return self.send_error(403)
        self.size = MODEL_BYTES if self.path.endswith("safetensors") else 10
        self.send_response(200)
        self.send_header("X-Repo-Commit", REVISION)
        self.send_header("ETag", f'"{self.size}"')
        self.send_header("Content-Length", str(self.size))
        return self.end_headers()

    def do_GET(self):
        self.size = 0
        self.do_HEAD()
        with suppress(OSError):
            self.wfile.write(bytes(min(self.size, SENT_BYTES)))
            while self.size > SENT_BYTES and not self.server.refusing.wait(1):
                self.wfile.write(bytes(50_000))

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub(installation, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), SlowHub) as server:
        server.refusing = threading.Event()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        installation.env |= {
            "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
            "HF_HUB_CACHE": str(tmp_path / "hub"),
            "HF_HUB_OFFLINE": "0",
            "no_proxy": "127.0.0.1",
            "TAGKIN_ENCODER": "",
            "TAGKIN_MODEL_CACHE": str(tmp_path / "models"),
        }
        yield server
        server.refusing.set()
        server.shutdown()


def test_photos_can_be_browsed_while_the_download_crawls_and_after_it_fails(
    installation, hub, tmp_path
):
    packet = xmp(["harbour"], xmp_CreateDate="2019-05-04T10:00:00")
    folder = put(tmp_path / "photos" / "a.jpg", picture(xmp=packet)).parent
    witness = Witness(installation)
    installation.serve(folder)

    def page(path):
        response = tab.get(f"{installation.url}/l/1/{path}")
        assert response.ok, path
        return response.text

    with witness.browser() as tab:
        (photo,) = eventually(lambda: witness.get("photos/", q="harbour date:2019-05")["results"])
        assert 'id="grid"' in page("")
        assert "harbour" in page(f"photos/{photo['id']}/")
        for size in ("thumbnail", "preview"):
            assert witness.call("GET", f"photos/{photo['id']}/{size}/").content[:2] == b"\xff\xd8"
        eventually(lambda: "Getting the models, 2" in page("status/"))
        assert witness.get("progress/")["workers"] == 1

        hub.refusing.set()
        eventually(lambda: "No model yet" in page("status/"))
        assert "could not be downloaded" in page("status/")
        assert witness.upload() == 202
        eventually(lambda: len(witness.records(installation)) == 2)
        assert "image-text model" in page("search/?q=a+boat+at+dusk")
    assert "Traceback" not in logs(installation)
