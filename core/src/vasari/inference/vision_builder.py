"""Writes an ONNX graph, node by node, over the weights of a safetensors file."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper
from safetensors import safe_open

# Weights and activations have a scale for each run of this many values, so that an outlier spoils only its own run.
BLOCK = 32

Shape = Sequence[int | str]


class Graph:
    def __init__(self, weights: Path, *, block_int8: bool = False) -> None:
        self._weights: Any = safe_open(weights, "numpy")
        self._block_int8 = block_int8
        opsets = [helper.make_opsetid("", 18), helper.make_opsetid("com.microsoft", 1)]
        self.model = helper.make_model(helper.make_graph([], "vision", [], []), opset_imports=opsets, ir_version=10)
        self._graph = self.model.graph

    def weight(self, name: str) -> NDArray[np.float32]:
        return np.asarray(self._weights.get_tensor(name), np.float32)

    def constant(self, array: NDArray[Any]) -> str:
        name = f"constant.{len(self._graph.initializer)}"
        self._graph.initializer.append(numpy_helper.from_array(array, name))
        return name

    def input(self, name: str, kind: int, shape: Shape) -> str:
        self._graph.input.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def output(self, value: str, name: str, shape: Shape) -> None:
        if value != name:
            self._graph.node.append(helper.make_node("Identity", [value], [name]))
        self._graph.output.append(helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, shape))

    def op(self, kind: str, *operands: str | NDArray[Any], also: Sequence[str] = (), **attributes: Any) -> str:
        """Add a node and return its first output. `also` names its other outputs."""
        names = [operand if isinstance(operand, str) else self.constant(operand) for operand in operands]
        result = f"{kind}.{len(self._graph.node)}"
        self._graph.node.append(helper.make_node(kind, names, [result, *also], **attributes))
        return result

    def linear(self, x: str, *layers: str) -> str:
        """Apply linear layers side by side, as one product."""
        matrix = np.concatenate([self.weight(f"{layer}.weight") for layer in layers])
        product = self._int8_product(x, matrix) if self._block_int8 else self.op("MatMul", x, matrix.T)
        if f"{layers[0]}.bias" not in set(self._weights.keys()):
            return product
        return self.op("Add", product, np.concatenate([self.weight(f"{layer}.bias") for layer in layers]))

    def _int8_product(self, x: str, matrix: NDArray[np.float32]) -> str:
        outputs, inputs = matrix.shape
        blocks = matrix.reshape(outputs, -1, BLOCK)
        scales = np.maximum(np.abs(blocks).max(axis=-1), np.float32(1e-12)) / 127
        values = (np.rint(blocks / scales[..., None]) + 128).astype(np.uint8)
        layout = {"K": inputs, "N": outputs, "bits": 8, "block_size": BLOCK, "accuracy_level": 4}
        return self.op("MatMulNBits", x, values, scales, domain="com.microsoft", **layout)
