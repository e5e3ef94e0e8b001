from itertools import combinations

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from vasari.answerer.art.decoding import NO, SPAN, choose
from vasari.answerer.art.weights import load_heads

TEXT = "She wears a dark dress and a thin veil. A road winds to a bridge."


def window_of(extractor):
    windower = extractor.reader.windower
    return windower.windows(windower.question_ids("What does she wear?"), TEXT, [(0, 39), (40, len(TEXT))])[0]


def outputs_for(window, starts, ends, verdict=SPAN):
    """Chances by the place in TEXT at which a token starts or ends."""
    logits = np.full((2, len(window.inputs["input_ids"])), -20, np.float32)
    for row, edge, chances in ((0, "start", starts), (1, "end", ends)):
        for place, chance in chances.items():
            logits[row, window.first + np.flatnonzero(window.tokens[edge] == place)] = np.log(chance)
    verdicts = np.zeros((logits.shape[1], 3), np.float32)
    verdicts[:, verdict] = 9
    return {"start_logits": logits[0], "end_logits": logits[1], "verdict_logits": verdicts}


def test_a_clause_that_many_spans_share_beats_one_likelier_stray_word(extractor):
    window = window_of(extractor)
    (best,) = choose(window, outputs_for(window, {0: 0.2, 4: 0.2, 10: 0.25, 58: 0.35}, {38: 0.5, 64: 0.5}), 1)
    assert TEXT[best.start : best.end].endswith("a dark dress and a thin veil")


def test_a_verdict_comes_with_its_supporting_words(extractor):
    window = window_of(extractor)
    (best,) = load_heads()[1].decode(window, outputs_for(window, {12: 1}, {22: 1}, NO), 1)
    assert (best.verdict, TEXT[best.start : best.end], best.score > 0.8) == (False, "dark dress", True)


@given(st.integers(0, 2**32 - 1), st.integers(1, 20))
def test_any_logits_give_separate_spans_inside_one_piece_with_chances(extractor, seed, top_k):
    window = window_of(extractor)
    logits = np.random.default_rng(seed).normal(0, 8, (len(window.inputs["input_ids"]), 5)).astype(np.float32)
    outputs = {"start_logits": logits[:, 0], "end_logits": logits[:, 1], "verdict_logits": logits[:, 2:]}
    found = load_heads()[1].decode(window, outputs, top_k)
    assert 1 <= len(found) <= top_k
    assert all(0 <= each.score <= 1 and each.start < each.end and not each.start < 40 < each.end for each in found)
    assert all(one.end <= other.start or other.end <= one.start for one, other in combinations(found, 2))
