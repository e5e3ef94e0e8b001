from pathlib import Path
from typing import Annotated

import typer

from vasari.cli.archive import is_export, restore
from vasari.cli.import_report import Report
from vasari.cli.loading import Loader
from vasari.cli.mesh import connect
from vasari.cli.options import AsJson, Server, blocking, new_app
from vasari.cli.output import progress, tell
from vasari.core.errors import InvalidInput
from vasari.describer.importing import MappingFile

app = new_app()


def _finish(report: Report, as_json: bool) -> bool:
    """Prints the report, and says whether the import failed."""
    if as_json:
        report.show_json()
    elif report.stored or report.rejected:
        report.show()
    for error in report.errors or ([] if report.stored else [f"no row of {report.source} could be imported."]):
        tell(f"Error: {error}")
    return bool(report.errors) or not report.stored


@app.command()
@blocking
async def import_(
    files: Annotated[list[Path], typer.Argument(help="Catalogue files, folders or archives.")],
    pictures: Annotated[
        Path | None,
        typer.Option(exists=True, file_okay=False, help="Folder of pictures, named in the records or after their ids."),
    ] = None,
    mapping: Annotated[Path | None, typer.Option(help="TOML file that maps columns and joins side files.")] = None,
    id_prefix: Annotated[str, typer.Option(help="Put before every id, to keep two catalogues apart.")] = "",
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Report what would happen, and store nothing.")] = False,
    as_json: AsJson = False,
    server: Server = None,
) -> None:
    """Load catalogue files. Works that are there already are updated by id."""
    mapping_file = MappingFile.load(mapping) if mapping else None
    # Looking into a pipe would use up its first bytes.
    exports = [file for file in files if file.is_file() and is_export(file)]
    if exports and (len(files) > 1 or pictures or mapping or id_prefix):
        raise InvalidInput(f"{exports[0]} is an export. Import it alone, without --pictures, --mapping or --id-prefix.")
    async with connect(server) as api:
        with progress("Importing") as advance:
            if exports:
                counts = await restore(api, exports[0], dry_run=dry_run)
                report = Report(str(exports[0]), dry_run, 1, counts["created"], counts["updated"], counts["unchanged"])
            else:
                loader = Loader(api, dry_run, id_prefix, pictures, mapping_file, lambda done: advance(done, None))
                report = await loader.load(*files)
    if _finish(report, as_json):
        raise typer.Exit(1)
