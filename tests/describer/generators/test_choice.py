import asyncio
import subprocess
import sys
import threading
import time

import pytest

from vasari.core.context import Call, calling
from vasari.core.errors import DeadlineExceeded, Misconfigured, Unavailable
from vasari.describer.generators import Finished, GeneratorSettings, Prompt, make_generator
from vasari.describer.generators.deferred import DeferredGenerator
from vasari.describer.generators.prompts import general_prompt, question_prompt

SERVER = {"llm_url": "http://127.0.0.1/v1", "llm_model": "m"}


def test_the_papers_prompts():
    assert general_prompt("Ophelia") == "Describe and Contextualize the painting Ophelia"
    assert question_prompt("Ophelia", "Who painted it?") == "Painting Ophelia Who painted it?"


def test_an_ambient_key_switches_nothing_on(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "ambient")
    generator = make_generator(GeneratorSettings.load())
    assert (generator.embedded, generator.model) == (True, "HuggingFaceTB/SmolVLM-256M-Instruct")


def test_making_a_generator_imports_nothing_heavy():
    script = (
        "import sys; from vasari.describer.generators import *;"
        f"make_generator(GeneratorSettings()); make_generator(GeneratorSettings(**{SERVER}));"
        "print({'openai', 'torch', 'onnxruntime', 'transformers'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


@pytest.mark.parametrize(
    ("values", "named"),
    [
        ({"llm_url": SERVER["llm_url"]}, "VASARI_LLM_MODEL"),
        ({"llm_model": "m"}, "VASARI_LLM_URL"),
        ({"llm_api_key": "secret"}, "VASARI_LLM_URL"),
        (SERVER | {"llm_url": "localhost:11434"}, "VASARI_LLM_URL"),
        (SERVER | {"llm_url": "http://me:secret@127.0.0.1/v1"}, "VASARI_LLM_API_KEY"),
        (SERVER | {"llm_url": "http://127.0.0.1/v1/chat/completions"}, "base address"),
        (SERVER | {"llm_api_key": "“secret”"}, "VASARI_LLM_API_KEY"),
        ({"llm_max_tokens": 0}, "VASARI_LLM_MAX_TOKENS"),
    ],
)
def test_bad_settings_are_named_and_not_echoed(values, named):
    with pytest.raises(Misconfigured, match=named) as caught:
        GeneratorSettings.load(**values)
    assert "secret" not in str(caught.value)


class Echo:
    async def stream(self, prompt):
        yield Finished(prompt.text, "echo")


async def echo(generator):
    return [event async for event in generator.stream(Prompt("hello"))][-1].text


async def test_one_load_outlives_an_impatient_caller():
    loads, release = [], threading.Event()

    def build(settings):
        loads.append(release.wait())
        return Echo()

    generator = DeferredGenerator(GeneratorSettings(), build)
    try:
        with calling(Call(deadline=time.monotonic() + 0.05)), pytest.raises(DeadlineExceeded, match="loading"):
            await echo(generator)
    finally:
        release.set()
    assert await asyncio.gather(echo(generator), echo(generator)) == ["hello", "hello"]
    assert len(loads) == 1


async def test_a_failed_load_is_tried_again():
    faults = [Unavailable("The hub is down."), ModuleNotFoundError(name="openai")]

    def build(settings):
        if faults:
            raise faults.pop()
        return Echo()

    generator = DeferredGenerator(GeneratorSettings(), build)
    with pytest.raises(Misconfigured, match="needs openai"):
        await echo(generator)
    with pytest.raises(Unavailable):
        await echo(generator)
    assert await echo(generator) == "hello"
