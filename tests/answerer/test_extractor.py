import asyncio
import os
import subprocess
import sys

import pytest

from vasari.answerer.extractor import Extractor, Passage
from vasari.answerer.readers import Role
from vasari.answerer.settings import AnswererSettings
from vasari.core.errors import InvalidInput, Misconfigured, TooLarge

GILDED = "The frame was gilded by Ilse Marrow."
WHO_GILDED = "Who gilded the frame?"
FILLER = " ".join(f"Room {number} was swept on a rainy morning." for number in range(30))
SHEET = f"{FILLER} {GILDED} {FILLER}"


async def answers(extractor, question, *texts, **options):
    return [span.text for span in await extractor.extract(question, [Passage(text) for text in texts], **options)]


async def tokens_read(extractor, question, text):
    before = extractor.reader.batcher.tokens_run
    await extractor.extract(question, [Passage(text)])
    return extractor.reader.batcher.tokens_run - before


def with_settings(extractor, **settings):
    role = Role(extractor.reader, min_score=0.5)
    return Extractor(AnswererSettings.load(**settings), role, role, extractor.encoder)


async def test_a_span_comes_with_its_passage_offsets_and_sentence(extractor):
    [span] = await extractor.extract(WHO_GILDED, [Passage("Oil on oak, 1641."), Passage(SHEET)])
    assert (span.passage, span.text, SHEET[span.start : span.end]) == (1, "Ilse Marrow", "Ilse Marrow")
    assert SHEET[span.evidence_start : span.evidence_end] == GILDED
    assert 0.5 < span.score <= 1


@pytest.mark.parametrize("read_everything", [False, True])
async def test_the_end_of_a_long_text_is_reached(extractor, read_everything):
    reading = with_settings(extractor, read_everything=read_everything)
    assert await answers(reading, WHO_GILDED, "word " * 3000 + GILDED) == ["Ilse Marrow"]


@pytest.mark.parametrize("name", ["Zoë Brandt", "Zoe\u0308 Brandt", "Ilse\u00a0Rene\u0301"])
@pytest.mark.parametrize("before", ["", FILLER], ids=["short", "long"])
async def test_offsets_are_code_points(extractor, before, name):
    text = f"{before}🎨𠮷 Cafe\u0301\r\nPainted by {name}."
    [span] = await extractor.extract("Who painted it?", [Passage(text)])
    assert text[span.start : span.end] == span.text == name


async def test_untidy_spacing_changes_nothing(extractor):
    [clean] = await extractor.extract(WHO_GILDED, [Passage(GILDED)])
    [untidy] = await extractor.extract(
        f" {WHO_GILDED}\n", [Passage("\ufeffThe frame\r\nwas  gil\u00added by\tIlse Marrow.\n")]
    )
    assert (untidy.text, untidy.score) == (clean.text, clean.score)


@pytest.mark.parametrize("text", ["Oil on oak, 1641.", SHEET, "", " " * 2000], ids=["short", "long", "empty", "blank"])
async def test_it_abstains_unless_told_to_guess(extractor, text):
    assert await answers(extractor, "Where is the cloakroom?", text) == []
    assert len(await answers(extractor, "Where is the cloakroom?", text, always_answer=True)) == bool(text.strip())


async def test_scores_compare_across_passages(extractor):
    passages = [Passage("The canvas was lined by Tomas Reyl."), Passage(GILDED)]
    spans = await extractor.extract(WHO_GILDED, passages, top_k=5, always_answer=True)
    assert spans[0].text == "Ilse Marrow"
    assert len({(span.passage, span.start) for span in spans}) == 5
    assert [span.score for span in spans] == sorted((span.score for span in spans), reverse=True)
    assert (await extractor.extract(WHO_GILDED, passages[1:]))[0].score == spans[0].score


