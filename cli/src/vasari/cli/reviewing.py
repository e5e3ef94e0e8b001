"""What the curator's commands share: showing versions and jobs, and settling a change's base revision."""

import sys
from functools import partial
from typing import Annotated

import typer

from vasari.cli.batch import patiently
from vasari.cli.mesh import Api
from vasari.cli.output import progress, show, show_json, tell
from vasari.core.errors import InvalidInput
from vasari.v1 import curation_pb2 as pb

Artwork = Annotated[str, typer.Argument(help="An id, accession number or title.")]
Base = Annotated[
    int | None,
    typer.Option(min=1, max=2**31 - 1, metavar="REVISION", help="The revision that `vasari sheet show` gave you."),
]
Budget = Annotated[
    int | None, typer.Option(min=0, max=2**63 - 1, metavar="TOKENS", help="Prompt and reply tokens for the whole job.")
]


def _last_word(name: str) -> str:
    return name.rpartition("_")[2].lower()


async def fetch_history(api: Api, artwork: str) -> pb.History:
    return (await api.curation.GetHistory(pb.GetHistoryRequest(artwork=artwork))).history


def heading(version: pb.SheetVersion) -> str:
    state = _last_word(pb.SheetState.Name(version.state))
    origin = _last_word(pb.SheetOrigin.Name(version.origin))
    parts = (
        f"Version {version.version}: {state}{f' (reviewed by {version.reviewer})' if version.reviewer else ''}",
        f"{origin}, {version.author}, {version.create_time.ToDatetime():%Y-%m-%d %H:%M} UTC",
        version.credit,
    )
    return "; ".join(filter(None, parts))


def show_marks(version: pb.SheetVersion) -> None:
    for mark in version.marks:
        show(f"  {'CONFLICTING' if mark.conflicting else 'unsupported'}: {version.text[mark.start : mark.end]}")
        show(f"    {mark.reason}")


def show_version(version: pb.SheetVersion) -> None:
    show(f"\n{heading(version)}\n{version.text}")
    show_marks(version)


def base_or_ask(base: int | None, history: pb.History, question: str, number: int = 0) -> int:
    """A person at a terminal may look at the work now, in place of naming the revision that they saw."""
    if base is not None:
        return base
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise InvalidInput(
            f"Give --base with the revision that you have looked at, so that nobody's change is overwritten unseen. "
            f"`vasari sheet show` prints it; {history.artwork.id} is now at --base {history.revision}."
        )
    for version in history.versions:
        if version.version == number or version.state in (pb.SHEET_STATE_APPROVED, pb.SHEET_STATE_DRAFT):
            show_version(version)
    typer.confirm(f"\n{question}", abort=True)
    return history.revision


def job_line(job: pb.Job) -> str:
    line = f"Job {job.id}  {job.kind}  {_last_word(pb.JobState.Name(job.state))}  {job.done} of {job.total}"
    if job.kind == "draft":
        line += f", {job.failed} failed, {job.tokens:,} of {job.token_budget:,} tokens"
    return line


async def follow(api: Api, job: pb.Job, as_json: bool) -> None:
    """Runs the job to its end, or watches whoever does. Exits with 1 unless every work succeeded."""
    tell(f"Job {job.id}: if you interrupt it, the same command goes on from there. `vasari jobs cancel` ends it.")
    with progress(f"Job {job.id}") as advance:
        while job.state in (pb.JOB_STATE_QUEUED, pb.JOB_STATE_RUNNING):
            job = (await patiently(partial(api.curation.WaitJob, pb.WaitJobRequest(id=job.id)))).job
            advance(job.done, job.total or None)
    if as_json:
        show_json(job)
    else:
        show(job_line(job))
        for artwork, reason in sorted(job.failures.items()):
            show(f"  {artwork}: {reason}")
    if job.kind == "draft" and job.done > job.failed:
        tell("`vasari sheet drafts` lists the drafts. Visitors get none until it is approved.")
    elif job.kind == "draft" and not job.total:
        tell("No work needs a draft. Name works, or give --all, to draft those that have approved text.")
    if job.error:
        tell(f"Error: {job.error}")
    if job.state != pb.JOB_STATE_DONE or job.failed:
        raise typer.Exit(1)
