import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer, ThreadingHTTPServer

import numpy as np
import pytest
from safetensors.numpy import save

from annotator.vision.encoder import checkpoint, files
from annotator.vision.encoder.files import EncoderUnavailable, is_ready
from annotator.vision.encoder.preparing import prepare
from annotator.vision.encoder.running import Encoder
from tests.installation import eventually


def quiet(done, step):
    pass


@pytest.fixture
def published(monkeypatch, tmp_path):
    """The model's folder; the cache of prepared encoders is empty."""
    folder = checkpoint.download(quiet)
    monkeypatch.setenv("TAGKIN_MODEL_CACHE", str(tmp_path / "cache"))
    return folder


def test_two_callers_build_once_over_the_remains_of_a_killed_one(published):
    remains = files.graph_folder().with_suffix(".unfinished")
    remains.mkdir(parents=True)
    (remains / "text-uint8.onnx").write_bytes(b"half")
    assert not is_ready()
    with pytest.raises(EncoderUnavailable, match="not been prepared"):
        Encoder().embed_texts(["dog"])
    reports = []
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(prepare, [published] * 2, [lambda done, step: reports.append(done)] * 2))
    assert is_ready()
    assert reports.count(1.0) == 1
    assert Encoder(precision="uint8").embed_texts(["dog"]).shape == (1, 768)
    for built in files.graph_folder().iterdir():
        built.unlink()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "has no model.safetensors"),
        (b"version https://git-lfs", "damaged"),
        (save({"other": np.zeros(3)}), "not those of google/siglip2"),
    ],
    ids=["missing", "pointer", "another model"],
)
def test_a_wrong_folder_is_refused_with_the_cause(published, tmp_path, content, cause):
    (tmp_path / files.TOKENIZER).symlink_to(published / files.TOKENIZER)
    if content:
        (tmp_path / files.CHECKPOINT).write_bytes(content)
    with pytest.raises(EncoderUnavailable, match=cause):
        prepare(tmp_path, quiet)
    assert not is_ready()


def test_a_refused_download_says_what_to_do(tmp_path):
    class Refusing(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_error(403)

    script = "from annotator.vision.encoder.preparing import prepare; prepare(None, print)"
    with HTTPServer(("127.0.0.1", 0), Refusing) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        settings = {
            "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
            "HF_HUB_CACHE": str(tmp_path),
            "TAGKIN_MODEL_CACHE": str(tmp_path),
        }
        result = subprocess.run(
            [sys.executable, "-c", script],
            env=os.environ | settings,
            capture_output=True,
            text=True,
        )
        server.shutdown()
    assert "EncoderUnavailable: The encoder could not be downloaded" in result.stderr
    assert "TAGKIN_ENCODER" in result.stderr


class StallingHub(BaseHTTPRequestHandler):
    """Sends the start of any file, and then nothing."""

    def do_HEAD(self):
        self.send_response(200)
        self.send_header("X-Repo-Commit", checkpoint.REVISION)
        self.send_header("ETag", "a" * 64)
        self.send_header("Content-Length", 1_000_000)
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(bytes(1000))
        self.rfile.read(1)


def test_a_download_that_is_stopped_leaves_nothing_to_pile_up(installation, tmp_path):
    def partials():
        return set((tmp_path / "hub").rglob("*.incomplete"))

    def stop(command, how):
        before, process = partials(), installation.start(*command)
        eventually(lambda: partials() - before)
        process.send_signal(how)
        process.wait(60)
        return len(partials())

    with ThreadingHTTPServer(("127.0.0.1", 0), StallingHub) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        installation.env |= {
            "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
            "HF_HUB_CACHE": str(tmp_path / "hub"),
            "TAGKIN_MODEL_CACHE": str(tmp_path / "cache"),
            "TAGKIN_ENCODER": "",
            "no_proxy": "127.0.0.1",
        }
        # No program can tidy up after SIGKILL, so the next attempt does.
        assert [stop(["prepare-model"], signal.SIGKILL) for _ in range(2)] == [1, 1]
        assert stop(["prepare-model"], signal.SIGTERM) == 0
        assert stop(["worker"], signal.SIGINT) == 0
        hub.shutdown()
