"""Prepares a graph for int8 by taking the mean out of what goes into each linear layer.

A few channels of a transformer's activations sit far from zero for every token, and use up most of the 8 bits.
Since xW + b = (x - m)W + (mW + b), removing them changes nothing in fp32, and about halves the error in int8.
"""

from collections import Counter
from pathlib import Path

import onnx
import onnxruntime
from onnx import helper, numpy_helper

from vasari.inference.model import Tensors


def centre(path: Path, sample: Tensors) -> onnx.ModelProto:
    """Load the model, and rewrite it with the means that `sample` gives."""
    model = onnx.load(path)
    graph = model.graph
    tensors = {tensor.name: tensor for tensor in graph.initializer}
    layers = _linear_layers(graph, tensors)
    means = _means(path, sorted({product.input[0] for product, _ in layers}), sample)
    for product, addition in layers:
        weights, bias = (numpy_helper.to_array(tensors[node.input[1]]) for node in (product, addition))
        addition.input[1] = f"{addition.output[0]}.bias"
        graph.initializer.append(numpy_helper.from_array(means[product.input[0]] @ weights + bias, addition.input[1]))
        product.input[0] += ".centred"
    graph.initializer.extend(numpy_helper.from_array(mean, f"{name}.mean") for name, mean in means.items())

    nodes = []
    for node in graph.node:
        nodes.append(node)
        nodes += [helper.make_node("Sub", [x, f"{x}.mean"], [f"{x}.centred"]) for x in node.output if x in means]
    graph.ClearField("node")
    graph.node.extend(nodes)
    return model


def _linear_layers(
    graph: onnx.GraphProto, tensors: dict[str, onnx.TensorProto]
) -> list[tuple[onnx.NodeProto, onnx.NodeProto]]:
    """Products with constant weights, each with the addition of its bias. Those that narrow would gain little."""
    uses = Counter(name for node in graph.node for name in node.input)
    additions = {node.input[0]: node for node in graph.node if node.op_type == "Add" and node.input[1] in tensors}
    products = (node for node in graph.node if node.op_type == "MatMul" and node.input[1] in tensors)
    return [
        (product, additions[product.output[0]])
        for product in products
        if product.output[0] in additions and uses[product.output[0]] == 1
        if len(shape := tensors[product.input[1]].dims) == 2 and shape[0] <= shape[1]
    ]


def _means(path: Path, names: list[str], sample: Tensors) -> Tensors:
    probe = onnx.load(path, load_external_data=False)
    probe.graph.output.extend(helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None) for name in names)
    probe_path = path.with_suffix(".probe.onnx")
    onnx.save(probe, probe_path)
    session = onnxruntime.InferenceSession(probe_path, providers=["CPUExecutionProvider"])
    probe_path.unlink()
    values = session.run(names, dict(sample))
    return {name: value.reshape(-1, value.shape[-1]).mean(axis=0) for name, value in zip(names, values, strict=False)}
