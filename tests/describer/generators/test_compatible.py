import asyncio
import base64
import time
import traceback
from contextlib import aclosing, asynccontextmanager

import pytest
from aiohttp import web

from tests.fake_llm import FakeLLM, Fault, Reply
from vasari.core.context import Call, calling
from vasari.core.errors import DeadlineExceeded, Exhausted, InvalidInput, Misconfigured, TooLarge, Unavailable
from vasari.describer.generators import Finished, GeneratorSettings, Prompt, make_generator

PROMPT = Prompt("Describe it.")
PICTURED = Prompt("Describe it.", picture=b"jpeg bytes")


@asynccontextmanager
async def serving(*script, **settings):
    async with FakeLLM(*script) as llm:
        generator = make_generator(GeneratorSettings(llm_url=llm.url, llm_model=llm.model, **settings))
        try:
            yield llm, generator
        finally:
            await generator.close()


async def finish(generator, prompt=PROMPT):
    return [event async for event in generator.stream(prompt)][-1]


def refusing(name, message):
    return lambda body: Fault(400, message) if name in body else Reply()


def has_picture(body):
    return isinstance(body["messages"][0]["content"], list)


def blind(fault):
    return lambda body: fault if has_picture(body) else Reply()


async def test_streams_pieces_and_then_the_whole():
    async with serving(Reply("\n A grey heron.")) as (llm, generator):
        events = [event async for event in generator.stream(PROMPT)]
    assert events == ["A", " grey", " heron.", Finished("A grey heron.", "fake-model", 7, 3)]
    assert llm.requests[0]["messages"] == [{"role": "user", "content": "Describe it."}]
    assert "temperature" not in llm.requests[0]
    assert (generator.model, generator.embedded) == ("fake-model", False)


async def test_a_reply_stopped_by_the_limit_says_so():
    async with serving(Reply("A grey", "length")) as (llm, generator):
        assert (await finish(generator, Prompt("Describe it.", max_tokens=2))).truncated
    assert llm.requests[0]["max_tokens"] == 2


@pytest.mark.parametrize(
    ("refused", "taken", "requests"),
    [("max_tokens", "max_completion_tokens", 3), ("max_completion_tokens", "max_tokens", 2)],
)
async def test_finds_the_token_limit_name_once_and_keeps_a_cap(refused, taken, requests):
    async with serving(refusing(refused, f"Unsupported parameter: '{refused}'. Use '{taken}'.")) as (llm, generator):
        await finish(generator)
        await finish(generator)
    assert len(llm.requests) == requests
    assert [request[taken] for request in llm.requests[-2:]] == [400, 400]


@pytest.mark.parametrize("name", ["max_tokens", "max_completion_tokens"])
async def test_a_forced_token_limit_name_is_never_switched(name):
    async with serving(refusing(name, f"Unknown field {name}"), llm_token_limit_name=name) as (llm, generator):
        with pytest.raises(Misconfigured, match="VASARI_LLM_TOKEN_LIMIT_NAME"):
            await finish(generator)
    assert len(llm.requests) == 1


async def test_a_limit_that_is_too_high_is_not_mistaken_for_a_wrong_name():
    async with serving(Fault(400, "max_tokens is too large: 400.")) as (llm, generator):
        with pytest.raises(TooLarge, match="VASARI_LLM_MAX_TOKENS"):
            await finish(generator)
    assert len(llm.requests) == 1


@pytest.mark.parametrize(("greedy", "sent"), [(False, 0.3), (True, 0)])
async def test_a_refused_temperature_is_dropped_and_recorded(greedy, sent):
    step = refusing("temperature", "'temperature' does not support this value.")
    async with serving(step, llm_temperature=0.3) as (llm, generator):
        for _ in range(2):
            assert (await finish(generator, Prompt("Describe it.", greedy=greedy))).dropped == ("temperature",)
    assert [request.get("temperature") for request in llm.requests] == [sent, None, None]


async def test_a_server_that_cannot_count_tokens_still_answers():
    async with serving(refusing("stream_options", "Extra inputs are not permitted: stream_options")) as (_, generator):
        assert await finish(generator) == Finished("A painting.", "fake-model")


@pytest.mark.parametrize("vision", ["auto", "on"])
async def test_sends_the_picture(vision):
    async with serving(llm_vision=vision) as (llm, generator):
        assert (await finish(generator, PICTURED)).saw_picture
    address = llm.requests[0]["messages"][0]["content"][0]["image_url"]["url"]
    assert base64.b64decode(address.removeprefix("data:image/jpeg;base64,")) == PICTURED.picture
    assert llm.prompts == ["Describe it."]


@pytest.mark.parametrize(
    "fault",
    [
        Fault(400, "Invalid content type. image_url is only supported by certain models."),
        Fault(400, "fake-model is not a multimodal model"),
        Fault(400, "messages[0].content must be a string"),
        Fault(404, "No endpoints found that support image input"),
        Fault(500, "image input is not supported"),
    ],
)
async def test_learns_once_that_the_model_cannot_see(fault):
    async with serving(blind(fault)) as (llm, generator):
        for _ in range(2):
            finished = await finish(generator, PICTURED)
            assert (finished.saw_picture, finished.dropped) == (False, ("picture",))
    assert [has_picture(request) for request in llm.requests] == [True, False, False]


async def test_one_bad_picture_does_not_blind_the_model():
    async with serving(Fault(400, "You uploaded an unsupported image.", "image_parse_error"), Reply()) as (
        _,
        generator,
    ):
        with pytest.raises(InvalidInput):
            await finish(generator, PICTURED)
        assert (await finish(generator, PICTURED)).saw_picture


