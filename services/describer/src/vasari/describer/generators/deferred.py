"""What all generators share: loading on first use, and the time limit."""

import asyncio
import math
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from contextlib import aclosing, asynccontextmanager
from dataclasses import replace

from vasari.core.context import current_call
from vasari.core.errors import DeadlineExceeded, Misconfigured
from vasari.core.lazy import Lazy
from vasari.describer.generators.base import Finished, Generator, Prompt
from vasari.describer.generators.settings import GeneratorSettings
from vasari.inference.vision_card import MODEL_NAME


class DeferredGenerator:
    def __init__(self, settings: GeneratorSettings, build: Callable[[GeneratorSettings], Generator]) -> None:
        self.model = settings.llm_model or MODEL_NAME
        self.embedded = settings.llm_url is None
        self._settings = settings
        self._generator = Lazy(lambda: asyncio.to_thread(build, settings))

    async def stream(self, prompt: Prompt) -> AsyncGenerator[str | Finished, None]:
        if self._settings.llm_vision == "off":
            prompt = replace(prompt, picture=None)
        loop, timeout = asyncio.get_running_loop(), self._settings.llm_timeout
        deadline = loop.time() + current_call().seconds_left
        async with _until(deadline, "The call's deadline passed while the language model was loading. Try again."):
            generator = await self._loaded()

        late = "The language model did not finish before the call's deadline."
        if loop.time() + timeout < deadline:
            deadline = loop.time() + timeout
            late = f"The language model did not finish in {timeout:g} s. Raise VASARI_LLM_TIMEOUT."
        async with aclosing(generator.stream(prompt)) as events:
            while True:
                # A timeout held across a yield would cancel the caller's own work.
                async with _until(deadline, late):
                    event = await anext(events)
                yield event
                if isinstance(event, Finished):
                    return

    async def close(self) -> None:
        if generator := self._generator.release():
            await generator.close()

    async def _loaded(self) -> Generator:
        try:
            return await self._generator.get()
        except ModuleNotFoundError as error:
            raise Misconfigured(f"Generating text needs {error.name}. Run: pip install 'vasari[all]'") from error


@asynccontextmanager
async def _until(deadline: float, message: str) -> AsyncIterator[None]:
    if deadline <= asyncio.get_running_loop().time():
        raise DeadlineExceeded(message)
    try:
        async with asyncio.timeout_at(None if deadline == math.inf else deadline):
            yield
    except TimeoutError:
        raise DeadlineExceeded(message) from None
