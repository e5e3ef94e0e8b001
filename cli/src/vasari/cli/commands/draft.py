from typing import Annotated

import typer

from vasari.cli.mesh import connect
from vasari.cli.options import AsJson, Server, blocking, new_app
from vasari.cli.reviewing import Budget, follow
from vasari.v1.curation_pb2 import StartDraftsRequest

app = new_app()


@app.command()
@blocking
async def draft(
    artworks: Annotated[list[str] | None, typer.Argument(help="Ids, accession numbers or titles.")] = None,
    every: Annotated[bool, typer.Option("--all", help="Also the works that have approved text.")] = False,
    concurrency: Annotated[int, typer.Option(min=1, max=64, help="Requests to the LLM at once.")] = 4,
    budget: Budget = None,
    as_json: AsJson = False,
    server: Server = None,
) -> None:
    """Draft sheets from the public record and the picture, for the works named or all that have no approved text.

    Works whose draft waits for review are left out. The budget is 1,000,000 tokens by default.
    """
    request = StartDraftsRequest(artworks=artworks, all=every, concurrency=concurrency, token_budget=budget)
    async with connect(server) as api:
        await follow(api, (await api.curation.StartDrafts(request)).job, as_json)
