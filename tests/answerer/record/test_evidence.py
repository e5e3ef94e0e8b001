import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vasari.answerer.record.claim import Claim
from vasari.answerer.record.evidence import CHECKS

FIELDS = {"title": "Heron at Dusk (painting)"}


def passes(route, marked):
    return CHECKS[route].passes(Claim.of(*re.split(r"[\[\]]", marked), FIELDS))


@pytest.mark.parametrize(
    ("route", "sentence"),
    [
        ("maker", "Heron at Dusk is a 1642 painting by [Rembrandt]."),
        ("maker", "The Heron (Dutch: De reiger), also known as Dusk, is an oil painting by the Dutch artist [Steen]."),
        ("maker", "It was painted in 1642 by [Rembrandt]."),
        ("maker", "It is [by Rembrandt]."),
        ("maker", "Painted by [Zoë Brandt] in 1921."),
        ("maker", "[Rembrandt] painted this picture in Leiden."),
        ("maker", "[Rembrandt]'s Heron at Dusk is small."),
        ("maker", "In this work by [Mazzolino] the line is sharp."),
        ("maker", "The painting is attributed to [Titian]."),
        ("maker", "It is the work of [Titian]."),
        ("date", "Heron at Dusk is a [1642] painting by Rembrandt."),
        ("date", "Heron at Dusk ([1642]) is a painting by Rembrandt."),
        ("date", "It was painted [in 1642] and restored in 1987."),
        ("date", "It was painted by the Dutch artist Jan Steen in [1642]."),
        ("date", "Heron at Dusk is a painting by the Dutch artist Jan Steen, painted [c. 1660]."),
        ("date", "Rembrandt painted the picture in Leiden in [1629]."),
        ("date", "In [1629] Rembrandt painted this panel."),
        ("date", "The panel dates from the [15th century]."),
        ("date", "Oil on oak, [1641]."),
        ("medium", "Heron at Dusk is an [oil on canvas] painting by Steen."),
        ("medium", "It is painted in [tempera on poplar]."),
        ("dimensions", "It measures [73 x 92 cm]."),
        ("dimensions", "Its dimensions are [73.7 cm × 92.1 cm]."),
        ("location", "It was bought in 1900 and is now in the [Louvre]."),
        ("location", "The work currently hangs in the [Louvre]."),
        ("place", "Steen painted it in [Leiden]."),
    ],
)
def test_a_statement_about_the_work_passes(route, sentence):
    assert passes(route, sentence)


@pytest.mark.parametrize(
    ("route", "sentence"),
    [
        ("maker", "A heron stands in the reeds, in the manner of [Hokusai]."),
        ("maker", "Bequeathed by [Ada Finch] in 1921 and restored in 1987."),
        ("maker", "The painting was commissioned by [Cosimo]."),
        ("maker", "It was formerly attributed to [Titian]."),
        ("maker", "It was attributed to [Titian] until 1950."),
        ("maker", "It was not painted by [Titian]."),
        ("maker", "It is a copy of a painting by [Titian]."),
        ("maker", "It is a print of the painting by [Titian]."),
        ("maker", "It was painted by a pupil of [Titian]."),
        ("maker", "It was painted by [an unknown artist]."),
        ("maker", "The frame was made by [Ilse Marrow]."),
        ("maker", "[Ilse Marrow] made the picture frame."),
        ("maker", "A copy of Heron at Dusk is a painting by [Steen]."),
        ("maker", "The Night Watch is a 1642 painting by [Rembrandt]."),
        ("maker", "This painting is almost identical with the painting attributed to [Raphael]."),
        ("maker", "The painting by [Rubens] next door is larger."),
        ("maker", "It stands by [Lake Biwa]."),
        ("date", "Bequeathed by Ada Finch in [1921] and restored in 1987."),
        ("date", "It was painted in 1642 and restored in [1987]."),
        ("date", "It is a painting by Jan Steen ([1626–1679])."),
        ("date", "It was painted by Jan Steen ([1626–1679])."),
        ("date", "The Night Watch is a [1642] painting by Rembrandt."),
        ("date", "The frame was made in [1850]."),
        ("date", "The painting on the easel was painted in [1600]."),
        ("date", "It shows the battle of [1571]."),
        ("date", "In [1921] Ada Finch bought the painting."),
        ("date", "It was painted [early in his career]."),
        ("medium", "The woman wears a [silk] dress."),
        ("medium", "The frame is [oak]."),
        ("dimensions", "The tower is [90 m] tall."),
        ("location", "It was kept in the [Hermitage]."),
        ("location", "A copy is now in the [Louvre]."),
        ("place", "The artist was born in [Leiden]."),
    ],
)
def test_a_statement_about_something_else_fails(route, sentence):
    assert not passes(route, sentence)


@given(st.sampled_from(sorted(CHECKS)), st.text(), st.text(), st.text())
def test_punctuation_is_never_an_answer(route, before, after, title):
    assert not CHECKS[route].passes(Claim.of(before, ".", "." + after.replace("x", ""), {"title": title}))
