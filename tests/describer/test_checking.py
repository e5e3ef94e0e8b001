import pytest
from hypothesis import given
from hypothesis import strategies as st

from vasari.describer.checking import check
from vasari.describer.drafting.wording import record_sentences

RECORD = {
    "title": "The Harvest of 1808",
    "maker": "Gogh, Vincent van",
    "maker_life": "1853–1890",
    "maker_nationality": "Dutch",
    "date": "c. 1888–89",
    "place": "Arles",
    "location": "Musée d'Orsay, Paris",
    "credit": "Gift of Ada Finch, 1952",
}


def verdict(sentence, record=RECORD):
    return next(("conflicting" if mark.conflicting else "unsupported" for mark in check(sentence, record)), "fine")


@pytest.mark.parametrize(
    "sentence",
    [
        "It was painted by Claude Monet.",
        "This is a painting by the French artist Paul Gauguin.",
        "It was painted in Arles by Theo van Gogh.",
        "Rembrandt painted it in a week.",
        "Monet's painting shows wheat.",
        "The artist is Claude Monet.",
        "The work is attributed to Renoir.",
        "It was painted in 1642.",
        "In 1642, he painted it.",
        "It is a 17th-century painting.",
        "It dates from the 1920s.",
        "Although it was painted in 1952, it looks old.",
        "He was born in 1606.",
        "The Harvest of 1808 (1642) shows wheat.",
        "Created around 1888 by the renowned artist Paul Gauguin, it glows.",
        "It hangs in the Louvre.",
        "Today it is housed in the Museum of Modern Art in New York.",
        "It is now in the Van Gogh Museum.",
    ],
)
def test_conflicting(sentence):
    assert verdict(sentence) == "conflicting"


@pytest.mark.parametrize(
    "sentence",
    [
        "It was restored in 1987.",
        "It was painted in 1888 and stolen in 1991.",
        "The painting was commissioned by Pieter Hals.",
        "It was influenced by Millet.",
        "In 1938 the painting was left by Pieter Hals to his niece.",
        "It was formerly attributed to Gauguin.",
        "It was exhibited at the Louvre.",
        "He had moved from Antwerp.",
    ],
)
def test_unsupported(sentence):
    assert verdict(sentence) == "unsupported"


@pytest.mark.parametrize(
    "sentence",
    [
        "The Harvest of 1808 was painted by Vincent van Gogh (1853–1890) in Arles in 1888.",
        "Van Gogh's painting dates from the late 19th century.",
        "It was made by the Dutch painter V. van Gogh.",
        "It was made by Dutch painter Vincent van Gogh.",
        "It hangs in the Musée d’Orsay in Paris.",
        "Yet Van Gogh's picture is calm.",
        "Ada Finch gave it in 1952.",
        "Golden wheat fills the field.",
        record_sentences(RECORD),
    ],
)
def test_fine(sentence):
    assert verdict(sentence) == "fine"


@pytest.mark.parametrize(
    ("sentence", "record", "expected"),
    [
        ("It was painted by Rembrandt.", {"maker": "Unknown"}, "conflicting"),
        ("It was painted by Rembrandt.", {}, "unsupported"),
        ("It was painted by Rembrandt van Rijn.", {"maker": "Rembrandt (Dutch)"}, "fine"),
        ("It was painted in 1642.", {"date": "17th century"}, "unsupported"),
        ("It was painted in 1642.", {"date": "after 1600"}, "unsupported"),
        ("It hangs in the Louvre.", {"location": "Gallery 12"}, "unsupported"),
    ],
)
def test_what_a_vague_record_bears_out(sentence, record, expected):
    assert verdict(sentence, record) == expected


def test_approved_text_is_support():
    assert not check("Pieter Hals ordered it in 1887.", RECORD, "It was commissioned by Pieter Hals in 1887.")


@given(
    st.lists(st.sampled_from(["painted by ", "Monet", " in ", "1642", ". ", "🎨", "\n\n", "("]) | st.text()), st.text()
)
def test_marks_are_ordered_slices(pieces, value):
    text = "".join(pieces)
    edges = [edge for mark in check(text, dict.fromkeys(RECORD, value)) for edge in (mark.start, mark.end)]
    assert [0, *edges, len(text)] == sorted([0, *edges, len(text)])
