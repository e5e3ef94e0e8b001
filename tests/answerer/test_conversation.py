import pytest
from hypothesis import given
from hypothesis import strategies as st

from vasari.answerer.conversation import Turn, stand_alone

PAINTER = Turn("who painted it", "Zoë Brandt")
SITTER = Turn("Who is the sitter?", "Lisa Gherardini")
THIEF = Turn("who stole it", "Vincenzo Peruggia")
DATE = Turn("when was it painted", "1641")


@pytest.mark.parametrize(
    ("history", "question", "expected"),
    [
        ([PAINTER], "and where was he born?", "where was the artist born"),
        ([Turn("Who is the artist?")], "What's his nationality?", "What's the artist's nationality"),
        ([Turn("whose is this"), DATE], "when did she die", "when did the artist die"),
        ([PAINTER], "who taught him", "who taught the artist"),
        ([PAINTER], "when?", "when was it painted"),
        ([PAINTER, Turn("where was he born")], "when?", "when was the artist born"),
        ([PAINTER, Turn("when was he born")], "and died?", "when did the artist die"),
        ([SITTER], "who was her husband", "who was Lisa Gherardini's husband"),
        ([Turn("who is the sitter")], "who was her husband", "who was the sitter's husband"),
        ([PAINTER, SITTER], "why did he paint her", "why did the artist paint her"),
        ([PAINTER, SITTER, Turn("how old was she")], "where was he born", "where was the artist born"),
        ([THIEF], "when?", "when was it stolen"),
        ([THIEF, Turn("when?", "1911")], "Why?", "why was it stolen"),
        ([PAINTER, THIEF], "where did he hide it", "where did Vincenzo Peruggia hide it"),
        ([Turn("what is on the left")], "and on the right?", "what is on the right"),
        ([Turn("what is on the left")], "what about the background", "what is on the background"),
        ([Turn("what colour is the dress")], "and the hat?", "what colour is the hat"),
        ([DATE], "and where?", "where was it painted"),
        ([DATE], "by whom?", "by whom was it painted"),
        ([Turn("was it restored", "yes")], "in what year?", "in what year was it restored"),
    ],
)
def test_a_follow_up_is_made_to_stand_alone(history, question, expected):
    assert stand_alone(question, history) == expected


@pytest.mark.parametrize(
    ("history", "question"),
    [
        ([], "And where was he born?"),
        ([], "why?"),
        ([DATE], "Where was he born?"),
        ([PAINTER], "And how big is it?"),
        ([PAINTER], "What is she wearing?"),
        ([PAINTER], "who is she"),
        ([PAINTER], "why did the king sell his collection"),
        ([PAINTER], "and the date?"),
        ([PAINTER, Turn("who stole it")], "where was he born"),
        ([Turn("what is on the left")], "dimensions"),
    ],
)
def test_any_other_question_is_untouched(history, question):
    assert stand_alone(question, history) == question


WORDS = "who what when why and he her is was the it on left stole painted born died artist ? , 's".split()  # noqa: SIM905
TEXTS = st.one_of(st.text(), st.lists(st.sampled_from(WORDS), max_size=6).map(" ".join))


@given(st.lists(st.builds(Turn, TEXTS, TEXTS), max_size=4), TEXTS)
def test_no_history_changes_a_whole_question_or_empties_a_follow_up(history, question):
    assert stand_alone("When was it restored?", history) == "When was it restored?"
    assert stand_alone(question, history).strip() or not question.strip()
