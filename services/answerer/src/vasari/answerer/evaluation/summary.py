"""The figures of a run, as percentages with their intervals."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from vasari.answerer.evaluation.scoring import Example, Result, score
from vasari.core.evaluation import Floats, bootstrap

FIGURES = ("exact_match", "f1", "answered", "right_of_answered")


@dataclass(frozen=True)
class Outcome:
    """What a question got. One that failed scores nothing, even where no answer was the right answer."""

    example: Example
    prediction: str | None = None
    source: str | None = None
    confidence: float = 0.0
    evidence: str | None = None
    error: str | None = None

    @property
    def result(self) -> Result:
        return Result(self.example.id, None, 0, 0, False) if self.error else score(self.example, self.prediction)


def summarise(outcomes: Sequence[Outcome], seed: int, names: Sequence[str] = FIGURES) -> dict[str, Any]:
    """The figures in `names` over all the outcomes, then for each kind of question and each source of answers."""

    def by(label: Callable[[Outcome], str | None]) -> dict[str, Any]:
        labels = sorted(set(filter(None, map(label, outcomes))))
        return {each: _figures([one for one in outcomes if label(one) == each], seed, names) for each in labels}

    parts = {"kinds": by(lambda outcome: outcome.example.kind), "sources": by(lambda outcome: outcome.source)}
    return _figures(outcomes, seed, names) | {name: part for name, part in parts.items() if part}


def _percentages(totals: Floats) -> Floats:
    questions, exact, f1, answered, right = totals
    of_answered = right / answered if answered else np.nan
    return np.array([100 * share for share in (exact / questions, f1 / questions, answered / questions, of_answered)])


def _figures(outcomes: Sequence[Outcome], seed: int, names: Sequence[str]) -> dict[str, Any]:
    # Questions on one work or paragraph succeed and fail together, so those are what is resampled.
    units: dict[str, Floats] = defaultdict(lambda: np.zeros(5))
    for outcome in outcomes:
        result = outcome.result
        counts = (1, result.exact_match, result.f1, result.prediction is not None, result.right)
        units[outcome.example.work or outcome.example.context] += counts
    rows = np.array([*units.values()])
    values = dict(zip(FIGURES, _percentages(rows.sum(axis=0)).tolist(), strict=True))
    intervals = dict(zip(FIGURES, bootstrap(rows, _percentages, seed), strict=True))
    return {
        "questions": len(outcomes),
        **{name: None if np.isnan(values[name]) else round(values[name], 2) for name in names},
        "intervals": {name: [round(end, 2) for end in ends] for name in names if (ends := intervals[name])},
    }
