"""Rows from JSON Lines, and from JSON arrays of any length."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, TextIO

from vasari.core.errors import InvalidInput
from vasari.core.tables.rows import DEEP_ROW, LONG_ROW, MAX_ROW_CHARACTERS, BadRow, Row, checked_row
from vasari.core.tables.source import Line

# Tabs pasted into a string are let through. NaN, which pandas writes for a missing value, is null.
_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)
_BETWEEN_VALUES = re.compile(r"(?:[\s,]|```\w*)*+")


def read_json_lines(lines: Iterable[Line]) -> Iterator[Row | BadRow]:
    for number, text in lines:
        if len(text) > MAX_ROW_CHARACTERS:
            yield BadRow(number, LONG_ROW)
        elif text.strip() and not text.lstrip().startswith("//"):
            try:
                value = _DECODER.decode(text.rstrip().removesuffix(","))
            except (ValueError, RecursionError) as error:
                yield BadRow(number, _reason(error))
            else:
                yield _row(number, value)


def read_json_document(text: TextIO, path: Path, *, first_line: int) -> Iterator[Row | BadRow]:
    """The items of top-level arrays, and top-level objects, however they are spread over lines."""
    buffer, position, line = "", 0, first_line
    in_array = ended = False
    while True:
        if not ended and len(buffer) - position <= MAX_ROW_CHARACTERS:
            more = text.read(MAX_ROW_CHARACTERS)
            buffer, position, ended = buffer[position:] + more, 0, not more
            continue
        if position == len(buffer):
            break
        if (gap := _BETWEEN_VALUES.match(buffer, position)) and gap[0]:
            end = gap.end()
        elif buffer[position] == ("]" if in_array else "["):
            in_array, end = not in_array, position + 1
        else:
            try:
                value, end = _DECODER.raw_decode(buffer, position)
            except (ValueError, RecursionError) as error:
                limit = "" if ended else f" (or it is longer than the limit of {MAX_ROW_CHARACTERS:,} characters)"
                raise InvalidInput(
                    f"{path} cannot be read from the row on line {line} onwards: {_reason(error)}{limit}."
                ) from error
            yield BadRow(line, LONG_ROW) if end - position > MAX_ROW_CHARACTERS else _row(line, value)
        line += buffer.count("\n", position, end)
        position = end
    if in_array:
        raise InvalidInput(f"{path} ends before its array is closed, so rows may be missing. Export it again.")


def _row(line: int, value: Any) -> Row | BadRow:
    if not isinstance(value, dict):
        return BadRow(line, 'the row is not a JSON object; write it as {"name": "value"}')
    return checked_row(line, value)


def _reason(error: ValueError | RecursionError) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"the row is not valid JSON ({error.msg.removesuffix(' at')} at column {error.colno})"
    return DEEP_ROW if isinstance(error, RecursionError) else "a number has too many digits; put it in quotes"
