"""Chooses the span that agrees best with all the likely ones, and says how likely it is to be right."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from vasari.answerer.decoding import Candidate, span_logits
from vasari.answerer.windows import Window
from vasari.inference.model import Tensors

MAX_ANSWER_TOKENS = 64
SPAN, YES, NO = range(3)
_SPANS_WEIGHED = 48
# Too much of a sentence serves a visitor better than too little.
_CONTAINMENT_WEIGHT = 0.5


@dataclass(frozen=True)
class Choice:
    """A span, with the three signs of its being right, each as log odds."""

    start: int
    end: int
    presence: float  # that the window holds an answer
    agreement: float  # that the answer contains this span, or lies within it
    certainty: float  # that the verdict is the right one
    verdict: int


@dataclass(frozen=True)
class Calibration:
    """Each sign, rescaled on held-out sheets, gives a probability. An answer is right when all three hold."""

    slopes: NDArray[np.float64]
    offsets: NDArray[np.float64]

    def probability(self, signs: NDArray[np.float64]) -> NDArray[np.float64]:
        chances: NDArray[np.float64] = 1 / (1 + np.exp(-(signs * self.slopes + self.offsets)))
        return np.asarray(chances.prod(axis=-1))

    def decode(self, window: Window, outputs: Tensors, top_k: int) -> list[Candidate]:
        return [
            Candidate(
                choice.start,
                choice.end,
                float(self.probability(np.array([choice.presence, choice.agreement, choice.certainty]))),
                float(1 / (1 + np.exp(-choice.agreement))),
                None if choice.verdict == SPAN else choice.verdict == YES,
            )
            for choice in choose(window, outputs, top_k)
        ]


def _log_odds(probability: float) -> float:
    return float(np.log((probability + 1e-4) / (1 - probability + 1e-4)))


def choose(window: Window, outputs: Tensors, top_k: int) -> list[Choice]:
    """Where a clause might start or end in several places, the single likeliest span is a poor guess at it."""
    logits, last = span_logits(window, outputs, MAX_ANSWER_TOKENS)
    total = np.logaddexp.reduce(logits, axis=None)
    presence = float(total - outputs["start_logits"][0] - outputs["end_logits"][0])
    firsts = np.broadcast_to(np.arange(len(logits))[:, None], logits.shape)
    chosen: list[Choice] = []
    while len(chosen) < top_k and np.isfinite(logits.max()):
        likely = np.argsort(-logits, axis=None)[:_SPANS_WEIGHED]
        likely = likely[np.isfinite(logits.flat[likely])]
        starts, ends, chances = firsts.flat[likely], last.flat[likely] + 1, np.exp(logits.flat[likely] - total)
        lengths = ends - starts
        shared = (np.minimum.outer(ends, ends) - np.maximum.outer(starts, starts)).clip(min=0)
        contained = shared == np.minimum.outer(lengths, lengths)
        best = ((2 * shared / np.add.outer(lengths, lengths) + _CONTAINMENT_WEIGHT * contained) @ chances).argmax()

        verdicts = outputs["verdict_logits"][window.first + starts[best]].astype(np.float64)
        verdicts = np.exp(verdicts - np.logaddexp.reduce(verdicts))
        verdict = int(verdicts.argmax())
        # Any words of the right sentence support a yes or a no.
        agreeing = contained[best] if verdict == SPAN else shared[best] > 0
        place = int(window.tokens["start"][starts[best]]), int(window.tokens["end"][ends[best] - 1])
        chosen.append(Choice(*place, presence, _log_odds(agreeing @ chances), _log_odds(verdicts[verdict]), verdict))
        logits[(firsts < ends[best]) & (last >= starts[best])] = -np.inf
    return chosen
