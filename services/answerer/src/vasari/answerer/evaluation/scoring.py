"""Exact match and F1 as SQuAD's official script computes them, and the containment measure."""

import re
import string
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from statistics import fmean

from vasari.core.evaluation import in_order

Answer = Callable[[str, str], Awaitable[str | None]]


@dataclass(frozen=True)
class Example:
    """A question on a `context` or on a `work`. `answers` is empty when that holds none."""

    id: str
    question: str
    context: str
    answers: tuple[str, ...]
    work: str = ""
    kind: str = ""


@dataclass(frozen=True)
class Result:
    id: str
    prediction: str | None
    exact_match: float
    f1: float
    right: bool


@dataclass(frozen=True)
class Report:
    """Means, as percentages, and the result of each example in order."""

    exact_match: float
    f1: float
    answered: float
    results: list[Result]


def normalise(answer: str) -> str:
    bare = answer.lower().translate(str.maketrans("", "", string.punctuation))
    return " ".join(re.sub(r"\b(a|an|the)\b", " ", bare).split())


def matches(one: str, other: str) -> bool:
    """The containment measure: every normalised word of one is in the other."""
    shorter, longer = sorted((set(normalise(one).split()), set(normalise(other).split())), key=len)
    return bool(shorter) and shorter <= longer


def score(example: Example, prediction: str | None) -> Result:
    """The best over the gold answers. Where there are none, only giving no answer is an exact match."""
    golds = [words for answer in example.answers if (words := normalise(answer).split())] or [[]]
    predicted = normalise(prediction or "").split()
    right = any(matches(answer, prediction or "") for answer in example.answers)
    return Result(example.id, prediction, float(predicted in golds), max(_f1(predicted, gold) for gold in golds), right)


def _f1(predicted: list[str], gold: list[str]) -> float:
    if not predicted or not gold:
        return float(predicted == gold)
    return 2 * (Counter(predicted) & Counter(gold)).total() / (len(predicted) + len(gold))


async def evaluate(examples: Sequence[Example], answer: Answer, *, concurrency: int = 8) -> Report:
    """Ask `answer(question, context)` about every example, `concurrency` at a time. The first fault ends the run."""

    async def ask(example: Example) -> Result:
        return score(example, await answer(example.question, example.context))

    ordered = [result async for result in in_order(examples, ask, concurrency)]
    return Report(
        exact_match=100 * fmean(result.exact_match for result in ordered),
        f1=100 * fmean(result.f1 for result in ordered),
        answered=100 * fmean(result.prediction is not None for result in ordered),
        results=ordered,
    )
