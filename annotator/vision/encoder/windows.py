"""Embeddings of parts of a photo, without a second pass through the image tower.

The tower ends by pooling its patches with attention. Given only some, it describes that part.
"""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from annotator.arrays import Floats, Mask
from annotator.memory import return_freed_memory
from annotator.vision.encoder import files
from annotator.vision.encoder.running import DIMENSIONS, open_session, session_options


def embed_windows(patches: Floats, windows: Mask) -> Floats:
    """From patch features (14, 14, 768) and windows (n, 14, 14) to unit embeddings (n, 768)."""
    # Unsigned weights are right on every processor, and the head is too small for speed to matter.
    head = _pooling_head(files.graph_folder() / files.IMAGE_TOWER.format("uint8"))
    name = head.get_inputs()[0].name
    pooled = np.array([head.run(None, {name: patches[one][None]})[0].ravel() for one in windows])
    return np.asarray(pooled / np.linalg.norm(pooled, axis=1, keepdims=True), np.float32)


@cache
def _pooling_head(tower: Path) -> Any:
    session = open_session(_after_patches(tower), session_options(1))
    return_freed_memory()
    return session


def _after_patches(tower: Path) -> bytes:
    """The tower's graph from its second output, the patches, to its first."""
    import onnx

    model = onnx.load(tower)
    embedding, patches = model.graph.output
    start = next(at for at, node in enumerate(model.graph.node) if patches.name in node.output)
    nodes = model.graph.node[start + 1 :]
    used = {name for node in nodes for name in node.input}
    source = onnx.helper.make_tensor_value_info(
        patches.name, onnx.TensorProto.FLOAT, [1, "patches", DIMENSIONS]
    )
    constants = [one for one in model.graph.initializer if one.name in used]
    graph = onnx.helper.make_graph(nodes, "head", [source], [embedding], constants)
    head = onnx.helper.make_model(
        graph, opset_imports=model.opset_import, ir_version=model.ir_version
    )
    return bytes(head.SerializeToString())
