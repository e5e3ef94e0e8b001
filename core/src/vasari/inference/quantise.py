"""int8 matrix products with one scale per token.

ONNX Runtime's own dynamic quantisation takes one scale for a whole batch, so a row's result changes with its
batch-mates and with padding. A scale per token has neither fault, and stays closer to fp32.
"""

from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

# Without VNNI, pairs of products are summed in 16 bits, and full-range weights would overflow them.
WEIGHT_RANGE = 64
# Narrower products, such as the head that scores spans, cost nothing and are left exact.
MIN_COLUMNS = 16

_CONSTANTS: dict[str, NDArray[Any]] = {
    "int8.last_axis": np.array([-1], np.int64),
    "int8.step": np.array(1 / 127, np.float32),
    "int8.tiny": np.array(1e-12, np.float32),
    "int8.one": np.array(1, np.float32),
    "int8.zero_point": np.array(128, np.uint8),
}


def quantise(model: onnx.ModelProto) -> onnx.ModelProto:
    """Rewrite, in place, each product of activations with a constant matrix."""
    graph = model.graph
    tensors = {tensor.name: tensor for tensor in graph.initializer}
    added = dict(_CONSTANTS)
    nodes: list[onnx.NodeProto] = []
    quantised: set[str] = set()
    for node in graph.node:
        matrix = tensors.get(node.input[1]) if node.op_type == "MatMul" else None
        if matrix is None or len(matrix.dims) != 2 or matrix.dims[1] < MIN_COLUMNS:
            nodes.append(node)
            continue
        weights = numpy_helper.to_array(matrix)
        scale = np.maximum(np.abs(weights).max(axis=0), 1e-12) / WEIGHT_RANGE
        added[f"{matrix.name}.int8"] = np.rint(weights / scale).astype(np.int8)
        added[f"{matrix.name}.scale"] = scale.astype(np.float32)
        if node.input[0] not in quantised:
            quantised.add(node.input[0])
            nodes += _quantise_tokens(node.input[0])
        nodes += _product(node.input[0], matrix.name, node.output[0])

    used = {name for node in nodes for name in node.input}
    for position in reversed(range(len(graph.initializer))):
        if graph.initializer[position].name not in used:
            del graph.initializer[position]
    graph.initializer.extend(numpy_helper.from_array(array, name) for name, array in added.items())
    graph.ClearField("node")
    graph.node.extend(nodes)
    model.opset_import.append(helper.make_opsetid("com.microsoft", 1))
    return model


def _quantise_tokens(x: str) -> list[onnx.NodeProto]:
    return [
        helper.make_node("Abs", [x], [f"{x}.abs"]),
        helper.make_node("ReduceMax", [f"{x}.abs", "int8.last_axis"], [f"{x}.peak"]),
        helper.make_node("Max", [f"{x}.peak", "int8.tiny"], [f"{x}.range"]),
        helper.make_node("Mul", [f"{x}.range", "int8.step"], [f"{x}.scale"]),
        helper.make_node("Reciprocal", [f"{x}.scale"], [f"{x}.gain"]),
        helper.make_node("Mul", [x, f"{x}.gain"], [f"{x}.scaled"]),
        helper.make_node("QuantizeLinear", [f"{x}.scaled", "int8.one", "int8.zero_point"], [f"{x}.uint8"]),
    ]


def _product(x: str, matrix: str, output: str) -> list[onnx.NodeProto]:
    operands = [f"{x}.uint8", f"{matrix}.int8", "int8.one", f"{matrix}.scale", "int8.zero_point"]
    return [
        helper.make_node("MatMulIntegerToFloat", operands, [f"{output}.scaled"], domain="com.microsoft"),
        helper.make_node("Mul", [f"{output}.scaled", f"{x}.scale"], [output]),
    ]
