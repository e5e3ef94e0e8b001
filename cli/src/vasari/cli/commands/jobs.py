from typing import Annotated

import typer

from vasari.cli.mesh import connect
from vasari.cli.options import AsJson, Server, blocking, new_app
from vasari.cli.output import show, show_json, tell
from vasari.cli.reviewing import Budget, follow, job_line
from vasari.v1 import curation_pb2 as pb

app = new_app(help="List, resume and cancel long jobs.")

JobId = Annotated[int, typer.Argument(min=1, max=2**31 - 1, help="The job's number.")]


@app.callback(invoke_without_command=True)
def jobs(context: typer.Context) -> None:
    if not context.invoked_subcommand:
        list_()


@app.command("list")
@blocking
async def list_(as_json: AsJson = False, server: Server = None) -> None:
    """List the latest jobs, newest first."""
    async with connect(server) as api:
        found = (await api.curation.ListJobs(pb.ListJobsRequest())).jobs
    for job in found:
        if as_json:
            show_json(job)
        else:
            show(f"{job_line(job)}  {job.error}".rstrip())
    if not found:
        tell("There are no jobs.")


@app.command()
@blocking
async def resume(job: JobId, budget: Budget = None, as_json: AsJson = False, server: Server = None) -> None:
    """Go on with a job from where it stopped, and follow it to its end."""
    async with connect(server) as api:
        await follow(api, (await api.curation.ResumeJob(pb.ResumeJobRequest(id=job, token_budget=budget))).job, as_json)


@app.command()
@blocking
async def cancel(job: JobId, server: Server = None) -> None:
    """End a job, wherever it runs. What it has done stays."""
    async with connect(server) as api:
        show(job_line((await api.curation.CancelJob(pb.CancelJobRequest(id=job))).job))
