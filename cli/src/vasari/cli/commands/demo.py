import sys
from pathlib import Path
from typing import Annotated

import typer

from vasari.cli.answers import show_answer
from vasari.cli.commands.index import index_all
from vasari.cli.loading import Loader
from vasari.cli.mesh import connect
from vasari.cli.options import Server, blocking, new_app
from vasari.cli.output import show, tell
from vasari.describer.importing import Catalogue
from vasari.describer.record import Record
from vasari.v1.describer_pb2 import DeleteArtworksRequest
from vasari.v1.gateway_pb2 import AskRequest

COLLECTION = Path(__file__).parent.parent / "demo_collection.csv"
ID_PREFIX = "demo-"
QUESTIONS = (
    ("The Night Watch", "Who painted it?"),
    ("Girl with a Pearl Earring", "how big is it"),
    ("Mona Lisa", "Who stole it?"),
    ("The Birth of Venus", "What is Venus standing on?"),
    ("The Starry Night", "Where is the cloakroom?"),
)

app = new_app()


@app.command()
@blocking
async def demo(
    remove: Annotated[bool, typer.Option("--remove", help="Take the demo's works out again.")] = False,
    server: Server = None,
) -> None:
    """Load a dozen paintings with model-written sheets, and answer a few questions about them."""
    async with connect(server) as api:
        if remove:
            ids = [ID_PREFIX + item.id for item in Catalogue(COLLECTION) if isinstance(item, Record)]
            reply = await api.describer.DeleteArtworks(DeleteArtworksRequest(ids=ids))
            show(f"Removed {len(reply.deleted)} works.")
            return
        report = await Loader(api, id_prefix=ID_PREFIX).load(COLLECTION)
        tell(f"Loaded {report.created + report.updated + report.unchanged} paintings. Preparing the models...")
        await index_all(api)
        for artwork, question in QUESTIONS:
            show(f"\n{artwork}: {question}")
            show_answer(await api.gateway.Ask(AskRequest(artwork=artwork, question=question)))
    command = sys.argv[0] if Path(sys.argv[0]).stem == "vasari" else "vasari"
    show(f"""
Go on with:
  {command} ask "Mona Lisa" "Who is the sitter?"
  {command} import your-catalogue.csv
  {command} up               serves gRPC on port 50051 and HTTP on port 8080
  {command} demo --remove    takes these paintings out again""")
