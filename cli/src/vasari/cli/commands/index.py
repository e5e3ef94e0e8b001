from vasari.cli.mesh import Api, connect
from vasari.cli.options import Server, blocking, new_app
from vasari.cli.output import progress, show
from vasari.v1.describer_pb2 import IndexSheetsRequest

app = new_app()


async def index_all(api: Api) -> int:
    done = 0
    with progress("Indexing") as advance:
        while True:
            reply = await api.describer.IndexSheets(IndexSheetsRequest())
            done += reply.indexed
            advance(done, done + reply.remaining)
            if not reply.remaining:
                return done


@app.command()
@blocking
async def index(server: Server = None) -> None:
    """Index every sheet that needs it. A sheet that is not indexed is indexed at its first question."""
    async with connect(server) as api:
        show(f"Indexed {await index_all(api)} sheets. Every sheet is indexed.")
