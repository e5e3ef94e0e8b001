import pytest
from hypothesis import given
from hypothesis import strategies as st

from vasari.answerer.record.labels import named_field
from vasari.answerer.record.values import is_unknown, look_up


@pytest.mark.parametrize(
    "value",
    [
        "Unknown",
        "ANONYMOUS",
        "Unidentified artist",
        "Artist unknown",
        "n.d.",
        "N/A",
        "undated",
        "Okänd",
        "Okänd konstnär",
    ],
)
def test_unknown_is_recognised(value):
    assert is_unknown(value)


@pytest.mark.parametrize(
    "value", ["UNKNOWN MASTER, Flemish", "Workshop of Titian", "Master of Ávila", "undated, c. 1650"]
)
def test_a_value_that_says_something_is_known(value):
    assert not is_unknown(value)


@pytest.mark.parametrize(
    ("route", "fields", "text"),
    [
        ("dimensions", {"medium": "Oil on canvas, 105 x 184 cm"}, "105 x 184 cm"),
        ("dimensions", {"medium": "Oil, gold, and silver on panel, 29,4 x 36,3 cm"}, "29,4 x 36,3 cm"),
        ("dimensions", {"medium": "Tempera on panel, diameter 143,5 cm"}, "diameter 143,5 cm"),
        ("dimensions", {"medium": "Fresco, height c. 400 cm"}, "height c. 400 cm"),
        ("dimensions", {"medium": "Fresco"}, None),
        ("medium", {"medium": "Oil on panel, 110 x 76 cm (central), 110 x 32 cm (each wing)"}, "Oil on panel"),
        ("medium", {"medium": "Gold, 18 carat"}, "Gold, 18 carat"),
        ("date", {"date": "-", "period": "1501-1550"}, None),
        ("century", {"date": "-", "period": "1501-1550"}, "1501-1550"),
        ("century", {"date": "1595", "period": "1601-1650"}, "1595"),
        ("maker_nationality", {"maker": "Rembrandt (Dutch, 1606–1669)", "culture": "Netherlands"}, "Dutch"),
        ("maker_nationality", {"maker": "SEYBOLD, Christian", "culture": "Austrian"}, "Austrian"),
        ("maker_nationality", {"culture": "Italy, Venice, 16th century"}, None),
        ("maker_life", {"maker": "Rembrandt (Dutch, 1606–1669)"}, "1606–1669"),
        ("maker_nationality", {"maker": "Charles Meryon\nFrench, 1821-1868"}, "French"),
        ("maker_nationality", {"maker": "Daniel Chester French (American, 1850–1931)"}, "American"),
        ("maker_nationality", {"maker": "Unknown, Chinese"}, "Chinese"),
        ("maker_nationality", {"maker": "Follower of Titian (Italian, c. 1488–1576)"}, None),
        ("maker_life", {"maker": "Follower of Titian (Italian, c. 1488–1576)"}, None),
        ("maker_life", {"maker": "Bernardo Strozzi (Italian, 1581?-1644)"}, "1581?-1644"),
        ("maker_life", {"maker": "Jan Steen (Dutch, Leiden 1626–1679 Leiden)"}, "1626–1679"),
        ("maker_life", {"maker": "Chinese, 1368-1644"}, None),
        ("maker_birthplace", {"maker": "Jan Steen (Dutch, Leiden 1626–1679 Leiden)"}, "Leiden"),
        ("maker_birthplace", {"maker": "Albert Bierstadt (American, born Germany, 1830–1902)"}, "Germany"),
        ("maker_birthplace", {"maker": "Claude Monet (French, 1840–1926)"}, None),
        ("origin", {"culture": "Italy, Venice, 16th century"}, "Italy, Venice, 16th century"),
        ("place", {"culture": "Dutch"}, None),
        ("culture", {"maker": "Unknown, Chinese"}, "Chinese"),
        ("period", {"date": "ca. 1650-75 (Baroque)"}, "ca. 1650-75 (Baroque)"),
        ("style", {"date": "ca. 1650-75 (Baroque)"}, "Baroque"),
        ("acquired", {"credit": "Gift of Miss Laura F. Delano, June 13, 1944"}, "June 13, 1944"),
        ("acquired", {"credit": "Acquired by Henry Walters, 1898"}, None),
        ("credit", {"acquired": "Purchased 1928"}, "Purchased 1928"),
        ("credit", {"acquired": "1928"}, None),
        ("maker_and_date", {"maker": "Rembrandt", "date": "1642"}, "Rembrandt; 1642"),
        ("maker_and_date", {"maker": "Unknown", "date": "1642"}, "1642"),
    ],
)
def test_values_and_their_fallbacks(route, fields, text):
    value = look_up(route, fields)
    assert (value and value.text) == text


@given(st.sampled_from(["maker", "medium", "dimensions", "maker_and_date"]), st.text(), st.text())
def test_a_value_is_quoted_from_its_evidence(route, first, second):
    value = look_up(route, {"maker": first, "date": second, "medium": f"{first}, 10 x 20 cm{second}"})
    assert value is None or value.evidence[value.start :].startswith(value.text)


@pytest.mark.parametrize(
    ("question", "label"),
    [
        ("what's its provenance?", "Provenance"),
        ("tell me about the provenence of Heron at Dusk", "Provenance"),
        ("who is the frame maker", "Frame maker"),
        ("frame maker?", "Frame maker"),
        ("who made the frame", "Frame maker"),
        ("when was it restored", "Restoration date"),
        ("who restored it", "Restored by"),
        ("when was the frame made", None),
        ("where was the frame maker born", None),
        ("who is the maker", None),
        ("does it have a provenance", None),
    ],
)
def test_a_published_field_is_found_by_its_label(question, label):
    fields = dict.fromkeys(["maker", "Provenance", "Frame maker", "Restoration date", "Restored by"], "x")
    assert named_field(question, {**fields, "title": "Heron at Dusk"}) == label
