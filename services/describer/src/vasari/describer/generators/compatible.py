"""Generation by any server that speaks OpenAI's chat completions."""

import base64
import os
from collections.abc import AsyncGenerator
from typing import Any, cast

import openai
import structlog
import tenacity
from openai.types.chat import ChatCompletionChunk

from vasari.core.context import current_call
from vasari.core.errors import Exhausted, InvalidInput, Misconfigured, Unavailable
from vasari.describer.generators.base import Finished, Prompt
from vasari.describer.generators.refusals import Feature, explain, is_transient, refused_feature, retry_after
from vasari.describer.generators.settings import GeneratorSettings

ATTEMPTS = 3
LONGEST_WAIT = 20
CONNECT_TIMEOUT = 5

log = structlog.get_logger()
_backoff = tenacity.wait_random_exponential(multiplier=0.25)


class CompatibleGenerator:
    embedded = False

    def __init__(self, settings: GeneratorSettings) -> None:
        self.model = str(settings.llm_model)
        self._settings = settings
        self._client = _connect(settings)
        self._completions = self._client.chat.completions  # imports a good deal, so not left to the event loop
        self._refused: set[Feature] = set()
        self._negotiable: set[Feature] = {"temperature", "stream_options"}
        if settings.llm_token_limit_name is None:
            self._negotiable.add("max_tokens")
        if settings.llm_vision == "auto":
            self._negotiable.add("picture")

    async def stream(self, prompt: Prompt) -> AsyncGenerator[str | Finished, None]:
        chunks, sent = await self._open(prompt)
        text, finish_reason, usage = "", None, None
        async with chunks:
            if "text/event-stream" not in chunks.response.headers.get("content-type", ""):
                message = "The server did not stream a completion. Check VASARI_LLM_URL (often ends in /v1)."
                raise Misconfigured(message, reason="LLM_REFUSED")
            try:
                async for chunk in chunks:
                    usage = chunk.usage or usage
                    for choice in chunk.choices or ():
                        finish_reason = choice.finish_reason or finish_reason
                        piece = (choice.delta and choice.delta.content) or ""
                        if piece := piece if text else piece.lstrip():
                            text += piece
                            yield piece
            except (openai.APIError, ValueError) as error:
                log.warning("llm stream broke", fault=type(error).__name__)
        self._check_ending(text, finish_reason, prompt)
        dropped = self._features(prompt, refused=set()) - sent
        yield Finished(
            text=text.strip(),
            model=self.model,
            prompt_tokens=(usage and usage.prompt_tokens) or 0,
            completion_tokens=(usage and usage.completion_tokens) or 0,
            saw_picture="picture" in sent,
            truncated=finish_reason == "length",
            dropped=tuple(sorted(dropped & {"picture", "temperature"})),
        )

    async def close(self) -> None:
        await self._client.close()

    async def _open(self, prompt: Prompt) -> tuple[openai.AsyncStream[ChatCompletionChunk], set[Feature]]:
        """Leave out what the server refuses. That is remembered only once a request without it succeeds."""
        refused = set(self._refused)
        while True:
            sent = self._features(prompt, refused)
            try:
                chunks = await self._send(prompt, sent)
            except openai.APIError as error:
                feature = self._refusal(error, sent)
                if feature not in self._negotiable:
                    log.warning("llm call failed", fault=type(error).__name__)
                    raise explain(error, sent, self.model) from None
                refused.add(feature)
            else:
                if learnt := refused - self._refused:
                    log.info("llm server refuses some options", options=sorted(learnt))
                    self._refused |= learnt
                return chunks, sent

    async def _send(self, prompt: Prompt, sent: set[Feature]) -> openai.AsyncStream[ChatCompletionChunk]:
        seconds_left = min(current_call().seconds_left, self._settings.llm_timeout)
        retrying = tenacity.AsyncRetrying(
            retry=tenacity.retry_if_exception(lambda error: is_transient(error) and not self._refusal(error, sent)),
            wait=lambda state: retry_after(state.outcome.exception() if state.outcome else None) or _backoff(state),
            stop=tenacity.stop_after_attempt(ATTEMPTS) | tenacity.stop_before_delay(min(seconds_left, LONGEST_WAIT)),
            reraise=True,
        )

        # `create` is a plain function that returns a coroutine, which tenacity would hand back unawaited.
        async def create() -> Any:
            return await self._completions.create(model=self.model, stream=True, **self._body(prompt, sent))

        return cast(openai.AsyncStream[ChatCompletionChunk], await retrying(create))

    def _refusal(self, error: BaseException, sent: set[Feature]) -> Feature | None:
        return refused_feature(error, sent, self.model) if isinstance(error, openai.APIStatusError) else None

    def _features(self, prompt: Prompt, refused: set[Feature]) -> set[Feature]:
        # The older name goes first: OpenAI refuses it aloud, while Ollama ignores the newer and would write uncapped.
        limit_name: Feature = "max_completion_tokens" if "max_tokens" in refused else "max_tokens"
        features: set[Feature] = {self._settings.llm_token_limit_name or limit_name, "stream_options"}
        if prompt.greedy or self._settings.llm_temperature is not None:
            features.add("temperature")
        if prompt.picture:
            features.add("picture")
        return features - refused

    def _body(self, prompt: Prompt, sent: set[Feature]) -> dict[str, Any]:
        content: str | list[dict[str, Any]] = prompt.text
        if prompt.picture and "picture" in sent:
            address = "data:image/jpeg;base64," + base64.b64encode(prompt.picture).decode()
            content = [{"type": "image_url", "image_url": {"url": address}}, {"type": "text", "text": prompt.text}]
        options = {
            "max_tokens": self._limit(prompt),
            "max_completion_tokens": self._limit(prompt),
            "temperature": 0 if prompt.greedy else self._settings.llm_temperature,
            "stream_options": {"include_usage": True},
        }
        messages = [{"role": "user", "content": content}]
        return {"messages": messages} | {name: value for name, value in options.items() if name in sent}

    def _limit(self, prompt: Prompt) -> int:
        return prompt.max_tokens or self._settings.llm_max_tokens

    def _check_ending(self, text: str, finish_reason: str | None, prompt: Prompt) -> None:
        if finish_reason in (None, "error", "abort"):
            raise Unavailable("The language model's reply broke off. Try again.", reason="LLM_CUT")
        if finish_reason == "content_filter":
            raise InvalidInput("The language model's content filter stopped the reply.", reason="LLM_DECLINED")
        if not text:
            raise (Exhausted if finish_reason == "length" else Unavailable)(
                f"The language model wrote nothing within its budget of {self._limit(prompt):,} tokens. "
                "A model that reasons first needs a higher VASARI_LLM_MAX_TOKENS.",
                reason="LLM_EMPTY",
            )


def _connect(settings: GeneratorSettings) -> openai.AsyncOpenAI:
    """The client fills in credentials from OPENAI_* variables, which were not meant for this server."""
    ambient = [line.partition(":")[0].strip() for line in os.environ.get("OPENAI_CUSTOM_HEADERS", "").splitlines()]
    headers: dict[str, Any] = dict.fromkeys([*ambient, "OpenAI-Organization", "OpenAI-Project"], openai.omit)
    key = settings.llm_api_key.get_secret_value() if settings.llm_api_key else "none"
    return openai.AsyncOpenAI(
        base_url=str(settings.llm_url),
        api_key=key,
        default_headers=headers | {"Authorization": f"Bearer {key}"},
        max_retries=0,  # its own retries would repeat a request whose quota is gone
        timeout=openai.Timeout(None, connect=CONNECT_TIMEOUT),
    )
