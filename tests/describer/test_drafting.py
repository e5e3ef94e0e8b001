import asyncio
from contextlib import asynccontextmanager

import pytest

from tests.curating import as_visitor, change, draft, finish, history, publish, put, put_picture, states
from tests.fake_llm import FakeLLM, Fault, Reply
from vasari.describer.claims import claims_in
from vasari.v1 import curation_pb2 as pb
from vasari.v1.describer_pb2 import PutPictureRequest, Record

VASES = [Record(id=f"vase-{number}", fields={"title": f"Vase {number}"}) for number in range(10)]


@pytest.fixture
def with_llm(open_gateway):
    @asynccontextmanager
    async def opened(*script, **settings):
        async with FakeLLM(*script) as llm, open_gateway(llm_url=llm.url, llm_model=llm.model, **settings) as gateway:
            await put(gateway.api, *VASES)
            yield gateway.api, llm

    return opened


async def test_a_draft_comes_from_the_public_record_and_picture_and_waits_for_review(with_llm):
    async with with_llm(Reply("A mill stands in snow. It was painted by Claude Monet.")) as (api, llm):
        await put_picture(api, "mill")
        await publish(api, "medium", False)
        job = await draft(api, artworks=["The Red Mill in Winter"])
        assert (job.state, job.done, job.tokens) == (pb.JOB_STATE_DONE, 1, 7 + 11)
        sent = str(llm.requests)
        assert [word in sent for word in ("Zoë Brandt", "image_url", "250000", "oak")] == [True, True, False, False]
        assert [mark.conflicting for mark in (await history(api)).versions[-1].marks] == [True]
        assert "Monet" not in str(await as_visitor(api))
        await change(api, "ApproveSheet", accept_conflicts=True)
        assert (await as_visitor(api)).sheet.credit == "model-written (fake-model)"
        assert [(await draft(api)).done for _ in range(2)] == [12, 0]


async def test_no_more_requests_run_at_once_than_allowed(with_llm):
    running, seen = set(), []
    async with with_llm(Reply("A plain vase.", delay=0.03)) as (api, llm):
        stream = llm._stream

        async def counted(request, *details):
            running.add(id(request))
            seen.append(len(running))
            try:
                return await stream(request, *details)
            finally:
                running.remove(id(request))

        llm._stream = counted
        assert (await draft(api, concurrency=3)).done == 12
    assert max(seen) == 3


async def test_the_budget_holds_where_the_server_reports_no_usage_and_can_be_raised(with_llm):
    def uncounted(body):
        return Fault(400, "unknown field stream_options") if "stream_options" in body else Reply("word " * 100)

    async with with_llm(uncounted, llm_max_tokens=100) as (api, llm):
        job = await draft(api, token_budget=2000, concurrency=8)
        _refused, *answered = llm.prompts
        assert (job.state, "budget" in job.error, job.done) == (pb.JOB_STATE_FAILED, True, len(answered))
        assert 0 < sum(len(prompt.encode()) + 100 for prompt in answered) <= job.tokens <= 2000
        resumed = await api.curation.ResumeJob(pb.ResumeJobRequest(id=job.id, token_budget=20_000))
        job = await finish(api, resumed.job)
        assert (job.state, job.done, len(llm.requests)) == (pb.JOB_STATE_DONE, 12, 13)


@pytest.mark.parametrize(
    ("step", "said"),
    [(Fault(401), "key"), (Fault(429, code="insufficient_quota"), "quota"), (Reply("word " * 500), "token limit")],
)
async def test_a_wrong_key_a_spent_quota_or_an_ignored_limit_ends_the_job(with_llm, step, said):
    async with with_llm(step) as (api, llm):
        job = await draft(api, concurrency=1)
    assert (job.state, said in job.error, len(llm.requests)) == (pb.JOB_STATE_FAILED, True, 1)


async def test_one_failed_work_does_not_end_the_job(with_llm):
    async with with_llm(lambda body: Reply("Half", cut="Vase 3" in str(body))) as (api, _):
        job = await draft(api)
        assert (job.state, job.done, list(job.failures)) == (pb.JOB_STATE_DONE, 12, ["vase-3"])
        assert (await states(api, "vase-3"), await states(api, "vase-4")) == ([], ["draft"])


async def test_an_interrupted_job_resumes_and_a_cancelled_one_stops(with_llm):
    request = pb.StartDraftsRequest(concurrency=1)
    async with with_llm(Reply(), Reply(), Reply(delay=60)) as (api, llm):
        first = (await api.curation.StartDrafts(request)).job
        await api.curation.WaitJob(pb.WaitJobRequest(id=first.id))
        while len(llm.requests) < 3:  # noqa: ASYNC110
            await asyncio.sleep(0.02)
    async with with_llm(Reply(), Reply(delay=60)) as (api, llm):
        job = (await api.curation.StartDrafts(request)).job
        # The request that was cut off may have been charged in full.
        assert (job.id, job.state, job.done, job.tokens > 400) == (first.id, pb.JOB_STATE_QUEUED, 2, True)
        await api.curation.WaitJob(pb.WaitJobRequest(id=job.id))
        while len(llm.requests) < 2:  # noqa: ASYNC110
            await asyncio.sleep(0.02)
        await api.curation.CancelJob(pb.CancelJobRequest(id=job.id))
        await asyncio.wait_for(llm.abandoned.wait(), 30)
        assert len((await api.curation.ListDrafts(pb.ListDraftsRequest())).drafts) == 3


async def test_without_an_llm_or_a_picture_the_draft_is_the_record(api):
    assert (await draft(api)).tokens == 0
    (version,) = (await history(api, "view-1")).versions
    assert version.text == "This work is called “View of a Harbour”. The maker is Ilse Marrow. It is dated 1702."
    assert (version.credit, list(version.marks)) == ("composed from the record", [])


async def test_the_embedded_model_adds_what_it_sees(open_gateway, reference_data):
    picture = (reference_data / "art/paintings/irises.jpg").read_bytes()
    async with open_gateway(llm_max_tokens=30) as gateway:
        await gateway.api.describer.PutPicture(PutPictureRequest(artwork_id="view-1", picture=picture))
        await draft(gateway.api, artworks=["view-1"])
        (version,) = (await history(gateway.api, "view-1")).versions
    facts, seen = version.text.split("\n\n", 1)
    assert ("Ilse Marrow" in facts, claims_in(seen), version.credit.startswith("model-written")) == (True, [], True)
