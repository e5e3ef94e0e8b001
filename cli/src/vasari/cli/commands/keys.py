from typing import Annotated, Literal

import typer

from vasari.cli.mesh import connect
from vasari.cli.options import Server, blocking, new_app
from vasari.cli.output import show, tell
from vasari.v1.access_pb2 import Role
from vasari.v1.gateway_pb2 import CreateKeyRequest, ListKeysRequest, RevokeKeyRequest

app = new_app(help="Make, list and revoke API keys.", no_args_is_help=True)


@app.command()
@blocking
async def create(
    name: Annotated[str, typer.Argument(help="Who holds the key.")],
    role: Literal["visitor", "annotator", "curator", "admin"] = "visitor",
    server: Server = None,
) -> None:
    """Make a key and print it. From the first key on, every call to the gateway needs one."""
    async with connect(server) as api:
        show((await api.gateway.CreateKey(CreateKeyRequest(name=name, role=Role.Value(f"ROLE_{role.upper()}")))).secret)
    tell("Keep it: only its hash is stored. Every call to the gateway now needs a key.")


@app.command("list")
@blocking
async def list_(server: Server = None) -> None:
    """List the keys, without their secrets."""
    async with connect(server) as api:
        for key in (await api.gateway.ListKeys(ListKeysRequest())).keys:
            role = Role.Name(key.role).removeprefix("ROLE_").lower()
            show(f"{key.name}  {role}  {key.create_time.ToDatetime():%Y-%m-%d}{'  revoked' if key.revoked else ''}")


@app.command()
@blocking
async def revoke(name: str, server: Server = None) -> None:
    """End a key at once."""
    async with connect(server) as api:
        await api.gateway.RevokeKey(RevokeKeyRequest(name=name))
    show(f"Revoked {name}.")
