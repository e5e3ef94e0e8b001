"""The places that an answer may come from. Each gives an answer with its source, or a reason for none."""

from collections.abc import Awaitable, Sequence
from dataclasses import dataclass

import structlog

from vasari.core.errors import Exhausted, Unavailable
from vasari.core.rpc.channels import Channel
from vasari.v1 import (
    answerer_pb2,
    answerer_pb2_grpc,
    artwork_pb2,
    describer_pb2,
    describer_pb2_grpc,
    guide_pb2,
    guide_pb2_grpc,
)
from vasari.v1 import gateway_pb2 as pb

log = structlog.get_logger()


@dataclass(frozen=True)
class Reading:
    """What a sheet gave. `unsure` marks a span that scores below the threshold."""

    response: pb.AskResponse
    question: str
    unsure: bool


def _answer(span: answerer_pb2.Span, source: pb.Source.ValueType) -> pb.AskResponse:
    return pb.AskResponse(
        answer=span.text,
        source=source,
        evidence=span.evidence,
        score=span.score,
        field=span.field,
        start=span.start,
        end=span.end,
        evidence_start=span.evidence_start,
    )


def reviewed_answer(span: answerer_pb2.Span, sheet_version: int, credit: str) -> pb.AskResponse:
    if span.field:
        return _answer(span, pb.SOURCE_RECORD)
    response = _answer(span, pb.SOURCE_CURATED)
    response.sheet_version, response.credit = sheet_version, credit
    return response


async def if_possible(bookkeeping: Awaitable[object]) -> None:
    """A visitor still gets their reply when the database cannot take a write."""
    try:
        await bookkeeping
    except (Unavailable, Exhausted) as error:
        log.warning("write skipped", reason=error.reason)


class Rungs:
    def __init__(self, describer: Channel, answerer: Channel) -> None:
        self._describer = describer_pb2_grpc.DescriberServiceStub(describer.for_stubs)
        self._guide = guide_pb2_grpc.GuideServiceStub(describer.for_stubs)
        self._answerer = answerer_pb2_grpc.AnswererServiceStub(answerer.for_stubs)

    async def sheet(
        self, request: pb.AskRequest, history: Sequence[answerer_pb2.Turn], work: artwork_pb2.Artwork, index: bytes
    ) -> Reading:
        """The record, then the approved text."""
        reply = await self._answerer.Answer(
            answerer_pb2.AnswerRequest(
                question=request.question,
                history=history,
                fields={field.name: field.value for field in work.fields},
                passages=[answerer_pb2.Passage(text=work.sheet.text, index=index)] if work.sheet.text else [],
                always_answer=request.always_answer,
                reading=answerer_pb2.READING_ARTWORK,
            )
        )
        for built in reply.built_indexes.values():
            saved = describer_pb2.SaveIndexRequest(artwork_id=work.id, version=work.sheet.version, index=built)
            await if_possible(self._describer.SaveIndex(saved))
        if reply.answers:
            response = reviewed_answer(reply.answers[0], work.sheet.version, work.sheet.credit)
        else:
            response = pb.AskResponse(reason=pb.REASON_NOT_ENGLISH if reply.not_english else pb.REASON_NOT_RECORDED)
        return Reading(response, reply.question, reply.unsure)

    async def picture(self, artwork_id: str, question: str) -> pb.AskResponse | None:
        seen = await self._guide.Look(guide_pb2.LookRequest(artwork_id=artwork_id, question=question))
        if not seen.answer:
            return None
        return pb.AskResponse(answer=seen.answer, source=pb.SOURCE_IMAGE, score=seen.score, credit=seen.model)

    async def generated(self, request: pb.AskRequest, reading: answerer_pb2.Reading.ValueType) -> pb.AskResponse:
        describe = describer_pb2.DescribeRequest(
            artwork=request.artwork, method=request.method, question=request.question
        )
        parts = [part async for part in self._describer.Describe(describe)]
        generation = parts[-1].generation
        reply = await self._answerer.Answer(
            answerer_pb2.AnswerRequest(
                question=request.question,
                # Where the record says that the maker is unknown, no model's guess may stand in.
                fields={field.name: field.value for field in parts[0].artwork.fields if field.public},
                passages=[answerer_pb2.Passage(text=generation.text)],
                always_answer=request.always_answer,
                reading=reading,
            )
        )
        if not reply.answers:
            return pb.AskResponse(reason=pb.REASON_NOT_RECORDED)
        response = _answer(reply.answers[0], pb.SOURCE_GENERATED)
        response.credit = generation.model
        return response
