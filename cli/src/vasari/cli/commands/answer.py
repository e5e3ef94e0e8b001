from typing import Annotated

import typer

from vasari.cli.batch import Line, run_batch, text_in
from vasari.cli.mesh import connect
from vasari.cli.options import AlwaysAnswer, Batch, Server, blocking, new_app
from vasari.cli.output import show_json
from vasari.v1.answerer_pb2 import AnswerRequest, Passage, Span

app = new_app()


def _as_dict(span: Span) -> Line:
    place = {"start": span.start, "end": span.end}
    return {"answer": span.text, **place, "score": round(span.score, 4), "evidence": span.evidence}


@app.command()
@blocking
async def answer(
    question: Annotated[str | None, typer.Argument(help="In English.")] = None,
    context: Annotated[str | None, typer.Argument(help="The text to read.")] = None,
    batch: Batch = None,
    top_k: Annotated[int, typer.Option(min=1, help="Above 1, the next best spans come as `alternatives`.")] = 1,
    always_answer: AlwaysAnswer = False,
    server: Server = None,
) -> None:
    """Find the answer to a question in any text, as JSON. A batch has `question` and `context` in each row."""
    if (question is not None) if batch else (context is None):
        raise typer.BadParameter("give QUESTION and CONTEXT, or --batch FILE.")

    async def answer_row(row: Line) -> Line:
        request = AnswerRequest(
            question=text_in(row, "question"),
            passages=[Passage(text=text_in(row, "context"))],
            top_k=top_k,
            always_answer=always_answer,
        )
        spans = [_as_dict(span) for span in (await api.answerer.Answer(request)).answers]
        best = spans[0] if spans else {"answer": None, "start": None, "end": None, "score": 0.0, "evidence": None}
        return best | {"alternatives": spans[1:]} if top_k > 1 else best

    async with connect(server) as api:
        if batch:
            await run_batch(batch, ("question", "context"), answer_row)
        else:
            show_json(await answer_row({"question": question, "context": context}))
