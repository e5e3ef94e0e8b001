import asyncio
import io
import os

import pytest
from PIL import Image

from tests.fake_llm import FakeLLM, Fault, Reply
from vasari.core.errors import Misconfigured, VasariError
from vasari.v1 import describer_pb2 as pb
from vasari.v1.artwork_pb2 import METHOD_PAPER_GENERAL

TEXT = "A mill stands by the ice."


async def describe(api, artwork="mill", **options):
    return [part async for part in api.describer.Describe(pb.DescribeRequest(artwork=artwork, **options))]


async def test_concurrent_and_later_requests_share_one_call(open_gateway):
    async with FakeLLM(Reply(TEXT, delay=0.05)) as llm:
        async with open_gateway(llm_url=llm.url, llm_model=llm.model) as gateway:
            sheets = await asyncio.gather(*(describe(gateway.api) for _ in range(5)))
        async with open_gateway(llm_url=llm.url, llm_model=llm.model) as restarted:
            sheets.append(await describe(restarted.api))
    assert llm.prompts == ["Describe and Contextualize the painting The Red Mill in Winter by Zoë Brandt"]
    assert {"".join(part.text for part in parts) for parts in sheets} == {TEXT}
    stored = sheets[-1][-1].generation
    assert stored == sheets[0][-1].generation
    assert (stored.model, stored.prompt, stored.create_time.seconds > 0) == (llm.model, llm.prompts[0], True)


async def test_generation_outlives_one_listener_but_not_all(open_gateway):
    async with FakeLLM(Reply(TEXT, delay=0.1)) as llm, open_gateway(llm_url=llm.url, llm_model=llm.model) as gateway:
        for artwork, staying in (("mill", True), ("heron", False)):
            leaver = gateway.api.describer.Describe(pb.DescribeRequest(artwork=artwork))
            while not (await anext(leaver)).text:
                pass
            if staying:
                stayer = gateway.api.describer.Describe(pb.DescribeRequest(artwork=artwork))
                heard = [await anext(stayer), await anext(stayer)]
            await leaver.aclose()
            if staying:
                assert "".join(part.text for part in [*heard, *[part async for part in stayer]]) == TEXT
        assert await asyncio.wait_for(llm.abandoned.wait(), 10)
    assert len(llm.requests) == 2


@pytest.mark.parametrize("fault", [Reply(" ", "length"), Reply("A mill", cut=True), Fault(401)])
async def test_a_failure_is_not_stored(open_gateway, fault):
    async with FakeLLM(fault) as llm, open_gateway(llm_url=llm.url, llm_model=llm.model) as gateway:
        with pytest.raises(VasariError) as caught:
            await describe(gateway.api)
        assert caught.value.reason != "INTERNAL"
        llm.script = [Reply(TEXT)]
        assert (await describe(gateway.api))[-1].generation.text == TEXT


async def test_the_picture_is_sent_except_by_the_paper_methods(open_gateway):
    noise = io.BytesIO()
    Image.frombytes("RGB", (1450, 1450), os.urandom(3 * 1450**2)).save(noise, "PNG", compress_level=0)
    async with FakeLLM() as llm, open_gateway(llm_url=llm.url, llm_model=llm.model) as gateway:
        await gateway.api.describer.PutPicture(pb.PutPictureRequest(artwork_id="mill", picture=noise.getvalue()))
        assert (await describe(gateway.api))[-1].generation.saw_picture
        assert not (await describe(gateway.api, method=METHOD_PAPER_GENERAL))[-1].generation.saw_picture
    assert ["image_url" in str(request) for request in llm.requests] == [True, False]


async def test_the_embedded_model_writes_nothing_without_a_picture(api):
    assert [part.WhichOneof("part") for part in await describe(api, "heron")] == ["artwork"]


async def test_half_an_llm_setting_fails_at_start(open_gateway):
    with pytest.raises(Misconfigured, match="VASARI_LLM_MODEL"):
        await open_gateway(llm_url="http://127.0.0.1:1/v1").__aenter__()
