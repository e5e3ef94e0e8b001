"""The curator's calls."""

import asyncio
import re
from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Any

import sqlalchemy as sa

from vasari.core.context import current_call
from vasari.core.database import Database
from vasari.core.errors import InvalidInput
from vasari.core.jobs import records
from vasari.core.jobs.runner import JobRunner
from vasari.core.media import MediaStore
from vasari.core.paging import Page
from vasari.core.questions import check_question
from vasari.describer import convert, convert_curation
from vasari.describer.drafting import job as drafting
from vasari.describer.store import fields, ingest, pictures, resolve, review, transfer, unanswered, versions, works
from vasari.describer.store.schema import State
from vasari.v1 import curation_pb2 as pb

_JOBS_LISTED = 100


def _history(db: sa.Connection, name: str) -> pb.History:
    work = resolve.require(db, name)
    return convert_curation.history(work, versions.history(db, work))


def _drafts(db: sa.Connection, page: Page) -> pb.ListDraftsResponse:
    keys = versions.keys_with_drafts(db, page.start, page.size + 1)
    response = pb.ListDraftsResponse(next_page_token=str(keys[-2]) if len(keys) > page.size else "")
    for work in works.by_keys(db, keys[: page.size]):
        newest = [each for each in versions.history(db, work) if each.state == State.DRAFT][-1]
        sheet = convert_curation.version(newest)
        response.drafts.add(artwork=convert.summary(work), revision=work.revision, sheet=sheet)
    return response


def _check_stored_form(picture: bytes) -> None:
    from vasari.core.pictures import LONGEST_SIDE, read_picture

    if not picture.startswith(b"\xff\xd8") or max(read_picture(picture).original_size) > LONGEST_SIDE:
        raise InvalidInput("The picture is not one from an export. Import it with its catalogue.")


