"""Questions about artworks: Artpedia's, AQUA's, or any table with `artwork`, `question` and `answer`."""

import random
import zlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from enum import StrEnum
from pathlib import Path

from vasari.answerer.evaluation.scoring import Example, matches, normalise
from vasari.core.errors import InvalidInput
from vasari.core.tables import BadRow, Row, read_rows
from vasari.core.text import fold

_WORK_KEYS = ("artpedia id", "artwork", "image")
_SWAP_DRAWS = 20


class Kind(StrEnum):
    VISUAL = "visual"
    CONTEXTUAL = "contextual"


def read_art_questions(path: Path) -> tuple[list[Example], list[BadRow]]:
    """The questions, and the rows that hold none. A question with no `id` gets its position in the file."""
    rows = read_rows(path, is_known=lambda header: fold(header) in (*_WORK_KEYS, "question", "answer"))
    read = [_example(position, row) if isinstance(row, Row) else row for position, row in enumerate(rows)]
    examples = [item for item in read if isinstance(item, Example)]
    bad = [item for item in read if isinstance(item, BadRow)]
    if not examples:
        cause = f" On line {bad[0].line}, {bad[0].reason}." if bad else ""
        raise InvalidInput(f"{path} holds no questions in the SQuAD, Artpedia or AQUA format.{cause}")
    return examples, bad


def _example(position: int, row: Row) -> Example | BadRow:
    values = {
        fold(key): str(value).strip() for key, value in row.values.items() if isinstance(value, str | int | float)
    }
    work = next((values[key] for key in _WORK_KEYS if values.get(key)), "")
    if not (work and values.get("question") and values.get("answer")):
        return BadRow(row.line, "the row needs `question`, `answer`, and one of `artpedia_id`, `image` and `artwork`")
    label = fold(values.get("sentence type") or values.get("kind", "")).removesuffix(" sentence")
    kind = {"true": Kind.CONTEXTUAL, "false": Kind.VISUAL}.get(fold(values.get("need external knowledge", "")), label)
    return Example(values.get("id") or str(position), values["question"], "", (values["answer"],), work, kind)


def is_unseen(image: str) -> bool:
    """Vasari's weights are trained only on the AQUA paintings whose image name has an even CRC-32."""
    return zlib.crc32(image.encode()) % 2 == 1


def swap(examples: Sequence[Example], known: Sequence[Example], sheets: Mapping[str, str], seed: int) -> list[Example]:
    """Each question moved to another of the works in `sheets`, and left with no answer.

    A work is passed over if its text has the gold answer, or if `known` asks it the same with a matching answer.
    A question for which no work is found is dropped.
    """
    works = sorted(sheets)
    texts = {work: f" {normalise(text)} " for work, text in sheets.items()}
    golds: dict[tuple[str, str], list[str]] = defaultdict(list)
    for example in known:
        golds[example.work, normalise(example.question)] += example.answers

    def suits(example: Example, work: str) -> bool:
        theirs = golds[work, normalise(example.question)]
        return work != example.work and not any(
            f" {normalise(gold)} " in texts[work] or any(matches(gold, other) for other in theirs)
            for gold in example.answers
        )

    swapped = []
    for example in examples:
        drawn = random.Random(f"{seed} {example.id}").sample(works, min(_SWAP_DRAWS, len(works)))
        if work := next((work for work in drawn if suits(example, work)), None):
            swapped.append(replace(example, work=work, answers=()))
    return swapped
