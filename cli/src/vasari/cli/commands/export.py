from pathlib import Path
from typing import Annotated

import typer

from vasari.cli import archive
from vasari.cli.mesh import connect
from vasari.cli.options import AsJson, Server, blocking, new_app
from vasari.cli.output import progress, show, show_json
from vasari.core.errors import InvalidInput

app = new_app()


def _check_target(file: Path) -> None:
    if file.suffix.lower() != ".zip":
        raise InvalidInput(f"An export is a zip archive. Give a name that ends in .zip, such as {file.stem}.zip.")
    if file.exists() and not archive.is_export(file):
        raise InvalidInput(f"{file} exists and is not an earlier export. Choose another name.")


@app.command()
@blocking
async def export(
    file: Annotated[Path, typer.Argument(help="The zip file to write. An earlier export is replaced.")],
    as_json: AsJson = False,
    server: Server = None,
) -> None:
    """Write the whole collection, private fields included, to one file that `vasari import` reads."""
    _check_target(file)
    async with connect(server) as api:
        with progress("Exporting") as advance:
            counts = await archive.export(api, file, lambda works: advance(works, None))
    if as_json:
        show_json(counts)
    else:
        show(f"Wrote {counts['works']} works and {counts['pictures']} pictures to {file}.")
