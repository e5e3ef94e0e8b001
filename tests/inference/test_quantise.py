import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

from vasari.inference.model import ModelInfo
from vasari.inference.quantise import quantise
from vasari.inference.runtime import OnnxModel

RANDOM = np.random.default_rng(0)
WEIGHTS = RANDOM.normal(size=(64, 32)).astype(np.float32)
# Tokens of very different sizes, and one of zeros, are what one shared scale gets wrong.
TOKENS = (RANDOM.normal(size=(4, 5, 64)) * np.array([0, 0.01, 1, 100])[:, None, None]).astype(np.float32)


@pytest.fixture
def product(tmp_path):
    graph = helper.make_graph(
        [helper.make_node("MatMul", ["x", "w"], ["y"])],
        "product",
        [helper.make_tensor_value_info("x", TensorProto.FLOAT, ["rows", "tokens", 64])],
        [helper.make_tensor_value_info("y", TensorProto.FLOAT, ["rows", "tokens", 32])],
        [numpy_helper.from_array(WEIGHTS, "w")],
    )
    model = quantise(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)], ir_version=10))
    assert "MatMul" not in [node.op_type for node in model.graph.node]
    onnx.save(model, tmp_path / "model.onnx")
    return OnnxModel(tmp_path / "model.onnx", ModelInfo("product", "1", "int8"))


async def test_every_token_stays_close_to_fp32(product):
    exact = TOKENS @ WEIGHTS
    error = (await product.run({"x": TOKENS}))["y"] - exact
    assert (np.linalg.norm(error, axis=-1) <= 0.03 * np.linalg.norm(exact, axis=-1)).all()


async def test_a_row_is_the_same_alone_and_in_a_batch(product):
    together = (await product.run({"x": TOKENS}))["y"]
    np.testing.assert_array_equal((await product.run({"x": TOKENS[1:2]}))["y"][0], together[1])
