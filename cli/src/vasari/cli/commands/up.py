from vasari.cli.mesh import all_services
from vasari.cli.options import Host, HttpPort, Port, blocking, new_app
from vasari.cli.output import show
from vasari.core.logs import configure_logs
from vasari.core.rpc.runner import Listening, run
from vasari.core.rpc.settings import ServerSettings

app = new_app()


def announce(listening: Listening) -> None:
    show(f"Ready: gRPC on {listening.address}, HTTP on {listening.url}")


@app.command()
@blocking
async def up(port: Port = None, http_port: HttpPort = None, host: Host = None) -> None:
    """Run every service in one process, with gRPC on port 50051 and HTTP on port 8080."""
    settings = ServerSettings.load(host=host, port=port, http_port=http_port)
    configure_logs(settings.log_level, as_json=True)
    await run(*all_services(settings), on_ready=announce)
