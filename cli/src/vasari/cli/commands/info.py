from vasari.cli.mesh import connect
from vasari.cli.options import AsJson, Server, blocking, new_app
from vasari.cli.output import show, show_json
from vasari.v1.info_pb2 import GetInfoRequest

app = new_app()


@app.command()
@blocking
async def info(as_json: AsJson = False, server: Server = None) -> None:
    """Show the services, their models and their limits."""
    async with connect(server) as api:
        reply = await api.info.GetInfo(GetInfoRequest())
    if as_json:
        show_json(reply)
        return
    for service in reply.services:
        show(f"{service.name} {service.version}: {'ready' if service.ready else 'not ready'}")
        for model in service.models:
            show(f"  model {model.name} {model.revision} {model.precision}".rstrip())
        for name, limit in sorted(service.limits.items()):
            show(f"  limit {name} {limit:,}")
