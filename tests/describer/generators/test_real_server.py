"""The client against a real OpenAI-compatible server."""

import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

from vasari.core.errors import Misconfigured
from vasari.describer.generators import GeneratorSettings, Prompt, make_generator

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    log = tmp_path_factory.mktemp("server") / "log"
    program = Path(sys.executable).with_name("transformers")
    command = [program, "serve", MODEL, "--host=127.0.0.1", f"--port={port}", "--device=cpu", "--dtype=float32"]
    quiet = {"OMP_NUM_THREADS": "1", "HF_HUB_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_UPDATE_CHECK": "1"}
    with log.open("w") as file, subprocess.Popen(command, stdout=file, stderr=file, env=os.environ | quiet) as server:
        try:
            while "Uvicorn running" not in log.read_text():
                assert server.poll() is None, log.read_text()
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


async def events(prompt, **settings):
    generator = make_generator(GeneratorSettings(**settings))
    try:
        return [event async for event in generator.stream(prompt)]
    finally:
        await generator.close()


async def test_streams_a_reply_with_its_token_counts(url):
    prompt = Prompt("What is the capital of France?", greedy=True)
    *pieces, finished = await events(prompt, llm_url=url, llm_model=MODEL)
    assert "Paris" in finished.text
    assert len(pieces) > 1
    assert min(finished.prompt_tokens, finished.completion_tokens) > 1
    assert (finished.truncated, finished.dropped) == (False, ())


async def test_the_token_limit_holds(url):
    *_, finished = await events(Prompt("Tell a long story.", greedy=True, max_tokens=4), llm_url=url, llm_model=MODEL)
    assert (finished.completion_tokens, finished.truncated) == (4, True)


async def test_a_wrong_address_is_explained(url):
    with pytest.raises(Misconfigured, match="ends in /v1"):
        await events(Prompt("Hello."), llm_url=url.removesuffix("/v1"), llm_model=MODEL)
