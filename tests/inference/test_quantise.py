import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

from vasari.inference.centring import centre
from vasari.inference.model import ModelInfo
from vasari.inference.quantise import quantise
from vasari.inference.runtime import OnnxModel

RANDOM = np.random.default_rng(0)
WEIGHTS = RANDOM.normal(size=(64, 64)).astype(np.float32)
# Tokens of very different sizes, and one of zeros, are what one shared scale gets wrong.
TOKENS = (RANDOM.normal(size=(4, 5, 64)) * np.array([0, 0.01, 1, 100])[:, None, None]).astype(np.float32)


@pytest.fixture
def linear(tmp_path):
    graph = helper.make_graph(
        [
            helper.make_node("Neg", ["x"], ["h"]),
            helper.make_node("MatMul", ["h", "w"], ["product"]),
            helper.make_node("Add", ["product", "b"], ["y"]),
        ],
        "linear",
        [helper.make_tensor_value_info("x", TensorProto.FLOAT, ["rows", "tokens", 64])],
        [helper.make_tensor_value_info("y", TensorProto.FLOAT, ["rows", "tokens", 64])],
        [numpy_helper.from_array(WEIGHTS, "w"), numpy_helper.from_array(np.ones(64, np.float32), "b")],
    )
    onnx.save(
        helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)], ir_version=10), tmp_path / "fp32.onnx"
    )
    return tmp_path / "fp32.onnx"


async def run_in_int8(model, folder, tokens):
    assert "MatMul" not in [node.op_type for node in quantise(model).graph.node]
    onnx.save(model, folder / "int8.onnx")
    return (await OnnxModel(folder / "int8.onnx", ModelInfo("linear", "1", "int8")).run({"x": tokens}))["y"]


async def test_every_token_stays_close_to_fp32(linear):
    product = -TOKENS @ WEIGHTS
    error = await run_in_int8(onnx.load(linear), linear.parent, TOKENS) - (product + 1)
    assert (np.linalg.norm(error, axis=-1) <= 0.03 * np.linalg.norm(product, axis=-1)).all()


async def test_a_row_is_the_same_alone_and_in_a_batch(linear):
    together = await run_in_int8(onnx.load(linear), linear.parent, TOKENS)
    np.testing.assert_array_equal(await run_in_int8(onnx.load(linear), linear.parent, TOKENS[1:2]), together[1:2])


async def test_centring_removes_the_error_that_an_offset_channel_causes(linear):
    sample, tokens = np.random.default_rng(1).normal(size=(2, 1, 50, 64)).astype(np.float32)
    sample[..., 7] += 100
    tokens[..., 7] += 100
    exact = -tokens @ WEIGHTS + 1
    plain = await run_in_int8(onnx.load(linear), linear.parent, tokens)
    centred = await run_in_int8(centre(linear, {"x": sample}), linear.parent, tokens)
    assert np.abs(centred - exact).mean() < np.abs(plain - exact).mean() / 5
