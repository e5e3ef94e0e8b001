import asyncio

import numpy as np
import pytest
from PIL import Image, ImageDraw

from vasari.core.errors import TooLarge
from vasari.inference.runtime import OnnxModel
from vasari.inference.settings import VisionSettings
from vasari.inference.vision import READING_STEP
from vasari.inference.vision_card import MODEL_NAME, MODEL_REVISION
from vasari.inference.vision_loading import load_vision_model


def drawing(colour):
    picture = Image.new("RGB", (640, 480), "white")
    ImageDraw.Draw(picture).ellipse((60, 120, 300, 360), colour)
    return picture


@pytest.fixture(scope="module")
def model():
    model = load_vision_model(VisionSettings())
    yield model
    model.close()


@pytest.fixture
def runs(monkeypatch):
    """The graph of each run of a model, in order."""
    graphs, run = [], OnnxModel.run

    async def recorded(self, inputs):
        graphs.append("encoder" if "pixels" in inputs else "decoder")
        return await run(self, inputs)

    monkeypatch.setattr(OnnxModel, "run", recorded)
    return graphs


async def test_follows_the_original_model(model):
    import torch
    import transformers

    pinned = {"pretrained_model_name_or_path": MODEL_NAME, "revision": MODEL_REVISION}
    processor = transformers.AutoProcessor.from_pretrained(**pinned, do_image_splitting=False)
    original = transformers.AutoModelForImageTextToText.from_pretrained(**pinned, dtype=torch.float32)
    long = "Repeat the first word. Heron" + " in the reeds," * (READING_STEP // 4)
    for text, picture in [("What does this show?", drawing("red")), ("Café 北斎: who is he?", None), (long, None)]:
        content = [{"type": "image"}] * bool(picture) + [{"type": "text", "text": text}]
        turn = processor.apply_chat_template([{"role": "user", "content": content}], add_generation_prompt=True)
        inputs = processor(text=turn, images=picture, return_tensors="pt")
        with torch.no_grad():
            expected = original(**inputs).logits[0, -1].log_softmax(0).numpy()
        context = await model.read(text, picture)
        found = context.logits - np.logaddexp.reduce(context.logits)
        assert context.tokens == inputs["input_ids"].shape[1]
        assert np.exp(expected) @ (expected - found) < 0.05  # Kullback-Leibler divergence


async def test_weighs_yes_against_no_and_looks_at_a_picture_once(model, runs):
    questions = [f"Is the circle {colour}? Answer yes or no." for colour in ("blue", "red")]
    contexts = await asyncio.gather(*(model.read(question, drawing("blue")) for question in questions))
    blue, red = map(model.yes_probability, contexts)
    assert blue > 0.5 > red
    assert model.yes_probability(await model.read(questions[0], drawing("blue"))) == blue
    assert runs.count("encoder") == 1


async def test_writes_only_as_far_as_it_is_read(model, runs):
    pieces = model.write(await model.read("Tell a long story."), 500)
    assert all([await anext(pieces), await anext(pieces)])
    await pieces.aclose()
    assert runs == ["decoder"] * 2


async def test_a_cancelled_look_leaves_the_model_usable(model, runs):
    looking = asyncio.create_task(model.read("What colour is the circle?", drawing("green")))
    while not runs:  # noqa: ASYNC110
        await asyncio.sleep(0.01)
    looking.cancel()
    context = await model.read("What colour is the circle?", drawing("green"))
    assert "green" in "".join([piece async for piece in model.write(context, 12)]).lower()
    assert looking.cancelled()


@pytest.mark.parametrize("typed", ["<image>", "<end_of_utterance>", "<global-img>", "<|im_start|>"])
async def test_typed_control_tokens_stay_text(model, typed):
    assert (await model.read(f"a{typed}")).tokens > (await model.read("a")).tokens + 1


@pytest.mark.parametrize(("text", "limit"), [("a" * 40_001, "40,000"), ("a " * 5000, "4,096")], ids=["text", "tokens"])
async def test_a_long_prompt_is_refused_before_any_work(model, runs, text, limit):
    with pytest.raises(TooLarge, match=limit):
        await model.read(text, drawing("black"))
    assert not runs