async def test_vision_can_be_forced_on_or_off():
    step = blind(Fault(400, "This model does not support images."))
    async with serving(step, llm_vision="on") as (_, generator):
        with pytest.raises(Misconfigured, match="VASARI_LLM_VISION"):
            await finish(generator, PICTURED)
    async with serving(step, llm_vision="off") as (llm, generator):
        assert not (await finish(generator, PICTURED)).saw_picture
    assert len(llm.requests) == 1


@pytest.mark.parametrize("fault", [Fault(429, retry_after=1), Fault(429, retry_after="soon"), Fault(503)])
async def test_a_passing_fault_is_retried_after_the_wait_asked_for(fault):
    async with serving(fault, Reply()) as (llm, generator):
        started = time.monotonic()
        assert (await finish(generator)).text == "A painting."
    assert len(llm.requests) == 2
    assert time.monotonic() - started >= (fault.retry_after == 1)


@pytest.mark.parametrize(
    ("fault", "error", "words", "requests"),
    [
        (Fault(429, retry_after=86_400), Exhausted, "86,400 s", 1),
        (Fault(429, code="insufficient_quota", retry_after=1), Exhausted, "quota", 1),
        (Fault(401), Misconfigured, "VASARI_LLM_API_KEY", 1),
        (Fault(404, code="model_not_found"), Misconfigured, "VASARI_LLM_MODEL", 1),
        (Fault(400, code="context_length_exceeded"), TooLarge, "too large", 1),
        (Fault(400), Misconfigured, "HTTP 400", 1),
        (Fault(500), Unavailable, "HTTP 500", 3),
    ],
)
async def test_faults_are_explained_without_the_servers_words(fault, error, words, requests, capsys):
    fault.message = secret = "Key sk-private at backend.internal"
    async with serving(fault) as (llm, generator):
        with pytest.raises(error, match=words) as caught:
            await finish(generator)
    assert len(llm.requests) == requests
    assert secret not in "".join([*traceback.format_exception(caught.value), *capsys.readouterr()])


async def test_does_not_wait_past_the_deadline_to_retry():
    async with serving(Fault(429, retry_after=15)) as (llm, generator):
        with calling(Call(deadline=time.monotonic() + 14)), pytest.raises(Exhausted, match="15 s"):
            await finish(generator)
    assert len(llm.requests) == 1


@pytest.mark.parametrize("text", [None, "", " \n"])
@pytest.mark.parametrize(("finish_reason", "error"), [("length", Exhausted), ("stop", Unavailable)])
async def test_an_empty_reply_is_an_error_that_names_the_budget(text, finish_reason, error):
    async with serving(Reply(text, finish_reason)) as (_, generator):
        with pytest.raises(error, match=r"400 tokens.*VASARI_LLM_MAX_TOKENS"):
            await anext(generator.stream(PROMPT))


@pytest.mark.parametrize(
    "reply",
    [Reply(cut=True), Reply(finish_reason=None), Reply(trailer='{"error": "sk-private"}'), Reply(trailer='{"cho')],
)
async def test_a_reply_that_breaks_off_is_neither_finished_nor_repeated(reply):
    async with serving(reply) as (llm, generator):
        with pytest.raises(Unavailable, match="broke off"):
            await finish(generator)
    assert len(llm.requests) == 1


async def test_a_filtered_reply_is_not_finished():
    async with serving(Reply("A", "content_filter")) as (_, generator):
        with pytest.raises(InvalidInput, match="filter"):
            await finish(generator)


async def test_a_web_page_is_not_a_reply():
    async with serving(web.Response(text="<p>Sign in</p>", content_type="text/html")) as (_, generator):
        with pytest.raises(Misconfigured, match="VASARI_LLM_URL"):
            await finish(generator)


async def test_a_stopped_server_is_unavailable():
    async with serving() as (_, generator):
        pass
    with pytest.raises(Unavailable, match="VASARI_LLM_URL") as caught:
        await finish(generator)
    await generator.close()
    assert "127.0.0.1" not in str(caught.value)


async def test_the_deadline_and_the_timeout_end_a_slow_reply():
    async with serving(Reply(), Reply(delay=60)) as (llm, generator):
        await finish(generator)
        with calling(Call(deadline=time.monotonic() + 0.5)), pytest.raises(DeadlineExceeded, match="deadline"):
            await finish(generator)
        await llm.abandoned.wait()
    async with serving(Reply("word " * 999, delay=0.05), llm_timeout=0.3) as (_, generator):
        with pytest.raises(DeadlineExceeded, match="VASARI_LLM_TIMEOUT"):
            await finish(generator)


async def test_closing_the_stream_hangs_up():
    async with serving(Reply("word " * 999, delay=0.05)) as (llm, generator):
        async with aclosing(generator.stream(PROMPT)) as events:
            assert await anext(events) == "word"
        await asyncio.wait_for(llm.abandoned.wait(), 20)


@pytest.mark.parametrize(("key", "sent"), [(None, "Bearer none"), (" ours\n", "Bearer ours")])
async def test_ambient_credentials_are_never_sent(monkeypatch, key, sent):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "ambient")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "authorization: Bearer ambient\napi-key: ambient")
    async with serving(llm_api_key=key) as (llm, generator):
        await finish(generator)
    assert llm.headers[0].getall("Authorization") == [sent]
    assert "ambient" not in str(llm.headers[0])
