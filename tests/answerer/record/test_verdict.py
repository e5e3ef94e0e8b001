import pytest
from hypothesis import given
from hypothesis import strategies as st

from vasari.answerer.record.verdict import settle

MILKMAID = {
    "title": "The Milkmaid",
    "maker": "Johannes Vermeer (Dutch, 1632–1675)",
    "date": "1658",
    "medium": "Oil on canvas, 45 x 41 cm",
    "type": "Painting",
    "location": "Rijksmuseum, Amsterdam",
}


def said(question, fields):
    verdict = settle(question, fields)
    return verdict and verdict.yes


@pytest.mark.parametrize(
    ("question", "field", "yes"),
    [
        ("is it by Vermeer", "maker", True),
        ("Was The Milkmaid really painted by Johannes Vermer?", "maker", True),
        ("do you know if this is by vermeer or not", "maker", True),
        ("is this a vermeer", "maker", True),
        ("is Vermeer the artist", "maker", True),
        ("did Monet paint this", "maker", False),
        ("did aelbert cuyp paint the milkmaid", "maker", False),
        ("is this a van gogh painting", "maker", False),
        ("is the medium oil", "medium", True),
        ("is it oil on canvas", "medium", True),
        ("is this an oil painting", "medium", True),
        ("did vermeer use oils", "medium", True),
        ("is this a watercolour", "medium", False),
        ("is it oil on wood", "medium", False),
        ("was it painted in 1658", "date", True),
        ("did Vermeer paint it in 1642", "date", False),
        ("is it from the 17th century", "date", True),
        ("is it a sixteenth-century painting", "date", False),
        ("was it made before 1900", "date", True),
        ("does it date from the 1650s", "date", True),
        ("is it in the Louvre", "location", False),
        ("is it in Amsterdam", "location", True),
        ("was the artist Dutch", "maker", True),
        ("was Vermeer a French painter", "maker", False),
        ("is it a painting", "type", True),
        ("is it a sculpture", "type", False),
    ],
)
def test_the_record_settles(question, field, yes):
    verdict = settle(question, MILKMAID)
    assert (verdict.value.field, verdict.yes) == (field, yes)


@pytest.mark.parametrize(
    "question",
    [
        "was it painted by hand",
        "was it painted by a woman",
        "was it painted by candlelight",
        "is it by the window",
        "did he paint this",
        "did Vermeer paint this alone",
        "was it owned by Napoleon",
        "was it restored in 1658",
        "is the jug made of clay",
        "is it a portrait",
        "is it in good condition",
        "is it in France",
        "is it in the museum",
        "was it in the Louvre",
        "was the artist rich",
        "was the artist Flemish",
        "was Rubens Dutch",
        "is she Dutch",
        "is it oil or tempera",
        "is it by Vermeer or Rembrandt",
        "can you tell me who painted it",
    ],
)
def test_the_record_leaves_open(question):
    assert settle(question, MILKMAID) is None


@pytest.mark.parametrize(
    ("question", "fields", "yes"),
    [
        ("is it by Titian", {"maker": "TIZIANO Vecellio"}, True),
        ("is it by Rembrandt", {"maker": "Rembrandt van Rijn", "title": "Rembrandt"}, True),
        ("is it by Van Gogh", {"maker": "GOGH, Vincent van"}, True),
        ("is it by da Vinci", {"maker": "LEONARDO da Vinci"}, True),
        ("is it by Manet", {"maker": "Claude Monet (French, 1840–1926)"}, False),
        ("is the artist hans memling", {"maker": "MEMLING, Hans"}, True),
        ("is it by Rembrandt", {"maker": "Rembrandt Peale"}, None),
        ("is it by Pieter Bruegel", {"maker": "Jan Brueghel the Elder"}, None),
        ("is it by Titian", {"maker": "Attributed to Titian"}, None),
        ("is it by Giorgione", {"maker": "Titian (?)"}, None),
        ("is it by Titian", {"maker": "Workshop of Titian"}, None),
        ("is it by Titian", {"maker": "Unknown"}, None),
        ("is it by Turner", {"maker": "British"}, None),
        ("is it a church", {"maker": "Frederic Edwin Church"}, None),
        ("was it painted in 1652", {"date": "c. 1650"}, None),
        ("was it painted in 1650", {"date": "c. 1650"}, None),
        ("was it painted around 1650", {"date": "c. 1650"}, True),
        ("was it painted in 1850", {"date": "c. 1650"}, False),
        ("was it painted in 1670", {"date": "ca. 1650-75 (Baroque)"}, None),
        ("is it from the 17th century", {"date": "ca. 1650-75 (Baroque)"}, True),
        ("is it from the 17th century", {"date": "c. 1698"}, None),
        ("is it from the 17th century", {"date": "16th century"}, False),
        ("is it from the 19th century", {"date": "late 19th-early 20th century"}, None),
        ("is it from the 14th century", {"date": "c. 1391-1353 BC"}, False),
        ("was it painted in 1700", {"date": "after 1650"}, None),
        ("was it painted in 1700", {"date": "n.d."}, None),
        ("is it on canvas", {"medium": "oil on fabric"}, None),
        ("is it on wood", {"medium": "Oil on oak"}, True),
        ("is it a watercolour", {"medium": "Gouache on paper"}, None),
        ("is it oil", {"medium": "Panel"}, None),
        ("is it in the Louvre", {"location": "Musée du Louvre, Paris"}, True),
        ("is it in the Louvre", {"location": "Gallery 206"}, None),
        ("was the artist German", {"maker": "Albert Bierstadt (American, born Germany, 1830–1902)"}, None),
        ("was the artist Greek", {"maker": "GRECO, El", "culture": "Spanish"}, None),
    ],
)
def test_records_as_museums_write_them(question, fields, yes):
    assert said(question, fields) is yes


@given(st.integers(1000, 2020), st.integers(0, 60), st.integers(1000, 2020), st.sampled_from(["", "c. "]))
def test_a_verdict_holds_for_both_ends_of_a_date(first, length, year, prefix):
    fields = {"date": f"{prefix}{first}-{str(first + length)[2:]}"}
    assert said(f"was it made before {year}", fields) in (None, first < year)
    assert said(f"was it made before {year}", fields) in (None, first + length < year)


@given(st.sampled_from(["is it by ", "is it ", "was it made in ", "is it in "]), st.text(), st.text())
def test_a_verdict_quotes_the_record(opening, rest, value):
    verdict = settle(opening + rest, dict.fromkeys(MILKMAID, value))
    assert verdict is None or verdict.value.text in value
