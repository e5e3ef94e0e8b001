from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from vasari.answerer.decoding import decode
from vasari.answerer.windows import overlapping


@pytest.fixture(scope="module")
def windower(extractor):
    return extractor.reader.windower


@given(st.integers(1, 5000), st.integers(1, 500), st.integers(0, 600))
def test_ranges_cover_everything_whatever_the_overlap(length, room, overlap):
    ranges = list(overlapping(length, room, overlap))
    assert (ranges[0][0], ranges[-1][1]) == (0, length)
    assert all(0 < end - start <= room for start, end in ranges)
    assert all(before[0] < after[0] <= before[1] for before, after in pairwise(ranges))


def test_the_last_window_reaches_the_last_character(windower):
    text = "a " * 4999 + "a"
    windows = windower.windows(windower.question_ids("What?"), text, [(0, len(text))])
    assert max(len(window.inputs["input_ids"]) for window in windows) == 384
    assert windows[-1].tokens["end"][-1] == len(text)


def test_a_typed_special_token_is_plain_text(windower):
    assert len(windower.question_ids("</s>")) > 1


@given(st.text(min_size=1), st.text(), st.text(min_size=1), st.integers(0, 1000))
def test_spans_lie_within_one_piece_and_do_not_overlap(windower, first, skipped, second, seed):
    text = first + skipped + second
    pieces = [(0, len(first)), (len(text) - len(second), len(text))]
    for window in windower.windows([], text, pieces):
        logits = np.random.default_rng(seed).normal(size=(2, len(window.inputs["input_ids"]))).astype(np.float32)
        found = decode(window, dict(zip(("start_logits", "end_logits"), logits, strict=True)), top_k=4)
        assert all(any(start <= span.start < span.end <= end for start, end in pieces) for span in found)
        assert all(0 <= span.probability <= 1 and 0 <= span.score <= 1 for span in found)
        assert all(a.end <= b.start for a, b in pairwise(sorted(found, key=lambda span: span.start)))
