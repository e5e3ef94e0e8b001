from typing import Annotated

import typer

from vasari.cli.mesh import connect
from vasari.cli.options import AsJson, Server, blocking, new_app
from vasari.cli.output import show, show_json, tell
from vasari.v1.gateway_pb2 import SuggestQuestionsRequest

app = new_app()


@app.command()
@blocking
async def suggest(
    artwork: Annotated[str, typer.Argument(help="An id, accession number or title.")],
    as_json: AsJson = False,
    server: Server = None,
) -> None:
    """List a few questions that a work's record and approved text do answer."""
    async with connect(server) as api:
        reply = await api.gateway.SuggestQuestions(SuggestQuestionsRequest(artwork=artwork))
    if as_json:
        show_json(reply)
    elif reply.questions:
        show("\n".join(reply.questions))
    else:
        tell("The work's record and text answer none of the usual questions.")