class Curation:
    descriptor = pb.DESCRIPTOR.services_by_name["CurationService"]

    def start(self, database: Database, media: MediaStore, jobs: JobRunner) -> None:
        self._database, self._media, self._jobs = database, media, jobs

    async def GetHistory(self, request: pb.GetHistoryRequest) -> pb.GetHistoryResponse:
        return pb.GetHistoryResponse(history=await self._database.read(_history, request.artwork))

    async def EditSheet(self, request: pb.EditSheetRequest) -> pb.EditSheetResponse:
        credit = request.credit if request.HasField("credit") else None
        options = {"approve": request.approve, "accept_conflicts": request.accept_conflicts}
        history = await self._change(request, review.edit, text=request.text, credit=credit, **options)
        return pb.EditSheetResponse(history=history)

    async def ApproveSheet(self, request: pb.ApproveSheetRequest) -> pb.ApproveSheetResponse:
        options = {"number": request.version, "accept_conflicts": request.accept_conflicts}
        return pb.ApproveSheetResponse(history=await self._change(request, review.approve, **options))

    async def WithdrawSheet(self, request: pb.WithdrawSheetRequest) -> pb.WithdrawSheetResponse:
        return pb.WithdrawSheetResponse(history=await self._change(request, review.withdraw, number=request.version))

    async def ListDrafts(self, request: pb.ListDraftsRequest) -> pb.ListDraftsResponse:
        return await self._database.read(_drafts, Page.of(request.page_size, request.page_token))

    async def CorrectField(self, request: pb.CorrectFieldRequest) -> pb.CorrectFieldResponse:
        value = request.value if request.HasField("value") else None
        history = await self._change(request, fields.correct, name=request.name, value=value)
        return pb.CorrectFieldResponse(history=history)

    async def ListFields(self, request: pb.ListFieldsRequest) -> pb.ListFieldsResponse:
        return pb.ListFieldsResponse(fields=map(convert_curation.rule, await self._database.read(fields.rules)))

    async def PublishField(self, request: pb.PublishFieldRequest) -> pb.PublishFieldResponse:
        rule = await self._database.write(fields.publish, request.name, request.public)
        return pb.PublishFieldResponse(field=convert_curation.rule(rule))

    async def ListUnanswered(self, request: pb.ListUnansweredRequest) -> pb.ListUnansweredResponse:
        page = Page.of(request.page_size, request.page_token)
        chosen = await self._database.read(resolve.require, request.artwork) if request.artwork else None
        found = await self._database.read(unanswered.most_frequent, chosen, page.start, page.size + 1)
        groups = [
            pb.QuestionGroup(
                artwork=convert.summary(work), count=group.count, wordings=convert_curation.wordings(group.wordings)
            )
            for work, group in found[: page.size]
        ]
        following = str(page.start + page.size) if len(found) > page.size else ""
        return pb.ListUnansweredResponse(groups=groups, next_page_token=following)

    async def DismissUnanswered(self, request: pb.DismissUnansweredRequest) -> pb.DismissUnansweredResponse:
        if not request.all:
            check_question(request.question)
        work = await self._database.read(resolve.require, request.artwork)
        count = await self._database.write(unanswered.dismiss, work, None if request.all else request.question)
        return pb.DismissUnansweredResponse(count=count)

    async def StartDrafts(self, request: pb.StartDraftsRequest) -> pb.StartDraftsResponse:
        ingest.check_count(len(request.artworks))
        ids = await self._database.read(lambda db: {resolve.require(db, name).id for name in request.artworks})
        options = drafting.Options(sorted(ids), request.all, request.concurrency or drafting.DEFAULT_CONCURRENCY)
        if request.HasField("token_budget"):
            options = replace(options, token_budget=request.token_budget)
        job = await self._database.write(records.submit, drafting.KIND, asdict(options), current_call().caller)
        return pb.StartDraftsResponse(job=convert_curation.job(job))

    async def ListJobs(self, request: pb.ListJobsRequest) -> pb.ListJobsResponse:
        found = await self._database.read(records.latest, _JOBS_LISTED)
        return pb.ListJobsResponse(jobs=map(convert_curation.job, found))

    async def WaitJob(self, request: pb.WaitJobRequest) -> pb.WaitJobResponse:
        return pb.WaitJobResponse(job=convert_curation.job(await self._jobs.wait(request.id)))

    async def CancelJob(self, request: pb.CancelJobRequest) -> pb.CancelJobResponse:
        return pb.CancelJobResponse(job=convert_curation.job(await self._database.write(records.cancel, request.id)))

    async def ResumeJob(self, request: pb.ResumeJobRequest) -> pb.ResumeJobResponse:
        options = {}
        if request.HasField("token_budget"):
            if (await self._database.read(records.get, request.id)).kind != drafting.KIND:
                raise InvalidInput("Only a drafting job has a budget.")
            options["token_budget"] = drafting.Options(token_budget=request.token_budget).token_budget
        job = await self._database.write(records.resume, request.id, options)
        return pb.ResumeJobResponse(job=convert_curation.job(job))

    async def ExportWorks(self, request: pb.ExportWorksRequest) -> pb.ExportWorksResponse:
        page = await self._database.read(transfer.export_page, Page.of(0, request.page_token).start)
        following = str(page[-1].work.key) if page else ""
        return pb.ExportWorksResponse(works=map(convert_curation.exported, page), next_page_token=following)

    async def ExportPicture(self, request: pb.ExportPictureRequest) -> pb.ExportPictureResponse:
        if not re.fullmatch("[0-9a-f]{64}", request.picture):
            raise InvalidInput("Name the picture by its SHA-256, as ExportWorks gives it.")
        return pb.ExportPictureResponse(picture=await self._media.get(request.picture))

    async def RestoreWorks(self, request: pb.RestoreWorksRequest) -> pb.RestoreWorksResponse:
        ingest.check_count(len(request.works))
        if request.fields and not request.dry_run:
            await self._database.write(transfer.restore_rules, [*map(convert_curation.read_rule, request.fields)])
        given = [*map(convert_curation.read_exported, request.works)]
        outcome, wanted = await self._database.write(transfer.restore, given, request.dry_run)
        return pb.RestoreWorksResponse(**vars(outcome), pictures_wanted=wanted)

    async def RestorePicture(self, request: pb.RestorePictureRequest) -> pb.RestorePictureResponse:
        await asyncio.to_thread(_check_stored_form, request.picture)
        await pictures.attach(self._database, self._media, request.artwork_id, request.picture)
        return pb.RestorePictureResponse()

    async def _change(self, request: Any, change: Callable[..., None], **details: Any) -> pb.History:
        """Applies a change to the request's work, as of its base revision and in the caller's name."""
        author = current_call().caller

        def apply(db: sa.Connection) -> pb.History:
            work = resolve.require(db, request.artwork)
            change(db, work, request.base_revision, author=author, **details)
            return _history(db, work.id)

        return await self._database.write(apply)
