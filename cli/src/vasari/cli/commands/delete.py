from typing import Annotated

import typer

from vasari.cli.mesh import connect
from vasari.cli.options import Server, blocking, new_app
from vasari.cli.output import show
from vasari.core.errors import NotFound
from vasari.v1.describer_pb2 import DeleteArtworksRequest

app = new_app()


@app.command()
@blocking
async def delete(ids: Annotated[list[str], typer.Argument(help="Exact ids.")], server: Server = None) -> None:
    """Delete works, with every version of their sheets."""
    async with connect(server) as api:
        deleted = (await api.describer.DeleteArtworks(DeleteArtworksRequest(ids=ids))).deleted
    show(f"Deleted {len(deleted)} works.")
    if unknown := set(ids) - set(deleted):
        raise NotFound(f"No work has the id {', '.join(sorted(unknown))}.")
