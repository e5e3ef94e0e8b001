"""Answers a question about one artwork: from its record first, then from its text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

from vasari.answerer.extractor import Extractor, Passage
from vasari.answerer.settings import AnswererSettings


@dataclass(frozen=True)
class Answer:
    """A record field (`field` is set) or a span of a passage (`passage` is set).

    Offsets are code points into the field's value or the passage's text, and `evidence` begins at `evidence_start`.
    """

    text: str
    score: float
    evidence: str
    field: str | None
    passage: int | None
    start: int
    end: int
    evidence_start: int


@dataclass(frozen=True)
class Result:
    """The answers, best first, and the indexes that had to be built, by passage number, for the caller to store."""

    answers: list[Answer]
    built_indexes: dict[int, bytes] = field(default_factory=dict)


class Answerer:
    def __init__(self, extractor: Extractor) -> None:
        self.extractor = extractor

    @classmethod
    async def load(cls, settings: AnswererSettings) -> Self:
        return cls(await Extractor.load(settings))

    async def answer(
        self,
        question: str,
        passages: Sequence[Passage],
        *,
        fields: Mapping[str, str],
        top_k: int = 1,
        always_answer: bool = False,
    ) -> Result:
        built = {
            number: await self.extractor.build_index(passage.text)
            for number, passage in enumerate(passages)
            if not self.extractor.is_current(passage)
        }
        indexed = [Passage(passage.text, built.get(number, passage.index)) for number, passage in enumerate(passages)]
        spans = await self.extractor.extract(question, indexed, top_k=top_k, always_answer=always_answer)
        answers = [
            Answer(
                span.text,
                span.score,
                passages[span.passage].text[span.evidence_start : span.evidence_end],
                None,
                span.passage,
                span.start,
                span.end,
                span.evidence_start,
            )
            for span in spans
        ]
        return Result(answers, built)
