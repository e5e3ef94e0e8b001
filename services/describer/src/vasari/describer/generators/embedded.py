"""Generation by the small vision-language model that needs no server."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing

from vasari.core.errors import Unavailable
from vasari.core.pictures import read_picture
from vasari.describer.generators.base import Finished, Prompt
from vasari.describer.generators.factless import without_facts
from vasari.describer.generators.loops import until_loop
from vasari.describer.generators.settings import GeneratorSettings
from vasari.inference.vision_loading import shared_vision_model


class EmbeddedGenerator:
    embedded = True

    def __init__(self, settings: GeneratorSettings) -> None:
        self._max_tokens = settings.llm_max_tokens
        self._vision = shared_vision_model(settings)
        self.model = self._vision.info.name

    async def stream(self, prompt: Prompt) -> AsyncGenerator[str | Finished, None]:
        picture = (await asyncio.to_thread(read_picture, prompt.picture)).image if prompt.picture else None
        context = await self._vision.read(prompt.text, picture)
        limit = self._vision.room(context, prompt.max_tokens or self._max_tokens)
        text, written = "", 0

        async def counted() -> AsyncGenerator[str, None]:
            nonlocal written
            async for piece in self._vision.write(context, limit):
                written += 1
                yield piece

        async with aclosing(counted() if prompt.greedy else without_facts(until_loop(counted()))) as pieces:
            async for piece in pieces:
                if piece := piece if text else piece.lstrip():
                    text += piece
                    yield piece
        if not text:
            message = f"The embedded model wrote nothing that it can know within its budget of {limit:,} tokens."
            raise Unavailable(message, reason="LLM_EMPTY")
        yield Finished(
            text.strip(), self.model, context.tokens, written, saw_picture=bool(picture), truncated=written == limit
        )

    async def close(self) -> None:
        # Others may still be using the model, which is freed when the last lets go.
        del self._vision
