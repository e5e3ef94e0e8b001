"""The windows that the reader learns from: what it will be shown, other choices of sentences, and near misses."""

import random
import re
from collections.abc import Iterator

import numpy as np

from vasari.answerer.art.training.fit import Row
from vasari.answerer.art.training.labels import Label
from vasari.answerer.art.training.variation import retyped
from vasari.answerer.terms import words
from vasari.answerer.windows import Window, Windower
from vasari.core.sentences import Range, split_sentences

_SHORT_ANSWER_WORDS = 6


def row_for(label: Label, window: Window) -> Row:
    tokens, ids = window.tokens, window.inputs["input_ids"]
    inside = np.flatnonzero((tokens["end"] > label.start) & (tokens["start"] < label.end))
    if label.verdict is None or not len(inside):
        return Row(ids, 0, 0, 0)
    return Row(ids, window.first + int(inside[0]), window.first + int(inside[-1]), label.verdict)


def _holds_answer(label: Label, piece: Range) -> bool:
    return piece[0] < label.end and label.start < piece[1]


def _hints_at_answer(label: Label, piece: Range) -> bool:
    """Other sentences often repeat a name or a date, and must not be taught as holding no answer."""
    sentence, answer = label.text[slice(*piece)], words(label.answer) - words(label.question)
    if len(label.answer.split()) <= _SHORT_ANSWER_WORDS:
        answer = words(" ".join(re.findall(r"\b[A-Z0-9]\w+", label.answer))) or answer
        return bool(answer & words(sentence))
    return 2 * len(answer & words(sentence)) >= len(answer)


def _some(pieces: list[Range], characters: float, chance: random.Random) -> list[Range]:
    shuffled = chance.sample(pieces, len(pieces))
    before = np.cumsum([0, *(end - start for start, end in shuffled)])
    return [piece for piece, used in zip(shuffled, before, strict=False) if used < characters]


def choices_of_text(label: Label, shown: list[Range], forms: int, chance: random.Random) -> Iterator[list[Range]]:
    """`shown` is what the ranking picks."""
    sentences = split_sentences(label.text)
    answering = [piece for piece in sentences if _holds_answer(label, piece)]
    others = [piece for piece in sentences if piece not in answering]
    for form in range(forms):
        if form % 2 == 0 and (label.verdict is None or any(_holds_answer(label, piece) for piece in shown)):
            yield shown
        else:
            yield sorted(answering + _some(others, chance.uniform(100, 800), chance))
    silent = [piece for piece in others if not _hints_at_answer(label, piece)]
    # Nearly any sentence about the picture half answers a broad question, so only narrower ones teach silence.
    if answering and silent and (label.verdict or len(label.answer.split()) <= _SHORT_ANSWER_WORDS):
        yield sorted(_some(silent, chance.uniform(400, 800), chance))


def rows_for(label: Label, shown: list[Range], forms: int, windower: Windower, chance: random.Random) -> Iterator[Row]:
    for pieces in choices_of_text(label, shown, forms, chance):
        for window in windower.windows(windower.question_ids(retyped(label, chance)), label.text, pieces):
            yield row_for(label, window)
