"""SQuAD v1.1 and v2.0 files."""

import re
from pathlib import Path

from pydantic import BaseModel, ValidationError

from vasari.answerer.evaluation.scoring import Example
from vasari.core.errors import InvalidInput, TooLarge
from vasari.core.tables.source import open_text

MAX_FILE_BYTES = 256 * 2**20
_HEAD_CHARACTERS = 10_000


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


def is_squad(path: Path) -> bool:
    with open_text(path) as text:
        return bool(re.match(r'(?s)\s*\{.*?"data"\s*:\s*\[', text.read(_HEAD_CHARACTERS)))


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
        with open_text(path) as text:
            if (size := path.stat().st_size) > MAX_FILE_BYTES:
                raise TooLarge(f"{path} has {size:,} bytes; the limit is {MAX_FILE_BYTES:,}. Split it.")
            return _File.model_validate_json(text.read())
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"]))
        raise InvalidInput(f"{path} is not a SQuAD file. {place + ': ' if place else ''}{fault['msg']}.") from None
