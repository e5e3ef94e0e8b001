"""The ask and suggest commands, in this process."""

import io
import json
from contextlib import asynccontextmanager

import pytest
import typer

from vasari.cli.commands import ask, suggest


@pytest.fixture(autouse=True)
def _connected(api, monkeypatch):
    @asynccontextmanager
    async def connect(server):
        yield api

    for command in (ask, suggest):
        monkeypatch.setattr(command, "connect", connect)


def printed(capsys):
    return [json.loads(line) for line in capsys.readouterr().out.splitlines() if line.startswith("{")]


async def test_a_question_alone_finds_its_work(capsys):
    await ask.ask.__wrapped__("who painted the red mill in winter", as_json=True)
    assert [(line["answer"], line["artwork_id"]) for line in printed(capsys)] == [("Zoë Brandt", "mill")]


async def test_a_work_alone_starts_a_conversation_on_a_terminal(capsys, monkeypatch):
    typed = io.StringIO("who painted it\nwhen?\n")
    monkeypatch.setattr("sys.stdin", typed)
    with pytest.raises(typer.BadParameter, match="terminal"):
        await ask.ask.__wrapped__("mill")
    typed.isatty = lambda: True
    await ask.ask.__wrapped__("mill", as_json=True)
    assert [line["answer"] for line in printed(capsys)] == ["Zoë Brandt", "1641"]


async def test_batch_rows_may_have_history_and_no_artwork(capsys, tmp_path):
    history = [{"question": "who painted it", "answer": None, "artwork_id": "mill"}]
    rows = [{"question": "when?", "history": each} for each in (history, json.dumps(history), "before", [7])]
    (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    await ask.ask.__wrapped__(batch=tmp_path / "rows.jsonl")
    lines = printed(capsys)
    assert [line["answer"] for line in lines] == ["1641", "1641", None, None]
    assert {"answer", "source", "evidence", "score"} <= set(lines[0])
    assert all("`history` must be" in line["error"] for line in lines[2:])


async def test_suggestions_are_printed(capsys):
    await suggest.suggest.__wrapped__("view-1", as_json=True)
    assert printed(capsys)[0]["questions"][:2] == ["Who made it?", "When was it made?"]
