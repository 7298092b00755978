import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest
from safetensors.numpy import save

from annotator.vision.encoder import checkpoint, files
from annotator.vision.encoder.files import EncoderUnavailable, is_ready
from annotator.vision.encoder.preparing import prepare
from annotator.vision.encoder.running import Encoder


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
