"""Where the prepared face models live."""

import os
from pathlib import Path

from annotator.vision.encoder.files import graph_folder

# Raise it when the prepared files change.
LAYOUT = 1
DETECTOR, RECOGNISER = "yunet.onnx", "sface.onnx"
DIMENSIONS = 128


def folder() -> Path:
    return graph_folder().with_name(f"faces-{LAYOUT}")


def is_ready() -> bool:
    return all(os.access(folder() / name, os.R_OK) for name in (DETECTOR, RECOGNISER))
