from collections import defaultdict

from hypothesis import given
from hypothesis import strategies as st

from vasari.answerer.record.model import WEIGHTS, Model
from vasari.answerer.record.questions import expand, known_wordings, read_templates
from vasari.answerer.record.wording import tidy, words_of
from vasari.core.fields import PUBLIC_FIELDS

WORDS = st.lists(st.text("abc", min_size=1), min_size=1, max_size=4)


@given(WORDS, WORDS, WORDS)
def test_patterns_expand_to_every_choice(plain, first, second):
    pattern = "{" + "|".join(plain) + "|{" + "|".join(first) + "} {" + "|".join(second) + "}}"
    assert expand(pattern) == plain + [f"{a} {b}" for a in first for b in second]


def test_no_wording_has_two_routes():
    routes = defaultdict(set)
    for template in read_templates():
        for question in template.questions:
            routes[tidy(words_of(question))].add(template.route)
    assert {wording: names for wording, names in routes.items() if len(names) > 1} == {}


def test_the_weights_are_small_cover_every_field_and_match_the_questions():
    model = Model.load()
    assert WEIGHTS.stat().st_size < 1_500_000
    assert set(PUBLIC_FIELDS) <= set(model.routes)
    assert model.known == known_wordings(read_templates()), "Retrain: see CARD.md."
