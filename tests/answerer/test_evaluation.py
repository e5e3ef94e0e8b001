import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vasari.answerer.evaluation import Example, evaluate, read_squad, sample, score
from vasari.core.errors import InvalidInput


def paragraph(number):
    asked = [
        {"id": f"{number}a", "question": "Who?", "answers": [{"text": "Zoë", "answer_start": 0}]},
        {"id": f"{number}b", "question": "Why?", "answers": [], "is_impossible": True},
    ]
    return {"context": f"Zoë painted {number}.", "qas": asked}


SQUAD = json.dumps({"data": [{"paragraphs": [paragraph(number) for number in range(3)]}] * 2}, ensure_ascii=False)


@pytest.fixture
def squad(tmp_path):
    (tmp_path / "squad.json").write_text(SQUAD, encoding="utf-8")
    return tmp_path / "squad.json"


@pytest.mark.parametrize(
    ("golds", "prediction", "exact_match", "f1"),
    [
        (("The Louvre",), "louvre!", 1, 1),
        (("oak", "a small red boat"), "red boat", 0, 0.8),
        (("red red boat",), "red", 0, 0.5),
        (("oak",), None, 0, 0),
        (("the", "oak"), None, 0, 0),
        ((), None, 1, 1),
        ((), "oak", 0, 0),
    ],
)
def test_scores_follow_the_official_script(golds, prediction, exact_match, f1):
    result = score(Example("1", "", "", golds), prediction)
    assert (result.exact_match, result.f1) == (exact_match, pytest.approx(f1))


@given(st.text(), st.text())
def test_f1_is_symmetric_and_no_lower_than_exact_match(one, other):
    result = score(Example("1", "", "", (one,)), other)
    assert result.exact_match <= result.f1 == score(Example("1", "", "", (other,)), one).f1 <= 1


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_are_read_as_editors_save_them(squad, encoding):
    squad.write_text(SQUAD, encoding=encoding)
    assert read_squad(squad)[:2] == [
        Example("0a", "Who?", "Zoë painted 0.", ("Zoë",)),
        Example("0b", "Why?", "Zoë painted 0.", ()),
    ]


def test_paragraphs_are_joined_within_an_article(squad):
    contexts = [example.context for example in read_squad(squad, join=2)]
    assert contexts == (["Zoë painted 0. Zoë painted 1."] * 4 + ["Zoë painted 2."] * 2) * 2


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (SQUAD[:-20], "Invalid JSON"),
        ("[" * 100_000, "Invalid JSON"),
        ('{"data": [{"paragraphs": [{"qas": []}]}]}', r"data\.0\.paragraphs\.0\.context"),
        ('{"data": []}', "no questions"),
    ],
    ids=["truncated", "nested", "incomplete", "empty"],
)
def test_a_broken_file_is_named_with_its_fault(squad, content, message):
    squad.write_text(content, encoding="utf-8")
    with pytest.raises(InvalidInput, match=rf"squad\.json.*{message}"):
        read_squad(squad)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InvalidInput, match=r"Cannot read .*absent\.json"):
        read_squad(tmp_path / "absent.json")


def test_a_sample_depends_on_its_seed_alone(squad):
    examples = read_squad(squad)
    assert sample(examples, 5, seed=1) == sample(examples, 5, seed=1) != sample(examples, 5, seed=2)
    assert sample(examples, 500) == examples


async def test_a_report_averages_the_results(squad):
    async def answer(question, context):
        return "Zoë painted" if question == "Who?" else None

    examples = read_squad(squad)
    report = await evaluate(examples, answer, concurrency=5)
    assert (report.exact_match, report.f1, report.answered) == (50, pytest.approx(250 / 3), 50)
    assert [result.id for result in report.results] == [example.id for example in examples]
