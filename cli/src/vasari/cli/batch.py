"""One JSON line out for each row in, in order. A bad row gets an `error` key and the rest go on."""

import asyncio
import json
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import typer

from vasari.cli.output import show_json, tell
from vasari.core.errors import (
    Exhausted,
    Forbidden,
    InvalidInput,
    Misconfigured,
    NotFound,
    Unauthenticated,
    VasariError,
)
from vasari.core.questions import check_unicode
from vasari.core.tables import BadRow, Row, read_rows
from vasari.core.text import fold
from vasari.v1.answerer_pb2 import Turn

Result = TypeVar("Result")
Line = dict[str, Any]

# Enough rows in flight to keep the models busy while the oldest one finishes.
_IN_FLIGHT = 32
_PATIENCE_SECONDS, _PAUSE_SECONDS = 60, 0.25
_ECHOED = ("id", "artwork", "question")


async def patiently(call: Callable[[], Awaitable[Result]]) -> Result:
    """A batch would rather wait for a busy server than lose rows."""
    for _ in range(int(_PATIENCE_SECONDS / _PAUSE_SECONDS)):
        try:
            return await call()
        except Exhausted as error:
            if error.reason not in ("OVERLOADED", "RATE_LIMITED"):
                raise
        await asyncio.sleep(_PAUSE_SECONDS)
    return await call()


def text_in(values: Line, key: str) -> str:
    value = values.get(key)
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise InvalidInput(f"The row has no `{key}`." if value is None else f"`{key}` must be text.")
    # A spreadsheet turns the id 7 into 7.0.
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def optional_text_in(values: Line, key: str) -> str:
    return "" if values.get(key) is None else text_in(values, key)


def history_in(values: Line) -> list[Turn]:
    """In a CSV cell, the list is JSON text. Earlier output lines serve as turns."""
    fault = InvalidInput("`history` must be a list of objects with `question` and, if known, `answer`, `artwork_id`.")
    turns = values.get("history") or []
    try:
        turns = json.loads(turns) if isinstance(turns, str) else turns
    except (ValueError, RecursionError):
        raise fault from None
    if not isinstance(turns, list) or not all(isinstance(turn, dict) and turn.get("question") for turn in turns):
        raise fault
    texts = [{key: optional_text_in(turn, key) for key in ("question", "answer", "artwork_id")} for turn in turns]
    check_unicode("history", "".join(text for turn in texts for text in turn.values()))
    return [Turn(**turn) for turn in texts]


async def run_batch(path: Path, keys: Sequence[str], handle: Callable[[Line], Awaitable[Line]]) -> None:
    """`keys` are the columns that `handle` reads, which a file may spell in any case."""
    faults: list[bool] = []  # whether each was the row's own

    async def line_for(row: Row | BadRow) -> Line:
        echoed: Line = {}
        try:
            if isinstance(row, BadRow):
                raise InvalidInput(row.reason)
            values = {fold(key): value for key, value in row.values.items()}
            echoed = {key: value for key, value in row.values.items() if fold(key).endswith(" id")}
            echoed |= {key: values[key] for key in _ECHOED if key in values}
            return echoed | await patiently(lambda: handle(values))
        except (Unauthenticated, Forbidden, Misconfigured):
            raise
        except VasariError as error:
            faults.append(isinstance(error, InvalidInput | NotFound))
            return echoed | {"answer": None, "error": str(error), "line": row.line}

    row = None
    running: deque[asyncio.Task[Line]] = deque()
    try:
        try:
            source = Path("/dev/stdin") if str(path) == "-" else path
            for row in read_rows(source, is_known=lambda header: fold(header) in keys):
                running.append(asyncio.create_task(line_for(row)))
                if len(running) == _IN_FLIGHT:
                    show_json(await running.popleft())
        except InvalidInput:
            # The rows before a break in the file still get their answers.
            while running:
                show_json(await running.popleft())
            raise
        while running:
            show_json(await running.popleft())
    finally:
        for task in running:
            task.cancel()
        await asyncio.gather(*running, return_exceptions=True)
    if row is None:
        tell(f"{path} has no rows.")
    if faults:
        tell(f"{len(faults)} of the rows have an `error`.")
    if not all(faults):
        raise typer.Exit(1)
