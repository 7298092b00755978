"""Where the prepared encoder lives."""

import os
from pathlib import Path
from typing import Literal

from annotator.machine_cache import cache_folder

# onnxruntime reports to its makers unless told otherwise before it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

# "int8" is the fastest, but its sums saturate on x86 processors without VNNI, which get "uint8".
# Both are prepared, since a cache may move between machines. "fp32" is the exact reference.
Precision = Literal["int8", "uint8", "fp32"]

MODEL = "google/siglip2-base-patch16-224"
# Raise it when the prepared files change.
LAYOUT = 2
IMAGE_TOWER, TEXT_TOWER = "image-{}.onnx", "text-{}.onnx"
TOKEN_TABLE, PROBE = "tokens.float16", "saturation.onnx"
CHECKPOINT, TOKENIZER = "model.safetensors", "tokenizer.model"
SIDE, TEXT_LENGTH = 224, 64


class EncoderUnavailable(Exception):
    """The encoder cannot be used; the message gives the cause."""


def precisions(exact: bool) -> tuple[Precision, ...]:
    return ("fp32",) if exact else ("int8", "uint8")


def graph_folder(exact: bool = False) -> Path:
    return cache_folder() / f"siglip2-base-{32 if exact else 8}bit-{LAYOUT}"


def is_ready(exact: bool = False) -> bool:
    folder = graph_folder(exact)
    names = [TOKEN_TABLE, TOKENIZER, PROBE]
    for precision in precisions(exact):
        names += [IMAGE_TOWER.format(precision), TEXT_TOWER.format(precision)]
    return all(os.access(folder / name, os.R_OK) for name in names)
