from typing import Annotated

import typer

from vasari.cli.mesh import connect
from vasari.cli.options import AsJson, Server, blocking, new_app
from vasari.cli.output import one_line, show, show_json, tell
from vasari.v1.describer_pb2 import SearchArtworksRequest

app = new_app()


@app.command()
@blocking
async def search(
    words: Annotated[list[str] | None, typer.Argument(help="With none, every work is listed.")] = None,
    limit: Annotated[int, typer.Option(min=1, help="How many works at most.")] = 20,
    as_json: AsJson = False,
    server: Server = None,
) -> None:
    """Find works by title, maker and approved text, ignoring accents and small typos."""
    request, shown = SearchArtworksRequest(query=" ".join(words or ())), 0
    async with connect(server) as api:
        while shown < limit:
            request.page_size = min(limit - shown, 1000)
            page = await api.describer.SearchArtworks(request)
            for work in page.artworks:
                show_json(work) if as_json else show(one_line(work))
            shown += len(page.artworks)
            if not page.next_page_token:
                break
            request.page_token = page.next_page_token
    if not shown:
        tell("No work matches.")
