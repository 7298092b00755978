"""Transformer layers, written as ONNX nodes in 32 or 8 bits."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import ValueInfoProto, helper, numpy_helper

from annotator.vision.encoder.files import Precision

Array = NDArray[Any]
# Takes a tensor's name in the checkpoint and the shape that it must have.
Weights = Callable[[str, tuple[int, ...]], Array]

WIDTH, HIDDEN, HEADS = 768, 3072, 12
FUSED = "com.microsoft"
# GELU never falls below this, so its output needs few of the 256 levels under zero.
GELU_FLOOR, GELU_ZERO = -0.17, 12


class Graph:
    """A model under construction. Values are named by strings, and shaped (1, tokens, width)."""

    def __init__(self, weights: Weights, precision: Precision) -> None:
        self.weights = weights
        self.precision = precision
        self._model = helper.make_model(
            helper.make_graph([], "tower", [], []),
            opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)],
            ir_version=9,
        )

    def op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        """Adds a node. An input that is not a value's name becomes a constant."""
        graph = self._model.graph
        names = []
        for value in inputs:
            if not isinstance(value, str):
                name = f"constant{len(graph.initializer)}"
                graph.initializer.append(numpy_helper.from_array(np.asarray(value), name))
                value = name
            names.append(value)
        output = f"{kind}{len(graph.node)}"
        graph.node.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def reshape(self, value: str, *shape: int) -> str:
        return self.op("Reshape", value, np.array(shape, np.int64))

    def finish(self, source: ValueInfoProto, outputs: Sequence[str]) -> bytes:
        self._model.graph.input.append(source)
        self._model.graph.output.extend(map(helper.make_empty_tensor_value_info, outputs))
        return bytes(self._model.SerializeToString())

    def affine(self, name: str, outputs: int, inputs: int = WIDTH) -> tuple[Array, Array]:
        return (
            self.weights(f"{name}.weight", (outputs, inputs)),
            self.weights(f"{name}.bias", (outputs,)),
        )

    def norm(self, value: str, name: str) -> str:
        gain, shift = (self.weights(f"{name}.{part}", (WIDTH,)) for part in ("weight", "bias"))
        return self.op("LayerNormalization", value, gain, shift, epsilon=1e-6)

    def linear(
        self, value: str, layers: Sequence[tuple[Array, Array]], after_gelu: bool = False
    ) -> list[str]:
        """Applies each (weight, bias) to the same value."""
        if self.precision != "fp32":
            levels, step, zero = self._quantise(value, after_gelu)
            products = [
                self.op("Mul", self._integer_product(levels, zero, weight), step)
                for weight, _ in layers
            ]
        else:
            products = [self.op("MatMul", value, weight.T) for weight, _ in layers]
        return [
            self.op("Add", product, bias)
            for product, (_, bias) in zip(products, layers, strict=True)
        ]

    def feed_forward(self, value: str, norm: str, name: str) -> str:
        (hidden,) = self.linear(self.norm(value, norm), [self.affine(f"{name}.fc1", HIDDEN)])
        hidden = self.op("FastGelu", hidden, domain=FUSED)
        (change,) = self.linear(hidden, [self.affine(f"{name}.fc2", WIDTH, HIDDEN)], True)
        return self.op("Add", value, change)

    def block(self, value: str, name: str) -> str:
        projections = self.linear(
            self.norm(value, f"{name}.layer_norm1"),
            [self.affine(f"{name}.self_attn.{part}_proj", WIDTH) for part in "qkv"],
        )
        mixed = self.op("MultiHeadAttention", *projections, num_heads=HEADS, domain=FUSED)
        (change,) = self.linear(mixed, [self.affine(f"{name}.self_attn.out_proj", WIDTH)])
        value = self.op("Add", value, change)
        return self.feed_forward(value, f"{name}.layer_norm2", f"{name}.mlp")

    def _quantise(self, value: str, after_gelu: bool) -> tuple[str, str, int]:
        """Gives each token its own step: with a shared one, a few huge tokens erase the rest."""
        if after_gelu:
            zero, least = GELU_ZERO, -GELU_FLOOR / GELU_ZERO
            peak = self.op("ReduceMax", value, axes=[2])
        else:
            zero, least = 128, 1e-9
            peak = self.op("ReduceMax", self.op("Abs", value), axes=[2])
        step = self.op("Max", self.op("Div", peak, np.float32(255 - zero)), np.float32(least))
        steps = self.reshape(step, -1)
        zeros = self.op("Expand", np.uint8(zero), self.op("Shape", steps))
        return self.op("QuantizeLinear", value, steps, zeros, axis=1), step, zero

    def _integer_product(self, levels: str, zero: int, weight: Array) -> str:
        steps = np.abs(weight).max(axis=1) / np.float32(127) + np.float32(1e-12)
        middle = np.int8(0) if self.precision == "int8" else np.uint8(128)
        integers = (np.rint(weight.T / steps) + middle).astype(middle.dtype)
        scales = (np.float32(1), steps, np.uint8(zero), middle)
        return self.op("MatMulIntegerToFloat", levels, integers, *scales, domain=FUSED)
