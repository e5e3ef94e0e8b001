import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import Annotated

import click
import typer

from vasari.cli.batch import patiently
from vasari.cli.mesh import connect
from vasari.cli.options import AsJson, Server, blocking, new_app
from vasari.cli.output import one_line, show, show_json, tell
from vasari.cli.reviewing import Artwork, Base, base_or_ask, fetch_history, heading, show_marks, show_version
from vasari.core.errors import InvalidInput, VasariError
from vasari.core.questions import check_unicode
from vasari.core.tables.source import as_text, open_seekable
from vasari.v1 import curation_pb2 as pb

app = new_app(help="Show, edit, approve and withdraw a work's text.", no_args_is_help=True)

AcceptConflicts = Annotated[
    bool, typer.Option("--accept-conflicts", help="Approve it though a sentence conflicts with the record.")
]
_LIVE = (pb.SHEET_STATE_APPROVED, pb.SHEET_STATE_DRAFT)


def _show_title(history: pb.History) -> None:
    show(f"{history.artwork.id}  {history.artwork.title}  (revision {history.revision})")


def _report(history: pb.History, as_json: bool) -> None:
    if as_json:
        show_json(history)
        return
    _show_title(history)
    for version in history.versions:
        if version.state in _LIVE:
            show(heading(version))
            show_marks(version)
    if not history.artwork.HasField("sheet"):
        show("Visitors get no text.")


def _read_text(file: Path) -> str:
    with open_seekable(Path("/dev/stdin") if file == Path("-") else file, str(file)) as content:
        return as_text(content, str(file)).read().removeprefix("\ufeff").replace("\r\n", "\n")


def _from_editor(history: pb.History) -> str:
    if not sys.stdin.isatty():
        raise InvalidInput("Give the new text with --text or --file. An editor opens only in a terminal.")
    live = [version for version in history.versions if version.state in _LIVE] or history.versions
    if (text := click.edit(live[-1].text if live else "")) is None:
        raise InvalidInput("The text was not changed, so nothing was saved.")
    return text


@app.command("show")
@blocking
async def show_(
    artwork: Artwork,
    version: Annotated[int | None, typer.Option(help="Show this version, whatever its state.")] = None,
    as_json: AsJson = False,
    server: Server = None,
) -> None:
    """Print a work's revision, its approved text and its drafts, with their doubtful sentences."""
    async with connect(server) as api:
        history = await fetch_history(api, artwork)
    chosen = [each for each in history.versions if (each.version == version if version else each.state in _LIVE)]
    if version and not chosen:
        raise InvalidInput(f"{history.artwork.id} has no version {version}. `vasari sheet history` lists them.")
    if as_json:
        del history.versions[:]
        history.versions.extend(chosen)
        show_json(history)
        return
    _show_title(history)
    for each in chosen:
        show_version(each)
    if not chosen:
        show("It has no approved text and no draft.")


@app.command("history")
@blocking
async def history_(artwork: Artwork, as_json: AsJson = False, server: Server = None) -> None:
    """List every version of a work's text, oldest first."""
    async with connect(server) as api:
        history = await fetch_history(api, artwork)
    if as_json:
        show_json(history)
    else:
        _show_title(history)
        for version in history.versions:
            show(heading(version))


@app.command()
@blocking
async def drafts(as_json: AsJson = False, server: Server = None) -> None:
    """List the works that have a draft to review."""
    request = pb.ListDraftsRequest(page_size=200)
    async with connect(server) as api:
        while True:
            page = await patiently(partial(api.curation.ListDrafts, request))
            for draft in page.drafts:
                conflicting = sum(mark.conflicting for mark in draft.sheet.marks)
                marks = f"{conflicting} conflicting, {len(draft.sheet.marks) - conflicting} unsupported"
                if as_json:
                    show_json(draft)
                else:
                    show(f"{one_line(draft.artwork)}  (revision {draft.revision}; {marks})")
            if not page.next_page_token:
                break
            request.page_token = page.next_page_token
    if not (page.drafts or request.page_token):
        tell("No draft waits for review.")


@app.command()
@blocking
async def edit(
    artwork: Artwork,
    text: Annotated[str | None, typer.Option(help="The new text.")] = None,
    file: Annotated[Path | None, typer.Option(help="A file with the new text; - is standard input.")] = None,
    base: Base = None,
    credit: Annotated[str | None, typer.Option(help="Who wrote it. Mended text keeps its credit by default.")] = None,
    approve: Annotated[bool, typer.Option("--approve", help="Give it to visitors at once.")] = False,
    accept_conflicts: AcceptConflicts = False,
    as_json: AsJson = False,
    server: Server = None,
) -> None:
    """Save new text as a draft. Without --text or --file, your editor opens on the newest text."""
    if text is not None and file:
        raise InvalidInput("Give --text or --file, not both.")
    given = _read_text(file) if file else text
    check_unicode("text", given or "")
    async with connect(server) as api:
        history = await fetch_history(api, artwork)
        # Neither an editor that shows the newest text nor a work's first text can overwrite anything unseen.
        if base is None and (given is None or not history.versions):
            base = history.revision
        request = pb.EditSheetRequest(
            artwork=history.artwork.id,
            base_revision=base_or_ask(base, history, "Save your text over this?"),
            text=_from_editor(history) if given is None else given,
            credit=credit,
            approve=approve,
            accept_conflicts=accept_conflicts,
        )
        try:
            _report((await api.curation.EditSheet(request)).history, as_json)
        except VasariError:
            if given is None:
                with tempfile.NamedTemporaryFile("w", encoding="utf-8", suffix=".txt", delete=False) as kept:
                    kept.write(request.text)
                tell(f"Your text is kept in {kept.name}.")
            raise


@app.command()
@blocking
async def approve(
    artwork: Artwork,
    base: Base = None,
    version: Annotated[int, typer.Option(min=0, max=2**31 - 1, help="Any version, in place of the newest draft.")] = 0,
    accept_conflicts: AcceptConflicts = False,
    as_json: AsJson = False,
    server: Server = None,
) -> None:
    """Give the newest draft to visitors."""
    async with connect(server) as api:
        history = await fetch_history(api, artwork)
        question = f"Approve version {version}?" if version else "Approve the newest draft?"
        request = pb.ApproveSheetRequest(
            artwork=history.artwork.id,
            base_revision=base_or_ask(base, history, question, version),
            version=version,
            accept_conflicts=accept_conflicts,
        )
        _report((await api.curation.ApproveSheet(request)).history, as_json)


@app.command()
@blocking
async def withdraw(
    artwork: Artwork,
    base: Base = None,
    version: Annotated[
        int, typer.Option(min=0, max=2**31 - 1, help="A draft to turn down, in place of the approved text.")
    ] = 0,
    as_json: AsJson = False,
    server: Server = None,
) -> None:
    """Take the approved text from visitors. It stays in the history."""
    async with connect(server) as api:
        history = await fetch_history(api, artwork)
        question = f"Withdraw version {version}?" if version else "Withdraw the approved text?"
        request = pb.WithdrawSheetRequest(
            artwork=history.artwork.id, base_revision=base_or_ask(base, history, question, version), version=version
        )
        _report((await api.curation.WithdrawSheet(request)).history, as_json)
