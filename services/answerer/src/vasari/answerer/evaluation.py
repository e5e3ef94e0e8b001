"""Exact match and F1 on SQuAD-format files, as the official script computes them."""

import asyncio
import random
import re
import string
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from charset_normalizer import from_bytes
from pydantic import BaseModel, ValidationError

from vasari.core.errors import InvalidInput, TooLarge

MAX_FILE_BYTES = 256 * 2**20

Answer = Callable[[str, str], Awaitable[str | None]]


@dataclass(frozen=True)
class Example:
    """`answers` is empty when the context holds none."""

    id: str
    question: str
    context: str
    answers: tuple[str, ...]


@dataclass(frozen=True)
class Result:
    id: str
    prediction: str | None
    exact_match: float
    f1: float


@dataclass(frozen=True)
class Report:
    """Means, as percentages, and the result of each example in order."""

    exact_match: float
    f1: float
    answered: float
    results: list[Result]


class _Gold(BaseModel, coerce_numbers_to_str=True):
    text: str


class _Question(BaseModel):
    id: str | int
    question: str
    answers: list[_Gold]
    is_impossible: bool = False


class _Paragraph(BaseModel):
    context: str
    qas: list[_Question]


class _Article(BaseModel):
    paragraphs: list[_Paragraph]


class _File(BaseModel):
    data: list[_Article]


def read_squad(path: Path, *, join: int = 1) -> list[Example]:
    """Read a v1.1 or v2.0 file. `join` makes long contexts from that many consecutive paragraphs of an article."""
    if join < 1:
        raise InvalidInput("Paragraphs are joined in groups of at least 1.")
    examples = []
    for article in _parse(path).data:
        for first in range(0, len(article.paragraphs), join):
            group = article.paragraphs[first : first + join]
            context = " ".join(paragraph.context for paragraph in group)
            for asked in (asked for paragraph in group for asked in paragraph.qas):
                answers = () if asked.is_impossible else tuple(gold.text for gold in asked.answers)
                examples.append(Example(str(asked.id), asked.question, context, answers))
    if not examples:
        raise InvalidInput(f"{path} holds no questions.")
    return examples


def _parse(path: Path) -> _File:
    try:
        if (size := path.stat().st_size) > MAX_FILE_BYTES:
            raise TooLarge(f"{path} has {size:,} bytes; the limit is {MAX_FILE_BYTES:,}. Split it.")
        return _File.model_validate_json(str(from_bytes(path.read_bytes()).best()))
    except OSError as error:
        raise InvalidInput(f"Cannot read {path}: {error.strerror}.") from error
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"]))
        raise InvalidInput(f"{path} is not a SQuAD file. {place + ': ' if place else ''}{fault['msg']}.") from None


def sample(examples: Sequence[Example], size: int, seed: int = 0) -> list[Example]:
    """The same seed gives the same examples, in the file's order."""
    if size < 1:
        raise InvalidInput("A sample holds at least 1 question.")
    chosen = random.Random(seed).sample(range(len(examples)), min(size, len(examples)))
    return [examples[position] for position in sorted(chosen)]


def normalise(answer: str) -> str:
    bare = answer.lower().translate(str.maketrans("", "", string.punctuation))
    return " ".join(re.sub(r"\b(a|an|the)\b", " ", bare).split())


def score(example: Example, prediction: str | None) -> Result:
    """The best over the gold answers. Where there are none, only giving no answer is right."""
    golds = [words for answer in example.answers if (words := normalise(answer).split())] or [[]]
    predicted = normalise(prediction or "").split()
    return Result(example.id, prediction, float(predicted in golds), max(_f1(predicted, gold) for gold in golds))


def _f1(predicted: list[str], gold: list[str]) -> float:
    if not predicted or not gold:
        return float(predicted == gold)
    return 2 * (Counter(predicted) & Counter(gold)).total() / (len(predicted) + len(gold))


async def evaluate(
    examples: Sequence[Example],
    answer: Answer,
    *,
    concurrency: int = 8,
    on_result: Callable[[Result], None] | None = None,
) -> Report:
    """Ask `answer(question, context)` about every example, `concurrency` at a time. The first fault ends the run."""
    results: dict[int, Result] = {}
    pending = enumerate(examples)

    async def work() -> None:
        for position, example in pending:
            results[position] = score(example, await answer(example.question, example.context))
            if on_result:
                on_result(results[position])

    workers = [asyncio.create_task(work()) for _ in range(concurrency)]
    try:
        await asyncio.gather(*workers)
    finally:
        for worker in workers:
            worker.cancel()
    ordered = [results[position] for position in range(len(examples))]
    return Report(
        exact_match=100 * fmean(result.exact_match for result in ordered),
        f1=100 * fmean(result.f1 for result in ordered),
        answered=100 * fmean(result.prediction is not None for result in ordered),
        results=ordered,
    )
