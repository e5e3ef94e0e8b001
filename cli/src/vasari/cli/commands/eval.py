from itertools import count
from pathlib import Path
from typing import Annotated

import typer

from vasari.answerer import evaluation
from vasari.cli.batch import patiently
from vasari.cli.mesh import connect
from vasari.cli.options import AlwaysAnswer, Server, blocking, new_app
from vasari.cli.output import progress, show_json
from vasari.v1.answerer_pb2 import AnswerRequest, Passage

app = new_app()


@app.command()
@blocking
async def evaluate(
    file: Annotated[Path, typer.Argument(help="A SQuAD v1.1 or v2.0 file.")],
    sample: Annotated[int | None, typer.Option(min=1, help="Score this many questions, drawn by --seed.")] = None,
    seed: int = 0,
    join: Annotated[int, typer.Option(min=1, help="Join this many paragraphs into each context.")] = 1,
    always_answer: AlwaysAnswer = False,
    server: Server = None,
) -> None:
    """Report exact match and F1, as JSON."""
    examples = evaluation.read_squad(file, join=join)
    examples = evaluation.sample(examples, sample, seed) if sample else examples

    async def answer(question: str, context: str) -> str | None:
        request = AnswerRequest(question=question, passages=[Passage(text=context)], always_answer=always_answer)
        spans = (await patiently(lambda: api.answerer.Answer(request))).answers
        return spans[0].text if spans else None

    async with connect(server) as api:
        with progress("Answering") as advance:
            done = count(1)
            report = await evaluation.evaluate(examples, answer, on_result=lambda _: advance(next(done), len(examples)))
    scores = {name: round(getattr(report, name), 2) for name in ("exact_match", "f1", "answered")}
    show_json({"questions": len(examples), **scores})
