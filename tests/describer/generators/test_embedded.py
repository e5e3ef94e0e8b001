import io
from contextlib import aclosing

import pytest
from PIL import Image

from vasari.core.errors import InvalidInput
from vasari.describer.generators import GeneratorSettings, Prompt, make_generator


@pytest.fixture(scope="module")
async def generator():
    generator = make_generator(GeneratorSettings())
    yield generator
    await generator.close()


async def finish(generator, prompt):
    *pieces, finished = [event async for event in generator.stream(prompt)]
    assert "".join(pieces).strip() == finished.text
    return finished


async def test_answers_from_the_picture(generator):
    file = io.BytesIO()
    Image.new("RGB", (300, 200), "red").save(file, "JPEG")
    finished = await finish(generator, Prompt("What colour is this? Answer in one word.", file.getvalue()))
    assert "red" in finished.text.lower()
    assert (finished.saw_picture, finished.truncated, finished.model) == (True, False, generator.model)
    assert finished.prompt_tokens > 64


async def test_stops_at_the_token_limit_and_survives_a_closed_stream(generator):
    prompt = Prompt("Describe and Contextualize the painting Ophelia", greedy=True, max_tokens=5)
    async with aclosing(generator.stream(prompt)) as events:
        first = await anext(events)
    finished = await finish(generator, prompt)
    assert finished.text.startswith(first)
    assert (finished.completion_tokens, finished.truncated, finished.saw_picture) == (5, True, False)


async def test_a_loop_is_ended_except_in_the_paper_methods(generator):
    text = "Continue: " + "The sky is grey. " * 30
    plain = await finish(generator, Prompt(text, greedy=True, max_tokens=60))
    guarded = await finish(generator, Prompt(text, max_tokens=60))
    assert plain.text.count("The sky is grey.") > 8
    assert guarded.text.count("The sky is grey.") == 1
    assert (plain.truncated, guarded.truncated) == (True, False)


async def test_a_bad_picture_is_refused(generator):
    with pytest.raises(InvalidInput, match="not a picture"):
        await finish(generator, Prompt("Describe it.", b"not a picture"))
