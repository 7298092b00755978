"""Fetches the published model and converts it to the files that Tagkin runs."""

import os
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from safetensors import SafetensorError, safe_open
from sentencepiece import SentencePieceProcessor

from annotator import hub
from annotator.progress import Progress
from annotator.vision.encoder import files
from annotator.vision.encoder.files import MODEL, EncoderUnavailable, Precision
from annotator.vision.encoder.layers import WIDTH, Array
from annotator.vision.encoder.running import fastest_precision, open_session, session_options
from annotator.vision.encoder.towers import image_tower, saturation_probe, text_tower

REVISION = "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2"
VOCABULARY, TABLE_ROWS = 256_000, 8000


def download(progress: Progress) -> Path:
    """The folder, in Hugging Face's own cache, that holds the model."""
    step = "Downloading the encoder (1.5 GB, once)"
    try:
        paths = hub.download(MODEL, REVISION, (files.TOKENIZER, files.CHECKPOINT), step, progress)
    except OSError as error:
        raise EncoderUnavailable(
            f"The encoder could not be downloaded: {error} Check the connection, or set "
            f"TAGKIN_ENCODER to a folder that holds the files of {MODEL}."
        ) from error
    return paths[0].parent


def convert(source: Path, target: Path, precisions: Iterable[Precision]) -> None:
    for name in (files.CHECKPOINT, files.TOKENIZER):
        if not (source / name).is_file():
            raise EncoderUnavailable(f"{source} has no {name}; it must hold the files of {MODEL}.")

    def weights(name: str, shape: tuple[int, ...], rows: slice = slice(None)) -> Array:
        # Opened for each read, so that the whole file is never mapped into memory at once.
        with safe_open(source / files.CHECKPOINT, "np") as checkpoint:
            tensor = checkpoint.get_slice(name)
            if tuple(tensor.get_shape()) != shape:
                raise SafetensorError(f"{name} has another shape")
            return np.asarray(tensor[rows], np.float32)

    table = "text_model.embeddings.token_embedding.weight", (VOCABULARY, WIDTH)
    try:
        SentencePieceProcessor(model_proto=(source / files.TOKENIZER).read_bytes())
        _write(target / files.TOKENIZER, [(source / files.TOKENIZER).read_bytes()])
        _write(target / files.PROBE, [saturation_probe()])
        for precision in precisions:
            save = _pack if precision == fastest_precision(target) else _write
            save(target / files.IMAGE_TOWER.format(precision), [image_tower(weights, precision)])
            save(target / files.TEXT_TOWER.format(precision), [text_tower(weights, precision)])
        _write(
            target / files.TOKEN_TABLE,
            (
                weights(*table, slice(start, start + TABLE_ROWS)).astype(np.float16).tobytes()
                for start in range(0, VOCABULARY, TABLE_ROWS)
            ),
        )
    except (SafetensorError, RuntimeError) as error:
        raise EncoderUnavailable(
            f"The files in {source} are damaged, or are not those of {MODEL}: {error}"
        ) from error


def _pack(path: Path, chunks: Iterable[bytes]) -> None:
    """Saves the weights as this processor's kernels lay them out, for all processes to map.

    Another processor, or another onnxruntime, packs a copy of its own instead.
    """
    from onnxruntime import GraphOptimizationLevel

    options, weights = session_options(1), path.with_suffix(".weights")
    options.optimized_model_filepath = str(path)
    # The level above this one suits only the processor that it ran on.
    options.graph_optimization_level = GraphOptimizationLevel.ORT_ENABLE_EXTENDED
    settings = {
        "session.optimized_model_external_initializers_file_name": weights.name,
        "session.save_external_prepacked_constant_initializers": "1",
    }
    for name, value in settings.items():
        options.add_session_config_entry(name, value)
    try:
        open_session(b"".join(chunks), options)
    except Exception as error:  # onnxruntime's errors share no other base.
        raise OSError(f"{path.name} could not be saved: {error}") from error
    for written in (path, weights):
        with written.open("rb") as file:
            os.fsync(file.fileno())


def _write(path: Path, chunks: Iterable[bytes]) -> None:
    with path.open("wb") as file:
        file.writelines(chunks)
        file.flush()
        os.fsync(file.fileno())
