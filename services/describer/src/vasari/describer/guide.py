"""The calls that the gateway makes to guide a visitor."""

import asyncio
from typing import TYPE_CHECKING

from vasari.core.context import Role, current_call
from vasari.core.database import Database
from vasari.core.lazy import Lazy
from vasari.core.media import MediaStore
from vasari.core.questions import check_question
from vasari.describer import convert
from vasari.describer.looking import look
from vasari.describer.settings import DescriberSettings
from vasari.describer.store import finding, works
from vasari.describer.visual import visual_question
from vasari.inference.settings import VisionSettings
from vasari.v1 import answerer_pb2
from vasari.v1 import guide_pb2 as pb

if TYPE_CHECKING:
    from vasari.inference.vision import VisionLanguageModel


def _load_vision(settings: VisionSettings) -> "VisionLanguageModel":
    from vasari.inference.vision_loading import shared_vision_model

    return shared_vision_model(settings)


class Guide:
    descriptor = pb.DESCRIPTOR.services_by_name["GuideService"]

    def __init__(self) -> None:
        self._settings, vision_settings = DescriberSettings.load(), VisionSettings.load()
        self._vision = Lazy(lambda: asyncio.to_thread(_load_vision, vision_settings))

    def start(self, database: Database, media: MediaStore) -> None:
        self._database, self._media = database, media

    def stop(self) -> None:
        self._vision.release()

    async def FindWork(self, request: pb.FindWorkRequest) -> pb.FindWorkResponse:
        check_question(request.question)
        previous = request.previous
        found = await self._database.read(finding.find, request.question, previous.artwork_id, previous.question)
        if not found.work:
            return pb.FindWorkResponse(candidates=map(convert.summary, found.candidates), ambiguous=found.ambiguous)
        response = pb.FindWorkResponse(artwork=convert.summary(found.work), question=found.question)
        if found.support:
            title = found.work.title or found.work.id
            response.support.CopyFrom(answerer_pb2.Span(text=title, score=1, **vars(found.support)))
            response.sheet_version, response.credit = found.work.version, found.work.credit
        return response

    async def Look(self, request: pb.LookRequest) -> pb.LookResponse:
        from vasari.core.pictures import read_picture

        sees_unreviewed = current_call().role >= Role.CURATOR or self._settings.visitors_see_unreviewed
        question = visual_question(request.question) if sees_unreviewed else None
        stored = question and (await self._database.read(works.by_id, request.artwork_id)).picture
        if not (question and stored):
            return pb.LookResponse()
        picture = await asyncio.to_thread(read_picture, await self._media.get(stored))
        model = await self._vision.get()
        if sight := await look(model, picture.image, question):
            return pb.LookResponse(answer=sight.answer, score=sight.confidence, model=model.info.name)
        return pb.LookResponse()