async def test_an_answer_is_the_same_alone_and_in_a_batch(extractor):
    passages = [[Passage(f"The frame was gilded by Ilse Marrow in {year}.")] for year in range(1900, 1912)]
    together = await asyncio.gather(*(extractor.extract(WHO_GILDED, passage) for passage in passages))
    assert together == [await extractor.extract(WHO_GILDED, passage) for passage in passages]


async def test_an_index_is_used_only_when_it_is_current(extractor):
    index = await extractor.build_index(SHEET)
    stale = await extractor.build_index(f"{GILDED} {FILLER}")
    passages = [Passage(SHEET, data) for data in (index, b"", stale, index[:-1])]
    assert [extractor.is_current(passage) for passage in passages] == [True, False, False, False]
    found = [await extractor.extract(WHO_GILDED, [passage]) for passage in passages]
    assert found == [found[0]] * 4


async def test_it_reads_little_and_more_only_when_unsure(extractor):
    sure = await tokens_read(extractor, WHO_GILDED, SHEET)
    assert sure < 180
    assert await tokens_read(extractor, WHO_GILDED, f"{SHEET} {FILLER * 8}") < 180
    assert await tokens_read(extractor, "Who stole the frame?", SHEET) > 1.3 * sure


async def test_a_specific_question_is_not_given_up_on_before_the_whole_sheet_is_read(extractor):
    whole = with_settings(extractor, read_everything=True)
    question = "Who stole the gilded frame from the room?"
    assert await tokens_read(extractor, question, SHEET) > await tokens_read(whole, question, SHEET)


@pytest.mark.parametrize(
    ("question", "texts", "fault", "message"),
    [
        ("why " * 300, [SHEET], TooLarge, "300 tokens; the limit is 128"),
        ("?" * 5000, [SHEET], TooLarge, "limit is 2,000"),
        (WHO_GILDED, ["a" * 500_001], TooLarge, "VASARI_MAX_TEXT_CHARS"),
        (WHO_GILDED, [GILDED] * 1001, TooLarge, "1,001 passages"),
        (" ", [SHEET], InvalidInput, "empty"),
        (WHO_GILDED, ["half \ud83c"], InvalidInput, "surrogate"),
    ],
    ids=["tokens", "characters", "text", "passages", "empty", "surrogate"],
)
async def test_bad_input_is_refused_and_the_next_call_succeeds(extractor, question, texts, fault, message):
    with pytest.raises(fault, match=message):
        await answers(extractor, question, *texts)
    assert await answers(extractor, WHO_GILDED, GILDED) == ["Ilse Marrow"]


async def test_a_window_past_the_models_is_refused_at_start():
    with pytest.raises(Misconfigured, match=r"VASARI_READER_WINDOW.* 512 "):
        await Extractor.load(AnswererSettings.load(reader_window=2000))


async def test_the_papers_reader_reads_everything_and_never_abstains(extractor):
    span = await extractor.extract_as_paper(WHO_GILDED, SHEET)
    assert (span.text, SHEET[span.evidence_start : span.evidence_end]) == ("Ilse Marrow", GILDED)
    assert await extractor.extract_as_paper("Where is the cloakroom?", "Oil on oak, 1641.") is not None
    assert await extractor.extract_as_paper(WHO_GILDED, "") is None
    assert any("distilbert" in model.name for model in extractor.models())


@pytest.mark.usefixtures("extractor")
def test_a_warm_start_needs_neither_torch_nor_the_hub():
    program = f"""
import asyncio, sys
sys.modules.update(torch=None, transformers=None, huggingface_hub=None, onnx=None)
from vasari.answerer.extractor import AnswererSettings, Extractor, Passage
async def main():
    extractor = await Extractor.load(AnswererSettings.load())
    print((await extractor.extract({WHO_GILDED!r}, [Passage({SHEET!r})]))[0].text)
asyncio.run(main())
"""
    offline = os.environ | {"HF_HUB_OFFLINE": "1"}
    assert subprocess.check_output([sys.executable, "-c", program], env=offline, text=True) == "Ilse Marrow\n"
