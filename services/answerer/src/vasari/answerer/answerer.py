"""Answers a question about one artwork: from its record first, then from its text."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from vasari.answerer.events import speaks_of_the_event
from vasari.answerer.extractor import Extractor, Passage, Span
from vasari.answerer.record.claim import Claim
from vasari.answerer.record.evidence import CHECKS, Check
from vasari.answerer.record.labels import named_field
from vasari.answerer.record.router import OFF_TOPIC, YES_OR_NO, Route, Router
from vasari.answerer.record.values import Value, look_up
from vasari.answerer.record.verdict import settle
from vasari.answerer.record.wording import mentions_all
from vasari.answerer.settings import AnswererSettings
from vasari.answerer.terms import words

# Spans that are checked when the text stands in for a missing field.
_CANDIDATES = 2
# What a span's passing or failing its check adds to its score. Held-out spans that passed were nearly always right.
_PASSED, _FAILED = 0.35, -0.15
# A shorter question, such as "year?", is put to the reader in its usual words.
_FULL_QUESTION_WORDS = 4
# The art reader learnt from whole sheets, and is timid on a caption. There the plain reader may second it.
_CAPTION_CHARS, _LEAST_SECONDED, _SECONDED_SCORE = 300, 0.1, 0.75
_YES_OR_NO = {True: "yes", False: "no"}
# A wrong yes or no misleads more than a wrong quotation, which a visitor can see is beside the point.
_MIN_VERDICT_SCORE = 0.8
_ASKS_THE_SUBJECT = re.compile(
    r"(?:what (?:does|do|is|s) )?(?:it|this|that)(?: (?:painting|picture|work))? (?:shows?|depicts?|about|of)"
    r"|what (?:is (?:shown|depicted)|am i looking at)(?: here| in it)?|(?:describe|tell me about) (?:it|this)"
)
# Many sentences tell what a work shows, and they share the score between them.
_SUBJECT_ALLOWANCE, _CAPTION_SUBJECT_ALLOWANCE = 0.4, 0.7
_LEAD_IN = re.compile(r"^(?:(?:is|was|attributed|to|by|in) )+")
_HEDGE = re.compile(r"\battributed to [^.,;]*$", re.IGNORECASE)


@dataclass(frozen=True)
class Answer:
    """A record field (`field` is set) or a span of a passage (`passage` is set).

    Offsets are code points into the passage's text, in which `evidence` begins at `evidence_start`. For a field they
    are into `evidence` itself, which reads "Label: value". For "yes" and "no" they mark the supporting words.
    """

    text: str
    score: float
    evidence: str
    field: str | None
    passage: int | None
    start: int
    end: int
    evidence_start: int

    @classmethod
    def from_span(cls, span: Span, passages: Sequence[Passage]) -> Self:
        evidence = passages[span.passage].text[span.evidence_start : span.evidence_end]
        text = span.text if span.verdict is None else _YES_OR_NO[span.verdict]
        return cls(text, span.score, evidence, None, span.passage, span.start, span.end, span.evidence_start)


@dataclass(frozen=True)
class Result:
    """The answers, best first, and the indexes that had to be built, by passage number, for the caller to store."""

    answers: list[Answer]
    built_indexes: dict[int, bytes] = field(default_factory=dict)


class Answerer:
    def __init__(self, extractor: Extractor, router: Router) -> None:
        self.extractor = extractor
        self._router = router

    @classmethod
    async def load(cls, settings: AnswererSettings) -> Self:
        extractor = await Extractor.load(settings)
        return cls(extractor, await Router.load(extractor.encoder))

    async def answer(
        self,
        question: str,
        passages: Sequence[Passage],
        *,
        fields: Mapping[str, str],
        top_k: int = 1,
        always_answer: bool = False,
    ) -> Result:
        """`fields` are the work's public fields, by their name in PUBLIC_FIELDS or by a curator's own label."""
        # With no passages this only checks the question and top_k, so both rungs refuse the same input.
        await self.extractor.extract(question, [], top_k=top_k)
        if verdict := settle(question, fields):
            return Result([replace(_from_record(verdict.value, 1.0), text=_YES_OR_NO[verdict.yes])])
        label = named_field(question, fields)
        route = Route(label, 1.0, question) if label else await self._router.route(question, fields)
        if value := look_up(route.name, fields):
            # Where the record says that nobody knows, no name in the text is a better guess.
            return Result([_from_record(value, route.probability)] if value.known or always_answer else [])
        if not passages or not (always_answer or _is_worth_reading(route, question, passages)):
            return Result([])

        built = {
            number: await self.extractor.build_index(passage.text)
            for number, passage in enumerate(passages)
            if not self.extractor.is_current(passage)
        }
        passages = [replace(passage, index=built.get(n, passage.index)) for n, passage in enumerate(passages)]
        if check := CHECKS.get(route.name):
            answers = (await self._read_for_field(check, question, passages, fields, always_answer))[:top_k]
        elif _ASKS_THE_SUBJECT.fullmatch(route.wording):
            spans = await self._spans(question, passages, top_k, always_answer=True)
            allowance = _CAPTION_SUBJECT_ALLOWANCE if _is_caption(passages) else _SUBJECT_ALLOWANCE
            bar = 0 if always_answer else self.extractor.min_art_score - allowance
            answers = [_whole_sentence(Answer.from_span(span, passages)) for span in spans if span.score >= bar]
        else:
            spans = await self._spans(question, passages, top_k, always_answer=always_answer)
            answers = [Answer.from_span(span, passages) for span in spans if always_answer or _fits(span, route)]
            answers = [each for each in answers if always_answer or speaks_of_the_event(question, each.evidence)]
        if route.name == OFF_TOPIC and not always_answer:
            answers = [answer for answer in answers if mentions_all(answer.evidence, question)]
        return Result(answers, built)

    async def _read_for_field(
        self, check: Check, question: str, passages: Sequence[Passage], fields: Mapping[str, str], always_answer: bool
    ) -> list[Answer]:
        """The text stands in for a missing field where its sentence says that of this work, or the reader is sure."""
        asked = question if len(question.split()) >= _FULL_QUESTION_WORDS else check.question
        spans = await self._spans(asked, passages, _CANDIDATES, always_answer=True)
        guesses = [Answer.from_span(span, passages) for span in spans if span.verdict is None]
        return [
            _with_its_hedge(guess)
            for guess in guesses
            if always_answer
            or guess.score + (_PASSED if check.passes(_claim(guess, fields)) else _FAILED)
            >= self.extractor.min_art_score
        ]

    async def _spans(
        self, question: str, passages: Sequence[Passage], top_k: int, *, always_answer: bool
    ) -> list[Span]:
        spans = await self.extractor.extract(question, passages, top_k=top_k, always_answer=True, about_art=True)
        if spans and _may_be_seconded(spans[0], question, passages):
            best = spans[0]
            for other in await self.extractor.extract(question, [passages[best.passage]]):
                if other.score >= _SECONDED_SCORE and other.start < best.end and best.start < other.end:
                    spans[0] = replace(best, score=_SECONDED_SCORE)
        return [span for span in spans if always_answer or span.score >= self.extractor.min_art_score]


def _is_caption(passages: Sequence[Passage]) -> bool:
    return sum(len(passage.text) for passage in passages) <= _CAPTION_CHARS


def _may_be_seconded(best: Span, question: str, passages: Sequence[Passage]) -> bool:
    """One word of the question, such as "colour", need not be in the text."""
    is_close = best.verdict is None and _LEAST_SECONDED <= best.score < _SECONDED_SCORE
    return is_close and _is_caption(passages) and len(words(question) - words(passages[best.passage].text)) <= 1


def _is_worth_reading(route: Route, question: str, passages: Sequence[Passage]) -> bool:
    """A question that seems off topic is read only where the text raises it."""
    return route.name != OFF_TOPIC or any(mentions_all(passage.text, question) for passage in passages)


def _fits(span: Span, route: Route) -> bool:
    """A quotation is no answer to a yes or no question."""
    return route.name != YES_OR_NO if span.verdict is None else span.score >= _MIN_VERDICT_SCORE


def _whole_sentence(answer: Answer) -> Answer:
    end = answer.evidence_start + len(answer.evidence)
    return replace(answer, text=answer.evidence, start=answer.evidence_start, end=end)


def _from_record(value: Value, score: float) -> Answer:
    return Answer(value.text, score, value.evidence, value.field, None, value.start, value.start + len(value.text), 0)


def _with_its_hedge(answer: Answer) -> Answer:
    """A work attributed to Titian is not simply by Titian."""
    hedge = _HEDGE.search(answer.evidence, 0, answer.start - answer.evidence_start)
    return replace(answer, text=hedge[0] + answer.text, start=answer.start - len(hedge[0])) if hedge else answer


def _claim(answer: Answer, fields: Mapping[str, str]) -> Claim:
    end = answer.end - answer.evidence_start
    start = end - len(_LEAD_IN.sub("", answer.text))
    return Claim.of(answer.evidence[:start], answer.evidence[start:end], answer.evidence[end:], fields)
