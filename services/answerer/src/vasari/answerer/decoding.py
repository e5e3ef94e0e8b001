"""From a window's start and end logits to spans of the original text."""

from collections.abc import Iterable
from dataclasses import dataclass
from operator import attrgetter

import numpy as np
from numpy.typing import NDArray

from vasari.answerer.windows import Window

MAX_ANSWER_TOKENS = 30
# Margins run from about -20 to 20. This spreads them over the scale, with 0.5 where span and no answer tie.
_MARGIN_SCALE = 4.0


@dataclass(frozen=True)
class Candidate:
    """`margin` is how far the span's logits beat those of "no answer" in its window, so it compares across windows.

    `probability` is the span's share of its window, which is all that a model trained to always answer offers.
    """

    start: int
    end: int
    margin: float
    probability: float

    @property
    def score(self) -> float:
        return float(1 / (1 + np.exp(-self.margin / _MARGIN_SCALE)))


def decode(
    window: Window, start_logits: NDArray[np.float32], end_logits: NDArray[np.float32], top_k: int
) -> list[Candidate]:
    """The best spans that do not overlap. Each is whole words from one piece of the text."""
    tokens = window.tokens
    count = len(tokens)
    starts, ends = (logits[window.first : window.first + count] for logits in (start_logits, end_logits))
    no_answer = float(start_logits[0] + end_logits[0])
    log_total = float(np.logaddexp.reduce([*starts, start_logits[0]]) + np.logaddexp.reduce([*ends, end_logits[0]]))

    first = np.arange(count)[:, None]
    last = np.minimum(first + np.arange(MAX_ANSWER_TOKENS), count - 1)
    allowed = (
        tokens["opens_word"][first] & tokens["closes_word"][last] & (tokens["piece"][first] == tokens["piece"][last])
    )
    logits = np.where(allowed, starts[first] + ends[last], -np.inf)

    found = []
    for _ in range(top_k):
        begin, extent = np.unravel_index(logits.argmax(), logits.shape)
        logit, finish = float(logits[begin, extent]), last[begin, extent]
        if logit == -np.inf:
            break
        place = int(tokens["start"][begin]), int(tokens["end"][finish])
        found.append(Candidate(*place, logit - no_answer, float(np.exp(logit - log_total))))
        logits[(first <= finish) & (last >= begin)] = -np.inf
    return found


def best_distinct(candidates: Iterable[Candidate], top_k: int) -> list[Candidate]:
    """Windows overlap, so one place in the text may have been proposed twice."""
    kept: list[Candidate] = []
    for candidate in sorted(candidates, key=attrgetter("margin"), reverse=True):
        if len(kept) < top_k and all(candidate.end <= other.start or other.end <= candidate.start for other in kept):
            kept.append(candidate)
    return kept
