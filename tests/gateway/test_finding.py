"""Questions that come with no work."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.collection import gateway_with
from vasari.describer.store import mentions
from vasari.v1 import gateway_pb2 as pb
from vasari.v1.answerer_pb2 import Turn
from vasari.v1.describer_pb2 import PutArtworksRequest, Record

WORKS = {
    "watch": ("The Night Watch", "Rembrandt van Rijn", "A militia marches out, and a dog barks at the drummer."),
    "pearl": ("Girl with a Pearl Earring", "Johannes Vermeer", "A girl wears a blue turban. It rivals the Mona Lisa."),
    "milk": ("The Milkmaid", "Johannes Vermeer", "A maid pours milk under a starry night sky. She has no turban."),
    "night": ("Night", "Ada Finch", ""),
    "snow": ("The Snow", "Ada Finch", ""),
    "dog": ("The Dog", "Francisco Goya", ""),
    "stream": ("The Stream", "Ada Finch", ""),
    "artist": ("The Artist", "Ada Finch", ""),
    "1642": ("Venus", "Ada Finch", ""),
}
AFTER_THE_WATCH = [Turn(question="who painted the night watch", answer="Rembrandt van Rijn", artwork_id="watch")]


@pytest.fixture(scope="module")
async def ask(answerer_service, tmp_path_factory):
    records = [
        Record(id=id_, fields={"title": title, "maker": maker}, text=text)
        for id_, (title, maker, text) in WORKS.items()
    ]
    async with gateway_with(answerer_service, tmp_path_factory.mktemp("home")) as gateway:
        await gateway.api.describer.PutArtworks(PutArtworksRequest(records=records))
        yield lambda question, **options: gateway.api.gateway.Ask(pb.AskRequest(question=question, **options))


@pytest.mark.parametrize(
    ("question", "work"),
    [
        ("who painted the night watch", "watch"),
        ("Who painted “The Nigth Watch”?", "watch"),
        ("who painted the nightwatch", "watch"),
        ("who painted the girl with the pearl earing", "pearl"),
        ("who is the artist of the milkmaid", "milk"),
        ("Who made A.1916.10?", "mill"),
        ("who painted object 1642", "1642"),
        ("who painted the girl with the blue turban", "pearl"),
        ("who painted the dog", "dog"),
    ],
)
async def test_the_work_is_found_and_then_the_answer(ask, question, work):
    reply = await ask(question)
    assert (reply.artwork.id, reply.answer) == (work, reply.artwork.maker)


@pytest.mark.parametrize(
    ("question", "work"),
    [
        ("is there a dog in the night watch", "watch"),
        ("why is the night watch dark", "watch"),
        ("was the night watch painted in 1642", "watch"),
        ("is the night watch by vermeer", "watch"),
        ("what is the night watch's size", "watch"),
        ("when was Lind's view of a harbour painted", "view-2"),
        ("how big is view of a harbour by ilse marrow", "view-1"),
        ("when did vermeer paint the girl", "pearl"),
    ],
)
async def test_a_title_is_found_among_other_words(ask, question, work):
    assert (await ask(question)).artwork.id == work


@pytest.mark.parametrize("history", [[], AFTER_THE_WATCH])
@pytest.mark.parametrize(
    "question",
    [
        "who painted guernica",
        "who painted the mona lisa",
        "who painted the starry night",
        "who painted the night cafe",
        "who painted the hunters in the snow",
        "who painted the birth of venus",
        "who painted the scream",
        "when was the red mill in summer painted",
        "where is the mona lisa",
        "when did monet paint the milkmaid",
        "how big is monet's milkmaid",
        "what year is guernica from",
        "whats the size of guernica",
        "what is the medium used in guernica",
        "guernica artist",
        "what is in the background of guernica",
        "Is there a horse in Guernica?",
        "who painted nocturne no. 1642",
    ],
)
async def test_an_unknown_work_borrows_nothing(ask, question, history):
    reply = await ask(question, history=history, always_answer=True)
    assert (reply.reason, reply.artwork.id) == (pb.REASON_UNKNOWN_ARTWORK, "")


@pytest.mark.parametrize(
    ("question", "work", "alone"),
    [
        ("who is the artist", "watch", "who is the artist"),
        ("and where was he born?", "watch", "where was the artist born"),
        ("when?", "watch", "when was it painted"),
        ("what colour is the dog", "watch", "what colour is the dog"),
        ("where is the drummer", "watch", "where is the drummer"),
        ("is there a horse in the background", "watch", "is there a horse in the background"),
        ("and the milkmaid?", "milk", "who painted it"),
        ("how big is the milkmaid", "milk", "how big is it"),
    ],
)
async def test_a_conversation_stays_with_its_work_until_another_is_named(ask, question, work, alone):
    history = [Turn(question="who painted it", artwork_id="watch")] if question == "when?" else AFTER_THE_WATCH
    reply = await ask(question, history=history)
    assert (reply.artwork.id, reply.standalone_question) == (work, alone)


async def test_which_work_is_answered_with_the_work_and_its_sentence(ask):
    reply = await ask("Which painting shows a turban?")
    assert (reply.answer, reply.source) == ("Girl with a Pearl Earring", pb.SOURCE_CURATED)
    assert (reply.evidence, WORKS["pearl"][2][reply.start : reply.end]) == ("A girl wears a blue turban.", "turban")


@pytest.mark.parametrize(
    ("question", "candidates"),
    [("who painted view of a harbour", ["view-1", "view-2"]), ("which painting is by vermeer", ["pearl", "milk"])],
)
async def test_works_that_fit_equally_are_listed(ask, question, candidates):
    reply = await ask(question)
    assert (reply.reason, [work.id for work in reply.candidates]) == (pb.REASON_AMBIGUOUS_ARTWORK, candidates)


@pytest.mark.parametrize("question", ["Who?", "who painted it", "?", 'which painting shows " OR * NEAR(', "a 1 " * 50])
async def test_a_question_that_names_nothing_finds_nothing(ask, question):
    assert (await ask(question)).reason == pb.REASON_UNKNOWN_ARTWORK


@given(st.lists(st.sampled_from("who painted is the night s by and of in did paint x".split()), min_size=1), st.data())  # noqa: SIM905
def test_a_mention_covers_its_title(words, data):
    start = data.draw(st.integers(0, len(words) - 1))
    end = data.draw(st.integers(start + 1, len(words)))
    mention = mentions.whole_name(words, start, end)
    assert mention is None or 0 <= mention.start <= start < end <= mention.end <= len(words)
