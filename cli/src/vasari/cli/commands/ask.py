from typing import Annotated

import typer

from vasari.cli.answers import answer_as_dict, show_answer
from vasari.cli.batch import Line, run_batch, text_in
from vasari.cli.mesh import connect
from vasari.cli.options import AlwaysAnswer, AsJson, Batch, Method, MethodOption, Server, blocking, new_app
from vasari.cli.output import show_json
from vasari.v1.gateway_pb2 import AskRequest

app = new_app()


@app.command()
@blocking
async def ask(
    artwork: Annotated[str, typer.Argument(help="An id, accession number or title.")] = "",
    question: Annotated[str, typer.Argument(help="In English.")] = "",
    batch: Batch = None,
    method: MethodOption = Method.DEFAULT,
    always_answer: AlwaysAnswer = False,
    as_json: AsJson = False,
    server: Server = None,
) -> None:
    """Answer a question about a work, with its source. A batch has `artwork` and `question` in each row."""
    if artwork if batch else not question:
        raise typer.BadParameter("give ARTWORK and QUESTION, or --batch FILE.")

    def request(artwork: str, question: str) -> AskRequest:
        return AskRequest(artwork=artwork, question=question, method=method.number, always_answer=always_answer)

    async def ask_row(row: Line) -> Line:
        return answer_as_dict(await api.gateway.Ask(request(text_in(row, "artwork"), text_in(row, "question"))))

    async with connect(server) as api:
        if batch:
            await run_batch(batch, ("artwork", "question"), ask_row)
        elif as_json:
            show_json(answer_as_dict(await api.gateway.Ask(request(artwork, question))))
        else:
            show_answer(await api.gateway.Ask(request(artwork, question)))
