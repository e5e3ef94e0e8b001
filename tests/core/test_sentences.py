from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vasari.core.sentences import MAX_SENTENCE_CHARS, split_sentences


def sentences(text):
    return [text[start:end] for start, end in split_sentences(text)]


@pytest.mark.parametrize(
    "marked",
    [
        "It dates from c. 1594. |St. John holds a lamb.",
        "The attribution is doubtful.|From the start it was disputed",
        "It left Paris in 1894.|Caillebotte had died.",
        "J. M. W. Turner gave it to Dr. Monro (inv. No. 12). |It measures 12.5 cm.",
        'He called it "a masterpiece". |"Why?" she asked. |Nobody knew!',
        "A heading\r\n\r\n|the text follows.",
        "A line that was\nwrapped by hand. |Émile wrote it.",
        "これは十七世紀に描かれた絵です。|美しい。",
        "1. The left wing. |2. The right wing.",
    ],
)
def test_real_prose(marked):
    assert sentences(marked.replace("|", "")) == [part.strip() for part in marked.split("|")]


def test_a_long_sentence_is_cut_at_a_clause():
    parts = sentences("a saint with a book, " * 60)
    assert len(parts) > 1
    assert all(part.endswith("book,") for part in parts)


@given(st.lists(st.text(max_size=8) | st.sampled_from([". ", "\n", "St.", " " * 300, "x" * 400, "It is", "?”"])))
def test_sentences_are_ordered_bounded_and_lose_nothing(parts):
    text = "".join(parts)
    places = split_sentences(text)
    assert all(0 < end - start <= MAX_SENTENCE_CHARS for start, end in places)
    assert all(before[1] <= after[0] for before, after in pairwise(places))
    assert "".join("".join(sentences(text)).split()) == "".join(text.split())
