"""The job that drafts sheets for many works."""

import asyncio
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import sqlalchemy as sa

from vasari.core.database import Database
from vasari.core.errors import InvalidInput, Misconfigured, Unavailable, VasariError
from vasari.core.jobs.records import Job
from vasari.core.jobs.runner import Run
from vasari.core.media import MediaStore
from vasari.describer.drafting.budget import Budget
from vasari.describer.drafting.writer import Writer
from vasari.describer.store import versions, works
from vasari.describer.store.schema import Origin, State, artworks, sheets
from vasari.describer.store.versions import Version
from vasari.describer.store.works import Work

KIND = "draft"
DEFAULT_CONCURRENCY = 4
MAX_CONCURRENCY = 64
DEFAULT_BUDGET = 1_000_000
_MAX_FAILURES_NAMED = 100
_MAX_FAILURES_IN_A_ROW = 10


@dataclass(frozen=True)
class Options:
    ids: list[str] = field(default_factory=list)
    all: bool = False
    concurrency: int = DEFAULT_CONCURRENCY
    token_budget: int = DEFAULT_BUDGET

    def __post_init__(self) -> None:
        if not 1 <= self.concurrency <= MAX_CONCURRENCY:
            raise InvalidInput(f"The concurrency must be from 1 to {MAX_CONCURRENCY}.")
        if self.token_budget < 0:
            raise InvalidInput("The token budget cannot be negative.")


def _wanting(job: Job) -> sa.Select[Any]:
    """A work with a draft is left out, which is all that a job needs in order to resume."""
    options, generated = Options(**job.options), sheets.c.origin == Origin.GENERATED
    waiting = sheets.c.state == State.DRAFT
    served = (generated & waiting) if options.ids or options.all else waiting | (sheets.c.state == State.APPROVED)
    has_text = sa.exists().where(
        sheets.c.artwork == artworks.c.key, served | (generated & (sheets.c.created >= job.created))
    )
    return sa.select(artworks.c.key).where(~has_text, artworks.c.id.in_(options.ids) if options.ids else sa.true())


def _count(db: sa.Connection, job: Job) -> int:
    return db.scalar(sa.select(sa.func.count()).select_from(_wanting(job).subquery())) or 0


def _next(db: sa.Connection, job: Job, after: int) -> Work | None:
    keys = db.scalars(_wanting(job).where(artworks.c.key > after).order_by(artworks.c.key).limit(1))
    return next(iter(works.by_keys(db, keys)), None)


def _save(db: sa.Connection, artwork_id: str, text: str, credit: str, author: str) -> None:
    for work in works.by_ids(db, [artwork_id]).values():
        works.advance(db, work, work.revision)
        marks = versions.marks_for(work, text)
        versions.append(db, {work.key: Version(State.DRAFT, Origin.GENERATED, text, credit, author, marks=marks)})


class Drafting:
    """One run of the job. A later run tries the works that failed again."""

    def __init__(self, database: Database, media: MediaStore, writer: Writer, run: Run) -> None:
        self._database, self._media, self._writer, self._run = database, media, writer, run
        self._options = Options(**run.job.options)
        self._budget = Budget(run, self._options.token_budget)
        self._turn, self._last_key = asyncio.Lock(), 0
        self._failures_in_a_row = 0
        self._stopped_by: VasariError | None = None

    async def finish(self) -> None:
        run = self._run
        run.done -= run.checkpoint.get("failed", 0)
        run.checkpoint.update(failed=0, failures={})
        run.total = run.done + await self._database.read(_count, run.job)
        await run.save()
        try:
            async with asyncio.TaskGroup() as workers:
                for _ in range(1 if self._writer.embedded else self._options.concurrency):
                    workers.create_task(self._work())
        except ExceptionGroup as faults:
            raise faults.exceptions[0] from None
        await run.save()
        if self._stopped_by:
            raise self._stopped_by

    async def _work(self) -> None:
        """Once the job has to stop, the requests under way still finish, since they are paid for."""
        while not self._stopped_by and (work := await self._take()):
            try:
                picture = await self._media.get(work.picture) if work.picture and self._writer.sees else None
                text, credit = await self._writer.write(work.public_fields, picture, self._budget)
            except VasariError as error:
                await self._fail(work, error)
            else:
                self._failures_in_a_row = 0
                self._run.done += 1
                await self._run.save(
                    partial(_save, artwork_id=work.id, text=text, credit=credit, author=self._run.job.author)
                )

    async def _take(self) -> Work | None:
        async with self._turn:
            if work := await self._database.read(_next, self._run.job, self._last_key):
                self._last_key = work.key
            return work

    async def _fail(self, work: Work, error: VasariError) -> None:
        if isinstance(error, Misconfigured) or error.reason in ("LLM_QUOTA", "TOKEN_BUDGET"):
            self._stopped_by = self._stopped_by or error
            return
        checkpoint = self._run.checkpoint
        checkpoint["failed"] += 1
        if len(checkpoint["failures"]) < _MAX_FAILURES_NAMED:
            checkpoint["failures"][work.id] = str(error)
        self._run.done += 1
        # A fault of the work's own says nothing about the server.
        self._failures_in_a_row += error.reason not in ("INVALID_INPUT", "NOT_FOUND", "LLM_DECLINED", "TOO_LARGE")
        if self._failures_in_a_row >= _MAX_FAILURES_IN_A_ROW:
            self._stopped_by = Unavailable(f"{_MAX_FAILURES_IN_A_ROW} drafts failed in a row. {error}")
        await self._run.save()
