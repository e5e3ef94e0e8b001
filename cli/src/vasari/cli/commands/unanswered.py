from typing import Annotated

import typer

from vasari.cli.mesh import connect
from vasari.cli.options import AsJson, Server, blocking, new_app
from vasari.cli.output import show, show_json, tell
from vasari.core.errors import InvalidInput
from vasari.v1 import curation_pb2 as pb

app = new_app()

_OTHER_WORDINGS = 3


def _show_group(group: pb.QuestionGroup) -> None:
    first, *others = (" ".join(wording.question.split()) for wording in group.wordings)
    show(f"{group.count:>5}  {first}  [{group.artwork.id}  {group.artwork.title}]")
    for wording in others[:_OTHER_WORDINGS]:
        show(f"         also: {wording}")


@app.command()
@blocking
async def unanswered(
    artwork: Annotated[str, typer.Argument(help="An id, accession number or title. By default, every work.")] = "",
    limit: Annotated[int, typer.Option(min=1, help="Most groups to list.")] = 50,
    dismiss: Annotated[
        str | None, typer.Option(metavar="QUESTION", help="Forget this question about the work, in all its wordings.")
    ] = None,
    dismiss_all: Annotated[bool, typer.Option("--dismiss-all", help="Forget every question about the work.")] = False,
    as_json: AsJson = False,
    server: Server = None,
) -> None:
    """List the questions that got no answer, grouped, most frequent first."""
    async with connect(server) as api:
        if dismiss is not None or dismiss_all:
            if not artwork or (dismiss is not None and dismiss_all):
                raise InvalidInput("Name one work, and give either --dismiss or --dismiss-all.")
            which = pb.DismissUnansweredRequest(artwork=artwork, all=True)
            if dismiss is not None:
                which.question = dismiss
            show(f"Dismissed questions that were asked {(await api.curation.DismissUnanswered(which)).count} times.")
            return
        groups: list[pb.QuestionGroup] = []
        request = pb.ListUnansweredRequest(artwork=artwork, page_size=min(limit, 200))
        while not groups or (request.page_token and len(groups) < limit):
            page = await api.curation.ListUnanswered(request)
            if not page.groups:
                tell("No question is waiting for an answer.")
                break
            groups += page.groups
            request.page_token = page.next_page_token
    for group in groups[:limit]:
        (show_json if as_json else _show_group)(group)
