"""The two SigLIP towers as ONNX graphs, built straight from the checkpoint's tensors."""

import numpy as np
from onnx import TensorProto, helper

from annotator.vision.encoder.files import SIDE, TEXT_LENGTH, Precision
from annotator.vision.encoder.layers import HEADS, WIDTH, Graph, Weights


def image_tower(weights: Weights, precision: Precision, patch: int = 16, layers: int = 12) -> bytes:
    """From "pixels" (224, 224, 3) uint8 to the embedding (1, 1, 768) and patches (1, n, 768)."""
    graph = Graph(lambda name, shape: weights(f"vision_model.{name}", shape), precision)
    across = SIDE // patch
    cells = graph.reshape("pixels", across, patch, across, patch * 3)
    cells = graph.reshape(graph.op("Transpose", cells, perm=[0, 2, 1, 3]), 1, across**2, -1)
    cells = graph.op("Sub", graph.op("Cast", cells, to=TensorProto.FLOAT), np.float32(127.5))
    filters = graph.weights("embeddings.patch_embedding.weight", (WIDTH, 3, patch, patch))
    filters = filters.transpose(2, 3, 1, 0).reshape(-1, WIDTH) / np.float32(127.5)
    offsets = graph.weights("embeddings.patch_embedding.bias", (WIDTH,)) + graph.weights(
        "embeddings.position_embedding.weight", (across**2, WIDTH)
    )
    tokens = graph.op("Add", graph.op("MatMul", cells, filters), offsets)
    patches = graph.norm(_blocks(graph, tokens, layers), "post_layernorm")
    embedding = graph.feed_forward(_pool(graph, patches), "head.layernorm", "head.mlp")
    source = helper.make_tensor_value_info("pixels", TensorProto.UINT8, [SIDE, SIDE, 3])
    return graph.finish(source, [embedding, patches])


def text_tower(weights: Weights, precision: Precision, layers: int = 12) -> bytes:
    """From "tokens" (1, 64, 768), rows of the token table, to the embedding (1, 1, 768)."""
    graph = Graph(lambda name, shape: weights(f"text_model.{name}", shape), precision)
    positions = graph.weights("embeddings.position_embedding.weight", (TEXT_LENGTH, WIDTH))
    tokens = _blocks(graph, graph.op("Add", "tokens", positions), layers)
    last = graph.op("Gather", tokens, np.array([TEXT_LENGTH - 1], np.int64), axis=1)
    outputs = graph.linear(graph.norm(last, "final_layer_norm"), [graph.affine("head", WIDTH)])
    source = helper.make_tensor_value_info("tokens", TensorProto.FLOAT, [1, TEXT_LENGTH, WIDTH])
    return graph.finish(source, outputs)


def saturation_probe() -> bytes:
    """Averages "ones" (1, 16, 768) with the largest 8-bit values, so it must return ones."""
    graph = Graph(lambda name, shape: np.full(shape, 1 / WIDTH, np.float32), "int8")
    layer = graph.weights("mean", (64, WIDTH)), np.zeros(64, np.float32)
    source = helper.make_tensor_value_info("ones", TensorProto.FLOAT, [1, 16, WIDTH])
    return graph.finish(source, graph.linear("ones", [layer]))


def _blocks(graph: Graph, tokens: str, layers: int) -> str:
    for layer in range(layers):
        tokens = graph.block(tokens, f"encoder.layers.{layer}")
    return tokens


def _pool(graph: Graph, patches: str) -> str:
    """Attention from one learned probe.

    The probe is constant, so it is folded into the keys' weights, and the patches are averaged
    before they are projected to values: the same result for a two-hundredth of the work.
    """
    size = WIDTH // HEADS
    weight = graph.weights("head.attention.in_proj_weight", (3 * WIDTH, WIDTH))
    to_query, to_key, to_value = weight.reshape(3, HEADS, size, WIDTH)
    bias = graph.weights("head.attention.in_proj_bias", (3 * WIDTH,)).reshape(3, HEADS, size)
    query = (to_query @ graph.weights("head.probe", (1, 1, WIDTH)).ravel() + bias[0]) / size**0.5
    scores = graph.op("MatMul", patches, np.einsum("hs,hsw->wh", query, to_key))
    shares = graph.op("Transpose", graph.op("Softmax", scores, axis=1), perm=[2, 0, 1])
    values = graph.op("MatMul", graph.op("MatMul", shares, patches), to_value.transpose(0, 2, 1))
    values = graph.op("Add", graph.reshape(values, 1, 1, WIDTH), bias[2].ravel())
    return graph.linear(values, [graph.affine("head.attention.out_proj", WIDTH)])[0]
