import pytest

from tests.collection import MILL_TEXT
from tests.fake_llm import FakeLLM, Reply
from vasari.core.context import Call, Role, calling
from vasari.core.errors import Forbidden, InvalidInput
from vasari.v1 import gateway_pb2 as pb
from vasari.v1.artwork_pb2 import METHOD_PAPER_GENERAL, METHOD_PAPER_QUESTION
from vasari.v1.describer_pb2 import IndexSheetsRequest

INVENTION = Reply("Heron at Dusk was painted by Claude Monet in 1888. It shows a heron.")


def ask(api, artwork, question, **options):
    return api.gateway.Ask(pb.AskRequest(artwork=artwork, question=question, **options))


async def test_the_record_answers_first(api):
    reply = await ask(api, "The Red Mill in Winter", "Who painted it?")
    assert (reply.answer, reply.source, reply.field) == ("Zoë Brandt", pb.SOURCE_RECORD, "maker")
    assert reply.artwork.id == "mill"


async def test_the_text_answers_with_offsets_and_its_index_is_stored(api):
    reply = await ask(api, "mill", "When was it restored?")
    assert (reply.source, reply.evidence, reply.sheet_version) == (pb.SOURCE_CURATED, "It was restored in 1987.", 1)
    assert MILL_TEXT[reply.start : reply.end] == reply.answer == "1987"
    assert MILL_TEXT[reply.evidence_start :].startswith(reply.evidence)
    assert (await api.describer.IndexSheets(IndexSheetsRequest())).indexed == 1


@pytest.mark.parametrize(
    ("artwork", "question"),
    [
        ("heron", "Who painted it?"),
        ("heron", "When was it painted?"),
        ("mill", "Where is the cloakroom?"),
        ("mill", "What is the capital of France?"),
        ("mill", "What is its valuation?"),
        ("view-1", "What does it show?"),
    ],
)
async def test_what_is_not_recorded_gets_no_answer(api, artwork, question):
    reply = await ask(api, artwork, question)
    assert (reply.HasField("answer"), reply.source, reply.reason) == (False, 0, pb.REASON_NOT_RECORDED)


@pytest.mark.parametrize(
    ("artwork", "reason", "candidates"),
    [
        ("The Red Mill in Summer", pb.REASON_UNKNOWN_ARTWORK, ["mill"]),
        ("Guernica", pb.REASON_UNKNOWN_ARTWORK, []),
        ("view of a harbour", pb.REASON_AMBIGUOUS_ARTWORK, ["view-1", "view-2"]),
    ],
)
async def test_another_works_facts_are_never_borrowed(api, artwork, reason, candidates):
    reply = await ask(api, artwork, "Who painted it?", always_answer=True)
    assert (reply.HasField("answer"), reply.reason) == (False, reason)
    assert [work.id for work in reply.candidates] == candidates


@pytest.mark.parametrize(("artwork", "question"), [("mill", " "), ("", ""), ("mill", "why " * 1000)])
async def test_bad_requests_are_refused(api, artwork, question):
    with pytest.raises(InvalidInput):
        await ask(api, artwork, question)


@pytest.mark.parametrize(
    ("role", "allowed", "source"),
    [
        (Role.CURATOR, False, pb.SOURCE_GENERATED),
        (Role.VISITOR, False, pb.SOURCE_UNSPECIFIED),
        (Role.ANNOTATOR, False, pb.SOURCE_UNSPECIFIED),
        (Role.VISITOR, True, pb.SOURCE_GENERATED),
    ],
)
async def test_an_llms_invention_is_labelled_and_kept_from_visitors(open_gateway, role, allowed, source):
    async with (
        FakeLLM(INVENTION) as llm,
        open_gateway(llm_url=llm.url, llm_model=llm.model, visitors_see_unreviewed=allowed) as gateway,
    ):
        with calling(Call(role=role)):
            reply = await ask(gateway.api, "heron", "Who painted it?")
    assert reply.source == source
    assert (reply.answer, reply.credit, len(llm.requests)) == (
        ("Claude Monet", llm.model, 1) if source else ("", "", 0)
    )


@pytest.mark.parametrize(
    ("method", "prompt"),
    [
        (METHOD_PAPER_GENERAL, "Describe and Contextualize the painting Water Lilies"),
        (METHOD_PAPER_QUESTION, "Painting Water Lilies Who painted it?"),
    ],
)
async def test_the_paper_methods_need_only_a_title(open_gateway, method, prompt):
    async with FakeLLM(INVENTION) as llm, open_gateway(llm_url=llm.url, llm_model=llm.model) as gateway:
        reply = await ask(gateway.api, "Water Lilies", "Who painted it?", method=method)
        with calling(Call(role=Role.VISITOR)), pytest.raises(Forbidden):
            await ask(gateway.api, "Water Lilies", "Who painted it?", method=method)
    assert (reply.answer, reply.source) == ("Claude Monet", pb.SOURCE_GENERATED)
    assert [request["messages"] for request in llm.requests] == [[{"role": "user", "content": prompt}]]
