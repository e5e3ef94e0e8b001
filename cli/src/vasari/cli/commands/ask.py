import sys
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from typing import Annotated

import typer

from vasari.cli.answers import answer_as_dict, show_answer
from vasari.cli.batch import Line, history_in, optional_text_in, run_batch, text_in
from vasari.cli.mesh import Api, connect
from vasari.cli.options import AlwaysAnswer, AsJson, Batch, Method, MethodOption, Server, blocking, new_app
from vasari.cli.output import one_line, show, show_json, tell
from vasari.client import turn_of
from vasari.core.errors import InvalidInput, NotFound
from vasari.v1.answerer_pb2 import Turn
from vasari.v1.describer_pb2 import GetArtworkRequest
from vasari.v1.gateway_pb2 import AskRequest, AskResponse, SuggestQuestionsRequest

app = new_app()

_REMEMBERED_TURNS = 10
_USAGE = "give ARTWORK and QUESTION, a QUESTION that names its work, or --batch FILE. A conversation needs a terminal."


@app.command()
@blocking
async def ask(
    artwork: Annotated[str, typer.Argument(help="An id, accession number or title; or, alone, the question.")] = "",
    question: Annotated[str, typer.Argument(help="In English. Without one, a conversation starts.")] = "",
    batch: Batch = None,
    method: MethodOption = Method.DEFAULT,
    always_answer: AlwaysAnswer = False,
    as_json: AsJson = False,
    server: Server = None,
) -> None:
    """Answer a question about a work, with its source. A batch has `artwork`, `question` and any `history`."""
    if batch and artwork:
        raise typer.BadParameter(_USAGE)

    async def reply_to(artwork: str, question: str, history: Sequence[Turn]) -> AskResponse:
        request = AskRequest(
            artwork=artwork, question=question, history=history, method=method.number, always_answer=always_answer
        )
        return await api.gateway.Ask(request)

    async def ask_row(row: Line) -> Line:
        reply = await reply_to(optional_text_in(row, "artwork"), text_in(row, "question"), history_in(row))
        return answer_as_dict(reply)

    async def ask_aloud(question: str, history: Sequence[Turn] = ()) -> AskResponse:
        reply = await reply_to(artwork, question, history)
        if as_json:
            show_json(answer_as_dict(reply))
        else:
            show_answer(reply)
            if reply.artwork.id and not artwork:
                show(f"  work: {one_line(reply.artwork)}")
        return reply

    async with connect(server) as api:
        if artwork and not question and not await _is_a_work(api, artwork):
            artwork, question = "", artwork
        if batch:
            await run_batch(batch, ("artwork", "question", "history"), ask_row)
        elif question:
            await ask_aloud(question)
        elif sys.stdin.isatty():
            await _converse(api, artwork, ask_aloud)
        else:
            raise typer.BadParameter(_USAGE)


async def _is_a_work(api: Api, name: str) -> bool:
    try:
        await api.describer.GetArtwork(GetArtworkRequest(artwork=name))
    except NotFound:
        return False
    return True


async def _converse(api: Api, artwork: str, ask: Callable[[str, Sequence[Turn]], Awaitable[AskResponse]]) -> None:
    tell("Ask in English. An empty line ends the conversation.")
    if artwork:
        suggested = await api.gateway.SuggestQuestions(SuggestQuestionsRequest(artwork=artwork))
        for question in suggested.questions:
            tell(f"  {question}")
    history: deque[Turn] = deque(maxlen=_REMEMBERED_TURNS)
    while True:
        print("> ", end="", file=sys.stderr, flush=True)
        if not (question := sys.stdin.readline().strip()):
            return
        try:
            history.append(turn_of(await ask(question, history)))
        except InvalidInput as error:
            tell(str(error))
