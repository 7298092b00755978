"""Turns the published YuNet and SFace into graphs that onnxruntime runs quickly."""

from pathlib import Path

import numpy as np
import onnx
from google.protobuf.message import DecodeError
from onnx import numpy_helper


def convert(published: Path, target: Path, any_size: bool) -> None:
    try:
        model = onnx.load(published)
    except DecodeError as error:
        raise ValueError(f"{published} is not an ONNX model") from error
    graph = model.graph
    # SFace lists its weights as inputs, which keeps them from being treated as constants.
    del graph.input[1:]
    del graph.value_info[:]
    if any_size:
        for axis, name in ((2, "height"), (3, "width")):
            graph.input[0].type.tensor_type.shape.dim[axis].dim_param = name
        for output in graph.output:
            output.type.tensor_type.shape.dim[1].dim_param = f"{output.name} anchors"
    _dequantise(graph)
    onnx.save(model, target)


def _dequantise(graph: onnx.GraphProto) -> None:
    """The makers' 8-bit builds would unpack their weights on every run."""
    weights = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    for node in [node for node in graph.node if node.op_type == "DequantizeLinear"]:
        options = {attribute.name: attribute.i for attribute in node.attribute}
        values, *by_block = (weights[name].astype(np.float32) for name in node.input)
        axis = options.get("axis", 1)
        blocks = np.arange(values.shape[axis]) // options["block_size"]
        scale, zero = (array.take(blocks, axis) for array in by_block)
        weights[node.output[0]] = (values - zero) * scale
        graph.node.remove(node)
    used = {name for node in graph.node for name in node.input}
    del graph.initializer[:]
    graph.initializer.extend(
        numpy_helper.from_array(array, name) for name, array in weights.items() if name in used
    )
