import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vasari.answerer.evaluation import Example, matches
from vasari.answerer.evaluation.art import read_art_questions, swap
from vasari.answerer.evaluation.summary import Outcome, summarise


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("the Louvre", "In Louvre, Paris", True),
        ("red boat", "red sea", False),
        ("art", "party", False),
        ("the", "x", False),
    ],
)
def test_containment_is_of_whole_words_either_way(one, other, expected):
    assert matches(one, other) is matches(other, one) is expected


def test_both_formats_are_read_and_bad_rows_set_aside(tmp_path):
    rows = [
        {"id": 0, "artpedia_id": 7, "question": "When?", "answer": 1641, "sentence_type": "contextual sentence"},
        {"image": "a.jpg", "question": "what stands", "answer": "people", "need_external_knowledge": False},
        {"image": "a.jpg", "question": "what stands", "answer": None},
    ]
    (tmp_path / "questions").write_text("\n".join(map(json.dumps, rows)), encoding="utf-16")
    examples, bad = read_art_questions(tmp_path / "questions")
    assert examples == [
        Example("0", "When?", "", ("1641",), "7", "contextual"),
        Example("1", "what stands", "", ("people",), "a.jpg", "visual"),
    ]
    assert [row.line for row in bad] == [3]


@given(st.integers(0, 1000))
def test_a_swap_avoids_works_that_have_the_same_answer(seed):
    asked = Example("1", "Who painted it?", "", ("Otto Lind",), "own")
    known = [asked, Example("2", "who painted it", "", ("Lind",), "twin")]
    sheets = {"own": "", "twin": "", "mentions": "After OTTO LIND.", "other": "By Otto Lindqvist."}
    assert swap([asked], known, sheets, seed) == [Example("1", asked.question, "", (), "other")]
    del sheets["other"]
    assert swap([asked], known, sheets, seed) == []


def test_a_summary_counts_right_among_the_answered_and_gives_a_failure_nothing():
    boat = Example("1", "", "", ("red boat",), "a", "visual")
    outcomes = [
        Outcome(boat, "boat", "curated"),
        Outcome(boat, "sea", "record"),
        Outcome(boat),
        Outcome(Example("2", "", "", (), "b", "contextual"), error="Down."),
    ]
    summary = summarise(outcomes, seed=0)
    assert [summary[name] for name in ("exact_match", "f1", "answered", "right_of_answered")] == [0, 16.67, 50, 50]
    assert summary["kinds"]["contextual"]["right_of_answered"] is None
    assert summary["sources"]["curated"]["right_of_answered"] == 100
