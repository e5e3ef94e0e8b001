"""Ask: the first rung that is sure wins, and the answer names it."""

from collections.abc import Awaitable

import structlog
from prometheus_client import Counter

from vasari.core.errors import Exhausted, Unavailable
from vasari.core.questions import check_question
from vasari.core.rpc.channels import Channel
from vasari.v1 import answerer_pb2, answerer_pb2_grpc, artwork_pb2, describer_pb2, describer_pb2_grpc
from vasari.v1 import gateway_pb2 as pb

ANSWERS = Counter("vasari_answers", "Questions asked, by the source of the answer or `none`.", ["source"])

log = structlog.get_logger()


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


async def _if_possible(bookkeeping: Awaitable[object]) -> None:
    """A visitor still gets their reply when the database cannot take a write."""
    try:
        await bookkeeping
    except (Unavailable, Exhausted) as error:
        log.warning("write skipped", reason=error.reason)


class Asker:
    def __init__(self, describer: Channel, answerer: Channel) -> None:
        self._describer = describer_pb2_grpc.DescriberServiceStub(describer.for_stubs)
        self._answerer = answerer_pb2_grpc.AnswererServiceStub(answerer.for_stubs)

    async def ask(self, request: pb.AskRequest) -> pb.AskResponse:
        check_question(request.question)
        if request.method == artwork_pb2.METHOD_UNSPECIFIED:
            response = await self._climb(request)
        else:
            response = await self._from_generated(request, request.artwork, answerer_pb2.READING_PAPER)
        ANSWERS.labels(
            pb.Source.Name(response.source).removeprefix("SOURCE_").lower() if response.source else "none"
        ).inc()
        return response

    async def _climb(self, request: pb.AskRequest) -> pb.AskResponse:
        found = await self._describer.Resolve(describer_pb2.ResolveRequest(artwork=request.artwork))
        if not found.HasField("artwork"):
            reason = pb.REASON_AMBIGUOUS_ARTWORK if found.ambiguous else pb.REASON_UNKNOWN_ARTWORK
            return pb.AskResponse(reason=reason, candidates=found.candidates)

        work = found.artwork
        response = await self._from_sheet(request, work, found.index)
        if not response.source:
            # Logged even if a model goes on to answer, since the sheet still lacks the answer.
            unanswered = describer_pb2.LogUnansweredRequest(artwork_id=work.id, question=request.question)
            await _if_possible(self._describer.LogUnanswered(unanswered))
        if not response.source and found.may_generate:
            response = await self._from_generated(request, work.id, answerer_pb2.READING_ARTWORK)
        fields = {field.name: field.value for field in work.fields}
        response.artwork.CopyFrom(
            artwork_pb2.ArtworkSummary(
                id=work.id, title=work.title, maker=fields.get("maker", ""), date=fields.get("date", "")
            )
        )
        return response

    async def _from_sheet(self, request: pb.AskRequest, work: artwork_pb2.Artwork, index: bytes) -> pb.AskResponse:
        reply = await self._answerer.Answer(
            answerer_pb2.AnswerRequest(
                question=request.question,
                fields={field.name: field.value for field in work.fields},
                passages=[answerer_pb2.Passage(text=work.sheet.text, index=index)] if work.sheet.text else [],
                always_answer=request.always_answer,
                reading=answerer_pb2.READING_ARTWORK,
            )
        )
        for built in reply.built_indexes.values():
            saved = describer_pb2.SaveIndexRequest(artwork_id=work.id, version=work.sheet.version, index=built)
            await _if_possible(self._describer.SaveIndex(saved))
        if not reply.answers:
            return pb.AskResponse(reason=pb.REASON_NOT_RECORDED)
        if reply.answers[0].field:
            return _answer(reply.answers[0], pb.SOURCE_RECORD)
        response = _answer(reply.answers[0], pb.SOURCE_CURATED)
        response.sheet_version, response.credit = work.sheet.version, work.sheet.credit
        return response

    async def _from_generated(
        self, request: pb.AskRequest, artwork: str, reading: answerer_pb2.Reading.ValueType
    ) -> pb.AskResponse:
        describe = describer_pb2.DescribeRequest(artwork=artwork, method=request.method, question=request.question)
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
