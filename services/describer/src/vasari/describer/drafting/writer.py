"""Writes one draft. It is given public fields only."""

import asyncio
from collections.abc import Mapping
from contextlib import aclosing

from vasari.core.errors import Exhausted, InvalidInput, Misconfigured, Unavailable, VasariError
from vasari.core.sentences import split_sentences
from vasari.describer.drafting.budget import PICTURE_SIDE, Budget
from vasari.describer.drafting.wording import LOOK_PROMPT, draft_prompt, record_sentences
from vasari.describer.generators import Finished, Generator, GeneratorSettings, Prompt

_RECORD_CREDIT = "composed from the record"
_TURNED_AWAY = ("LLM_QUOTA", "LLM_RATE_LIMIT", "LLM_UNREACHABLE")


def _shrunk(picture: bytes) -> bytes:
    from vasari.core.pictures import read_picture

    return read_picture(picture, PICTURE_SIDE).jpeg()


def _whole_sentences(reply: Finished) -> str:
    sentences = split_sentences(reply.text)
    cut_short = reply.truncated and len(sentences) > 1 and not reply.text.endswith((".", "!", "?"))
    return reply.text[: sentences[-2][1]] if cut_short else reply.text


class Writer:
    def __init__(self, generator: Generator, settings: GeneratorSettings) -> None:
        self.embedded, self.sees = generator.embedded, settings.llm_vision != "off"
        self._generator, self._reply_tokens = generator, settings.llm_max_tokens

    async def write(self, fields: Mapping[str, str], picture: bytes | None, budget: Budget) -> tuple[str, str]:
        """The text and its credit."""
        picture = await asyncio.to_thread(_shrunk, picture) if picture else None
        credit = f"model-written ({self._generator.model})"
        if self.embedded:
            # That model is too small to know facts, so they come from the record, and it only says what it sees.
            facts, seen = record_sentences(fields), await self._look(picture, budget) if picture else ""
            if facts or seen:
                return f"{facts}\n\n{seen}".strip(), credit if seen else _RECORD_CREDIT
        elif fields or picture:
            return await self._generate(Prompt(draft_prompt(fields), picture), budget), credit
        raise InvalidInput("Neither its public record nor a picture gives anything to draft from.")

    async def _look(self, picture: bytes, budget: Budget) -> str:
        try:
            return await self._generate(Prompt(LOOK_PROMPT, picture), budget)
        except Unavailable as error:
            if error.reason != "LLM_EMPTY":
                raise
            return ""

    async def _generate(self, prompt: Prompt, budget: Budget) -> str:
        async with budget.spending(prompt, self._reply_tokens) as charge:
            try:
                reply = await self._reply(prompt)
            except VasariError as error:
                if isinstance(error, Misconfigured) or error.reason in _TURNED_AWAY:
                    charge.tokens = 0
                raise
            if reply.prompt_tokens and reply.completion_tokens:
                charge.tokens = reply.prompt_tokens + reply.completion_tokens
        return _whole_sentences(reply)

    async def _reply(self, prompt: Prompt) -> Finished:
        text = ""
        async with aclosing(self._generator.stream(prompt)) as parts:
            while not isinstance(part := await anext(parts), Finished):
                text += part
                # A word is at least a token.
                if len(text.split()) > self._reply_tokens:
                    raise Exhausted(
                        "The language model's server ignores the token limit, so no budget can be kept. "
                        "Set VASARI_LLM_TOKEN_LIMIT_NAME to the name that it reads.",
                        reason="TOKEN_BUDGET",
                    )
        return part
