import pytest
from hypothesis import given
from hypothesis import strategies as st

from vasari.describer.claims import claims_in, dates_in, names_in
from vasari.describer.generators.factless import without_facts


@pytest.mark.parametrize(
    ("sentence", "names"),
    [
        ("It was painted by Vincent van Gogh in Saint-Rémy.", ["Vincent van Gogh", "Saint-Rémy"]),
        ("Rembrandt painted it.", ["Rembrandt"]),
        ("Monet's brush is loose.", ["Monet's"]),
        ("Claude Monet lived there.", ["Claude Monet"]),
        ('It is signed "F.C. Gaudé".', ["F.C. Gaudé"]),
        ("In Paris, Rome and Delft.", ["Paris", "Rome", "Delft"]),
        ("Light falls on a table.", []),
        ("Behind her I see a road.", []),
    ],
)
def test_names(sentence, names):
    assert [name.text for name in names_in(sentence)] == names


@pytest.mark.parametrize(
    ("text", "years"),
    [
        ("c. 1503–19", [(1503, 1519)]),
        ("1606-1669", [(1606, 1669)]),
        ("the 1640s and the 1800s", [(1640, 1649), (1800, 1899)]),
        ("17th-century or twenty-first century", [(1600, 1700), (2000, 2100)]),
        ("founded in 753", [(753, 753)]),
        ("1200 x 1500 mm, 3 dogs, no. 1916.10", []),
    ],
)
def test_dates(text, years):
    assert [(date.years[0], date.years[-1]) for date in dates_in(text)] == years


@given(st.text("Aab .,'’-–190s\n") | st.text())
def test_claims_are_slices_of_their_sentence(sentence):
    assert all(sentence[claim.start :].startswith(claim.text) for claim in claims_in(sentence))


@given(st.integers(1, 12))
async def test_sentences_with_facts_are_left_out_however_the_text_is_cut(size):
    text = "The picture shows irises. It is signed F.C. Gaudé, 1900. The leaves are green. It dates from 1889"

    async def pieces():
        for start in range(0, len(text), size):
            yield text[start : start + size]

    assert (
        "".join([kept async for kept in without_facts(pieces())]) == "The picture shows irises. The leaves are green."
    )
