import pytest

from vasari.answerer.answerer import Answerer
from vasari.answerer.extractor import Passage
from vasari.answerer.settings import AnswererSettings
from vasari.core.errors import InvalidInput, TooLarge

HERON = Passage(
    "A heron stands in the reeds, in the manner of Hokusai. Bequeathed by Ada Finch in 1921 and restored in 1987."
)
WATCH = Passage(
    "The Night Watch is a 1642 painting by Rembrandt. It is now in the Rijksmuseum. A dog barks at the drummer. "
    "Napoleon wanted it for Paris, then the first city of France. Argentina lent a copy in 1950."
)
TITLE = {"title": "The Night Watch"}


@pytest.fixture(scope="module")
async def answerer():
    answerer = await Answerer.load(AnswererSettings.load(cores=1))
    yield answerer
    answerer.extractor.close()


async def texts(answerer, question, passage, fields, **options):
    return [answer.text for answer in (await answerer.answer(question, [passage], fields=fields, **options)).answers]


async def test_the_record_answers_first_and_nothing_is_indexed(answerer):
    result = await answerer.answer("how big", [WATCH], fields={"medium": "Oil on canvas, 363 x 437 cm"})
    (answer,) = result.answers
    assert (answer.text, answer.field, answer.passage) == ("363 x 437 cm", "medium", None)
    assert answer.evidence == "Medium: Oil on canvas, 363 x 437 cm"
    assert answer.evidence[answer.start : answer.end] == answer.text
    assert result.built_indexes == {}


async def test_a_published_field_answers(answerer):
    fields = {"maker": "Rembrandt", "Frame maker": "Ilse Marrow"}
    assert await texts(answerer, "who made the frame", WATCH, fields) == ["Ilse Marrow"]


async def test_the_text_answers_and_missing_or_stale_indexes_come_back(answerer):
    fields = {"date": "1850"}
    first = await answerer.answer("when was it restored", [WATCH, HERON], fields=fields)
    (answer,) = first.answers
    assert (answer.text, answer.field, answer.passage) == ("1987", None, 1)
    assert HERON.text[answer.start : answer.end] == "1987"
    assert HERON.text[answer.evidence_start :].startswith(answer.evidence)
    assert set(first.built_indexes) == {0, 1}

    index = first.built_indexes[0]
    again = await answerer.answer(
        "when was it restored", [Passage(WATCH.text, index), Passage(HERON.text, index)], fields=fields
    )
    assert again.answers[0].text == "1987"
    assert set(again.built_indexes) == {1}


@pytest.mark.parametrize(
    ("question", "expected"), [("who paintd this", "Rembrandt"), ("year?", "1642"), ("where is it", "Rijksmuseum")]
)
async def test_the_text_stands_in_for_a_missing_field(answerer, question, expected):
    (text,) = await texts(answerer, question, WATCH, TITLE)
    assert expected in text


async def test_an_attribution_keeps_its_hedge(answerer):
    passage = Passage("The painting is attributed to Titian.")
    (answer,) = (await answerer.answer("who painted it", [passage], fields={})).answers
    assert answer.text == passage.text[answer.start : answer.end] == "attributed to Titian"


@pytest.mark.parametrize("fields", [{}, {"maker": "Unknown", "date": "n.d."}, {"maker": "", "date": "-"}])
@pytest.mark.parametrize(
    "question", ["who painted it", "when was it painted", "who painted it and when", "what century is it from"]
)
async def test_no_maker_or_date_is_invented(answerer, question, fields):
    assert await texts(answerer, question, HERON, {"title": "Heron at Dusk", **fields}) == []


async def test_an_unknown_maker_is_not_looked_for_in_the_text(answerer):
    fields = {**TITLE, "maker": "Okänd"}
    assert await texts(answerer, "who painted it", WATCH, fields) == []
    assert await texts(answerer, "who painted it", WATCH, fields, always_answer=True) == ["Okänd"]


@pytest.mark.parametrize(
    "question",
    [
        "where is the cloakroom",
        "what time do you close",
        "what is the capital of France",
        "who won the world cup",
        "hello",
    ],
)
async def test_off_topic_questions_get_no_answer(answerer, question):
    assert await texts(answerer, question, WATCH, {**TITLE, "maker": "Rembrandt", "location": "Room 2"}) == []


async def test_the_record_settles_a_yes_or_no(answerer):
    (answer,) = (await answerer.answer("is it by Vermeer", [WATCH], fields={"maker": "Rembrandt"})).answers
    assert (answer.text, answer.evidence) == ("no", "Maker: Rembrandt")


async def test_the_text_says_yes_with_its_sentence(answerer):
    (answer,) = (await answerer.answer("is there a dog", [WATCH], fields=TITLE)).answers
    assert (answer.text, answer.evidence) == ("yes", "A dog barks at the drummer.")


@pytest.mark.parametrize("question", ["is there a cat", "was it ever stolen", "is it signed", "Is the dog brown?"])
async def test_a_yes_or_no_that_the_text_leaves_open_gets_no_answer(answerer, question):
    assert await texts(answerer, question, WATCH, TITLE) == []


@pytest.mark.parametrize("question", ["What does it show?", "whats it about", "what does the painting depict"])
async def test_the_subject_comes_as_a_whole_sentence(answerer, question):
    subject = "The painting shows three skaters who pass a fisherman on a frozen canal."
    assert await texts(answerer, question, Passage(f"It was restored in 1987. {subject}"), {}) == [subject]


async def test_a_caption_gives_its_subject_and_a_provenance_note_does_not(answerer):
    subject, note = HERON.text.split(" Bequeathed")
    assert await texts(answerer, "what does it show", HERON, {}) == [subject]
    assert await texts(answerer, "what does it show", Passage(f"Bequeathed{note}"), {}) == []


async def test_general_knowledge_that_the_text_states_is_answered(answerer):
    passage = Passage("The view is of Lima, the capital of Peru.")
    (text,) = await texts(answerer, "what is the capital of Peru", passage, {})
    assert text.endswith("Lima")


async def test_a_recovery_is_not_a_restoration(answerer):
    passage = Passage("In 1911 it was stolen from the Louvre. It was recovered in Florence in 1913.")
    assert await texts(answerer, "when was it restored", passage, {}) == []
    assert await texts(answerer, "when was it stolen", passage, {}) == ["1911"]


@pytest.mark.parametrize("question", ["who painted it", "where is the cloakroom", "is it old"])
async def test_always_answer_gives_the_best_guesses(answerer, question):
    assert len(await texts(answerer, question, HERON, {}, always_answer=True, top_k=2)) == 2


async def test_bad_input_is_refused_even_where_the_record_could_answer(answerer):
    fields = {"maker": "Rembrandt"}
    with pytest.raises(InvalidInput, match="empty"):
        await answerer.answer(" ", [], fields=fields)
    with pytest.raises(InvalidInput, match="top_k"):
        await answerer.answer("artist", [], fields=fields, top_k=0)
    with pytest.raises(TooLarge):
        await answerer.answer("artist" + " please" * 1000, [], fields=fields)
