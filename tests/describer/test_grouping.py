import pytest
from hypothesis import given
from hypothesis import strategies as st

from vasari.describer.grouping import group


@pytest.mark.parametrize(
    "wording",
    [
        "WHO is the woman",
        "whos that woman??",
        "the woman is who",
        "who is teh womna",
        "Can you tell me who the wooman is",
    ],
)
def test_wordings_of_one_question(wording):
    assert len(group({"Who is the woman?": 2, wording: 1})) == 1


@pytest.mark.parametrize(
    "pair",
    [
        ("when was it stolen", "where was it stolen"),
        ("who is this", "whose is this"),
        ("is that a cat", "is that a car"),
        ("is that a horse", "is that a house"),
        ("is it signed", "is it not signed"),
        ("what happened in 1914", "what happened in 1941"),
    ],
)
def test_other_questions(pair):
    assert len(group(dict.fromkeys(pair, 1), lambda words: {"horse", "house"} & set(words))) == 2


@given(st.dictionaries(st.text("abw ho?") | st.text(), st.integers(1, 9)))
def test_every_wording_is_in_one_group_and_the_most_frequent_come_first(counts):
    groups = group(counts)
    assert sorted(pair for each in groups for pair in each.wordings.items()) == sorted(counts.items())
    assert [each.count for each in groups] == sorted((each.count for each in groups), reverse=True)
