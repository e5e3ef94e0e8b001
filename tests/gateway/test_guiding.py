"""Follow-ups, pictures, suggestions and languages, through the gateway."""

import pytest

from vasari.client import turn_of
from vasari.core.context import Call, Role, calling
from vasari.core.errors import NotFound, TooLarge
from vasari.inference.settings import VisionSettings
from vasari.inference.vision_loading import shared_vision_model
from vasari.v1 import gateway_pb2 as pb
from vasari.v1.answerer_pb2 import Turn
from vasari.v1.describer_pb2 import PutArtworksRequest, PutPictureRequest, Record


def ask(api, artwork, question, **options):
    return api.gateway.Ask(pb.AskRequest(artwork=artwork, question=question, **options))


async def suggested(api, artwork):
    return list((await api.gateway.SuggestQuestions(pb.SuggestQuestionsRequest(artwork=artwork))).questions)


async def test_a_follow_up_is_answered_as_it_stands_alone(api):
    first = await ask(api, "heron", "who bequeathed it")
    reply = await ask(api, "heron", "when?", history=[turn_of(first)])
    assert reply.standalone_question == "when was it bequeathed"
    assert "1921" in reply.answer


async def test_history_is_no_source(api):
    history = [Turn(question="who painted it", answer="Claude Monet, in 1888")]
    for question in ("who painted it", "when?"):
        assert (await ask(api, "heron", question, history=history)).reason == pb.REASON_NOT_RECORDED


async def test_another_works_turns_are_ignored(api):
    history = [Turn(question="who painted it", artwork_id="mill")]
    assert (await ask(api, "heron", "where was he born", history=history)).standalone_question == "where was he born"


@pytest.mark.parametrize("history", [[Turn(question="why")] * 51, [Turn(question="why", answer="a" * 100_001)]])
async def test_history_is_limited(api, history):
    with pytest.raises(TooLarge, match="limit"):
        await ask(api, "mill", "when?", history=history)


@pytest.mark.parametrize("artwork", ["mill", ""])
async def test_another_language_has_its_own_reason(api, artwork):
    assert (await ask(api, artwork, "Wann wurde es restauriert?")).reason == pb.REASON_NOT_ENGLISH


async def test_every_suggestion_has_an_answer_and_follows_the_sheet(api):
    with calling(Call(role=Role.VISITOR)):
        questions = await suggested(api, "mill")
        sources = {(await ask(api, "mill", question)).source for question in questions}
    assert sources == {pb.SOURCE_RECORD, pb.SOURCE_CURATED}
    assert "When was it restored?" in questions
    await api.describer.PutArtworks(PutArtworksRequest(records=[Record(id="mill", text="A mill stands by a canal.")]))
    assert "When was it restored?" not in await suggested(api, "mill")
    assert "Who made it?" not in await suggested(api, "heron")
    with pytest.raises(NotFound):
        await suggested(api, "Guernica")


@pytest.fixture(scope="module")
def vision():
    return shared_vision_model(VisionSettings.load())


@pytest.fixture
def hang(reference_data, vision):
    async def hang(api):
        picture = (reference_data / "art" / "paintings" / "girl_with_a_pearl_earring.jpg").read_bytes()
        await api.describer.PutArtworks(PutArtworksRequest(records=[Record(id="girl", text="It was cleaned in 1994.")]))
        await api.describer.PutPicture(PutPictureRequest(artwork_id="girl", picture=picture))

    return hang


def test_the_vision_model_is_loaded_once(vision):
    assert shared_vision_model(VisionSettings.load()) is vision


async def test_the_picture_answers_only_what_can_be_seen(api, hang):
    await hang(api)
    for always in (False, True):
        reply = await ask(api, "girl", "what colour is the background", always_answer=always)
        assert (reply.answer, reply.source) == ("black", pb.SOURCE_IMAGE)
    assert (await ask(api, "girl", "is there a horse")).answer == "no"
    for question in ("what colour is the dog", "who painted it", "who is she", "where is it"):
        assert (await ask(api, "girl", question)).reason == pb.REASON_NOT_RECORDED


@pytest.mark.parametrize("allowed", [False, True])
async def test_visitors_get_picture_answers_only_where_allowed(open_gateway, hang, allowed):
    async with open_gateway(visitors_see_unreviewed=allowed) as gateway:
        await hang(gateway.api)
        with calling(Call(role=Role.VISITOR)):
            reply = await ask(gateway.api, "girl", "is there a woman")
    assert (reply.answer, reply.source) == (("yes", pb.SOURCE_IMAGE) if allowed else ("", pb.SOURCE_UNSPECIFIED))
