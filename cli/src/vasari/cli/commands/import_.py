from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from vasari.cli.loading import Loader, Report
from vasari.cli.mesh import connect
from vasari.cli.options import AsJson, Server, blocking, new_app
from vasari.cli.output import progress, show, show_json, tell

app = new_app()


def _show(report: Report, dry_run: bool) -> None:
    counts = f"{report.created} created, {report.updated} updated, {report.unchanged} unchanged"
    pictures = f", {report.pictures} pictures" if report.pictures else ""
    show(f"{report.file}: {counts}, {len(report.rejected)} rejected{pictures}{' (dry run)' if dry_run else ''}")
    for header, target in report.mapping.items():
        if target != "private":
            show(f"  {header} -> {target}")
    if private := [header for header, target in report.mapping.items() if target == "private"]:
        show(f"  kept private: {', '.join(private)}")
    if report.pictures_not_found:
        show(f"  {report.pictures_not_found} pictures were not found. --pictures names their folder.")
    for row in report.rejected:
        show(f"  rejected line {row.line}: {row.reason}")
    for warning in report.warnings:
        show(f"  warning: {warning}")


@app.command()
@blocking
async def import_(
    files: Annotated[list[Path], typer.Argument(help="Catalogue files.")],
    pictures: Annotated[
        Path | None, typer.Option(exists=True, file_okay=False, help="Folder of the pictures that the files name.")
    ] = None,
    id_prefix: Annotated[str, typer.Option(help="Put before every id, to keep two catalogues apart.")] = "",
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Report what would happen, and store nothing.")] = False,
    as_json: AsJson = False,
    server: Server = None,
) -> None:
    """Load catalogue files. Works that are there already are updated by id."""
    failed = False
    async with connect(server) as api:
        for file in files:
            with progress("Importing") as advance:
                report = await Loader(api, dry_run, id_prefix, pictures, lambda done: advance(done, None)).load(file)
            stored = report.created + report.updated + report.unchanged
            if as_json:
                show_json(asdict(report))
            elif stored or report.rejected:
                _show(report, dry_run)
            if report.error or not stored:
                failed = True
                tell(f"Error: {report.error or f'no row of {file} could be imported.'}")
    if failed:
        raise typer.Exit(1)
