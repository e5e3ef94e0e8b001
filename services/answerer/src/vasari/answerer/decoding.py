"""From a window's start and end logits to spans of the original text."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from operator import attrgetter

import numpy as np
from numpy.typing import NDArray

from vasari.answerer.windows import Window
from vasari.inference.model import Tensors

MAX_ANSWER_TOKENS = 30
# Margins run from about -20 to 20. This spreads them over the scale, with 0.5 where span and no answer tie.
_MARGIN_SCALE = 4.0


@dataclass(frozen=True)
class Candidate:
    """`score` weighs the span against "no answer" in its window, so it compares across windows.

    `probability` is the span's share of its window, which is all that a model trained to always answer offers.
    With a `verdict`, the answer is yes or no and the span supports it.
    """

    start: int
    end: int
    score: float
    probability: float
    verdict: bool | None = None


Decoder = Callable[[Window, Tensors, int], list[Candidate]]


def span_logits(window: Window, outputs: Tensors, longest: int) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
    """By first token and length, each span's logit and last token. Only whole words of one piece are finite."""
    tokens = window.tokens
    first = np.arange(len(tokens))[:, None]
    reach = first + np.arange(longest)
    last = np.minimum(reach, len(tokens) - 1)
    whole = tokens["opens_word"][first] & tokens["closes_word"][last]
    allowed = whole & (tokens["piece"][first] == tokens["piece"][last]) & (reach == last)
    logits = outputs["start_logits"][window.first + first] + outputs["end_logits"][window.first + last]
    return np.where(allowed, logits, -np.inf), last


def decode(window: Window, outputs: Tensors, top_k: int) -> list[Candidate]:
    """The likeliest spans that do not overlap."""
    tokens, both = window.tokens, (outputs["start_logits"], outputs["end_logits"])
    no_answer = float(sum(each[0] for each in both))
    read = np.r_[0, window.first : window.first + len(tokens)]
    log_total = float(sum(np.logaddexp.reduce(each[read]) for each in both))
    logits, last = span_logits(window, outputs, MAX_ANSWER_TOKENS)

    found = []
    for _ in range(top_k):
        begin, extent = np.unravel_index(logits.argmax(), logits.shape)
        logit, finish = float(logits[begin, extent]), last[begin, extent]
        if logit == -np.inf:
            break
        score = float(1 / (1 + np.exp((no_answer - logit) / _MARGIN_SCALE)))
        place = int(tokens["start"][begin]), int(tokens["end"][finish])
        found.append(Candidate(*place, score, float(np.exp(logit - log_total))))
        logits[: finish + 1][last[: finish + 1] >= begin] = -np.inf
    return found


def best_distinct(candidates: Iterable[Candidate], top_k: int) -> list[Candidate]:
    """Windows overlap, so one place in the text may have been proposed twice."""
    kept: list[Candidate] = []
    for candidate in sorted(candidates, key=attrgetter("score"), reverse=True):
        if len(kept) < top_k and all(candidate.end <= other.start or other.end <= candidate.start for other in kept):
            kept.append(candidate)
    return kept
