from typing import Annotated

import typer

from vasari.cli.mesh import connect
from vasari.cli.options import AsJson, Server, blocking, new_app
from vasari.cli.output import show, show_json, tell
from vasari.cli.reviewing import Artwork, Base, base_or_ask, fetch_history
from vasari.v1 import curation_pb2 as pb

app = new_app(help="List, publish and correct catalogue fields.")

Name = Annotated[str, typer.Argument(help="A field's name or label.")]


def _show_rule(rule: pb.FieldRule) -> None:
    show(f"{'public' if rule.public else 'private':<9}{rule.label}")


def _show_fields(history: pb.History) -> None:
    show(f"{history.artwork.id}  (revision {history.revision})")
    for field in history.artwork.fields:
        show(f"{field.label}{'' if field.public else ' (private)'}: {field.value}")
    for each in history.corrections:
        if each.HasField("value"):
            given = f"“{history.catalogue_fields[each.name]}”" if each.name in history.catalogue_fields else "nothing"
            show(f"  {each.name} was {'corrected' if each.value else 'removed'} by {each.author}; imported: {given}")


async def _publish(name: str, public: bool, server: str | None) -> None:
    async with connect(server) as api:
        _show_rule((await api.curation.PublishField(pb.PublishFieldRequest(name=name, public=public))).field)


async def _correct(artwork: str, name: str, value: str | None, base: int | None, server: str | None) -> None:
    async with connect(server) as api:
        history = await fetch_history(api, artwork)
        # A work's first correction overwrites nobody's: the imported value is kept beside it.
        if base is None and not history.corrections:
            base = history.revision
        standing = "".join(f"{each.name}: “{each.value}”, by {each.author}\n" for each in history.corrections)
        revision = base_or_ask(base, history, f"{standing}Change {name}?")
        request = pb.CorrectFieldRequest(artwork=history.artwork.id, base_revision=revision, name=name, value=value)
        _show_fields((await api.curation.CorrectField(request)).history)


@app.callback(invoke_without_command=True)
def fields(context: typer.Context) -> None:
    if not context.invoked_subcommand:
        list_()


@app.command("list")
@blocking
async def list_(
    artwork: Annotated[str | None, typer.Argument(help="A work, to list its values and corrections.")] = None,
    as_json: AsJson = False,
    server: Server = None,
) -> None:
    """List the collection's fields, and whether visitors get them."""
    async with connect(server) as api:
        if artwork:
            (show_json if as_json else _show_fields)(await fetch_history(api, artwork))
            return
        rules = (await api.curation.ListFields(pb.ListFieldsRequest())).fields
    for rule in rules:
        (show_json if as_json else _show_rule)(rule)
    if not rules:
        tell("There are no fields yet. `vasari import` loads a catalogue.")


@app.command()
@blocking
async def publish(name: Name, server: Server = None) -> None:
    """Give a field to visitors and to Ask, in every work."""
    await _publish(name, True, server)


@app.command()
@blocking
async def unpublish(name: Name, server: Server = None) -> None:
    """Make a field private, in every work."""
    await _publish(name, False, server)


@app.command()
@blocking
async def correct(
    artwork: Artwork,
    name: Name,
    value: Annotated[str, typer.Argument(help='The right value; "" removes the field.')],
    base: Base = None,
    server: Server = None,
) -> None:
    """Set one work's field. No later import changes it."""
    await _correct(artwork, name, value, base, server)


@app.command()
@blocking
async def revert(artwork: Artwork, name: Name, base: Base = None, server: Server = None) -> None:
    """Undo a correction, and follow the catalogue again."""
    await _correct(artwork, name, None, base, server)
