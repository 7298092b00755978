import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from annotator.vision.encoder import files, preparing, running
from annotator.vision.encoder.running import Encoder, open_session, session_options
from annotator.vision.encoder.towers import image_tower
from tests.vision.encoder.reference import TEXTS, VECTORS, pictures


def cosines(a, b):
    return (a * b).sum(axis=-1) / np.linalg.norm(a, axis=-1) / np.linalg.norm(b, axis=-1)


@pytest.fixture(scope="module")
def encoder():
    preparing.prepare(None, lambda done, step: None)
    return Encoder()


@pytest.mark.parametrize("precision", [None, "uint8"])
def test_matches_transformers(encoder, precision):
    encoder = Encoder(precision=precision) if precision else encoder
    reference = {name: array.astype(np.float32) for name, array in np.load(VECTORS).items()}
    embeddings, patches = zip(*map(encoder.embed_image, pictures()), strict=True)
    assert np.allclose(np.linalg.norm(embeddings, axis=1), 1, atol=1e-4)
    # Flat drawings are the worst case for 8 bits; photos come closer.
    assert cosines(np.array(embeddings), reference["images"]).min() > 0.975
    assert cosines(patches[0].mean(axis=1), reference["patch_rows"]).mean() > 0.9
    assert cosines(encoder.embed_texts(TEXTS), reference["texts"]).min() > 0.995


def test_a_processor_that_saturates_gets_unsigned_weights(encoder, monkeypatch):
    class Saturating:
        def run(self, outputs, inputs):
            return [np.full(64, 0.5)]

    opened = []
    monkeypatch.setattr(
        running, "open_session", lambda path, options: opened.append(path.name) or Saturating()
    )
    Encoder()._part(files.IMAGE_TOWER)
    assert opened[-1] == "image-uint8.onnx"


def test_8_bits_agree_with_32_on_a_graph_of_another_size():
    def weights(name, shape):
        values = np.random.default_rng(list(name.encode())).standard_normal(shape, np.float32)
        return values * np.float32(0.02) + np.float32("norm" in name and "weight" in name)

    pixels = {"pixels": np.asarray(pictures()[0].resize((224, 224)))}
    exact, rough = (
        open_session(image_tower(weights, precision, patch=32, layers=1), session_options(1)).run(
            None, pixels
        )
        for precision in ("fp32", "uint8")
    )
    assert exact[1].shape == (1, 49, 768)
    assert 0.999 < cosines(exact[0], rough[0]).item() < 1


def test_any_text_is_embedded(encoder):
    vectors = encoder.embed_texts(["Dog", " dog\n", "", "\udce9\x00", "<eos>", "x" * 1_000_000])
    assert np.array_equal(vectors[0], vectors[1])
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-4)
    assert encoder.embed_keywords([]).shape == (0, 768)


def test_threads_share_it_while_the_text_tower_is_dropped(encoder):
    expected = encoder.embed_keywords(["house"])
    with ThreadPoolExecutor(3) as pool:
        results = [pool.submit(encoder.embed_keywords, ["house"]) for _ in range(4)]
        encoder.drop_text_tower()
    assert all(np.array_equal(result.result(), expected) for result in results)


def test_a_prepared_encoder_opens_no_socket_and_loads_no_builder(encoder):
    script = """
import os, sys
sys.addaudithook(lambda event, _: event.startswith("socket.") and os._exit(3))
from annotator.vision.encoder import files, preparing
preparing.prepare(None, print)
assert "numpy" not in sys.modules
from annotator.vision.encoder.running import Encoder
Encoder().embed_texts(["dog"])
assert not {"onnx", "huggingface_hub"} & set(sys.modules)
assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"
"""
    subprocess.run([sys.executable, "-c", script], check=True)
