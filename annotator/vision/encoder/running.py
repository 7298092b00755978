"""Runs the prepared encoder: photos and texts become points in one space."""

import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from annotator.arrays import Floats
from annotator.memory import return_freed_memory
from annotator.vision.encoder import files
from annotator.vision.encoder.files import SIDE, TEXT_LENGTH, EncoderUnavailable, Precision
from annotator.wording import tidy

DIMENSIONS = 768
# Their mean ranks photos better than either alone.
KEYWORD_FORMS = ("{}", "a photo of a {}.")
END_TOKEN = 1


def session_options(threads: int) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # Each would hold on to tens of megabytes, for no gain in speed.
    options.enable_cpu_mem_arena = options.enable_mem_pattern = False
    # Idle threads would otherwise spin on cores that other workers need.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return options


def open_session(graph: Path | bytes, options: Any) -> Any:
    import onnxruntime

    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


def fastest_precision(folder: Path) -> Precision:
    """Of those that this processor computes correctly."""
    probe = open_session(folder / files.PROBE, session_options(1))
    (means,) = probe.run(None, {"ones": np.ones((1, 16, DIMENSIONS), np.float32)})
    return "int8" if np.allclose(means, 1, atol=0.01) else "uint8"


class Encoder:
    """Each tower is loaded on first use. Safe to share between threads.

    By default it takes the fastest precision that this processor computes correctly.
    """

    def __init__(self, threads: int = 1, precision: Precision | None = None) -> None:
        self._threads = threads
        self._precision = precision
        self._folder = files.graph_folder(exact=precision == "fp32")
        self._loaded: dict[str, Any] = {}
        self._lock = threading.Lock()

    def embed_image(self, image: Image.Image) -> tuple[Floats, Floats]:
        """The unit embedding (768,) and the patch features (14, 14, 768)."""
        pixels = np.asarray(image.convert("RGB").resize((SIDE, SIDE), Image.Resampling.BILINEAR))
        embedding, patches = self._part(files.IMAGE_TOWER).run(None, {"pixels": pixels})
        return _unit(embedding), patches.reshape(14, 14, DIMENSIONS)

    def embed_texts(self, texts: Sequence[str]) -> Floats:
        """(texts, 768) unit embeddings. Only the first 63 tokens of a text count."""
        embeddings = np.empty((len(texts), DIMENSIONS), np.float32)
        for row, text in enumerate(texts):
            tower = self._part(files.TEXT_TOWER)
            embeddings[row] = _unit(tower.run(None, {"tokens": self._token_vectors(text)})[0])
        return embeddings

    def embed_keywords(self, names: Sequence[str]) -> Floats:
        """(names, 768) unit embeddings of what a photo with each keyword would show."""
        sums = sum(
            self.embed_texts([form.format(name) for name in names]) for form in KEYWORD_FORMS
        )
        return np.asarray(sums / np.linalg.norm(sums, axis=1, keepdims=True), np.float32)

    def rarity(self, word: str) -> int | None:
        """The word's place in the tokenizer's list, commonest first; None if it is not listed."""
        tokenizer = self._part(files.TOKENIZER)
        place: int = tokenizer.piece_to_id(f"\u2581{word}")
        return None if place == tokenizer.unk_id() else place

    def drop_text_tower(self) -> None:
        """Frees its memory until the next text."""
        with self._lock:
            self._loaded.pop(files.TEXT_TOWER, None)
            self._loaded.pop(files.TOKENIZER, None)
        return_freed_memory()

    def _token_vectors(self, text: str) -> Floats:
        ids = self._part(files.TOKENIZER).encode(tidy(text[: 32 * TEXT_LENGTH]).lower())
        ids = [*ids[: TEXT_LENGTH - 1], END_TOKEN]
        vectors = np.empty((1, TEXT_LENGTH, DIMENSIONS), np.float16)
        # The table is 390 MB, so only the rows in use are read.
        with (self._folder / files.TOKEN_TABLE).open("rb", buffering=0) as table:
            for vector, token in zip(vectors[0], ids + [0] * TEXT_LENGTH, strict=False):
                table.seek(token * vector.nbytes)
                table.readinto(vector.data)
        return vectors.astype(np.float32)

    def _part(self, name: str) -> Any:
        with self._lock:
            if name not in self._loaded:
                self._loaded[name] = self._load(name)
            return self._loaded[name]

    def _load(self, name: str) -> Any:
        if not files.is_ready(exact=self._precision == "fp32"):
            raise EncoderUnavailable("The encoder has not been prepared yet.")
        if name == files.TOKENIZER:
            from sentencepiece import SentencePieceProcessor

            return SentencePieceProcessor(model_proto=(self._folder / name).read_bytes())
        self._precision = self._precision or fastest_precision(self._folder)
        graph = self._folder / name.format(self._precision)
        session = open_session(graph, session_options(self._threads))
        return_freed_memory()
        return session


def _unit(output: Floats) -> Floats:
    return np.asarray(output.ravel() / np.linalg.norm(output), np.float32)
