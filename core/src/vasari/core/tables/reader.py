"""Chooses a file's format from how it begins."""

import re
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

from vasari.core.errors import InvalidInput
from vasari.core.tables.delimited import HEAD_LINES, find_header, read_delimited
from vasari.core.tables.json_rows import JsonDocument, read_json_lines
from vasari.core.tables.rows import BadRow, Row
from vasari.core.tables.source import as_text, lines_of, open_seekable
from vasari.core.tables.workbook import is_workbook, read_workbook

_HEAD_CHARACTERS = 200_000
# An array of objects, or an object that is spread over lines, after any comment or code fence.
_JSON_DOCUMENT = re.compile(
    r"(?:\s|(?://|```).*+)*+"
    r'(?=\[\s*(?:\{|\]\s*\Z)|\{[ \t]*[\r\n]\s*"|\{.*[\[{][ \t]*[\r\n]|\{.*,[ \t]*[\r\n]\s*")'
)
_LONG_OBJECT = re.compile(r"\s*+(?=\{.{100000})")
_JSON_LINE = re.compile(r"""\s*\{\s*["'}]""")
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


def read_rows(path: Path, *, is_known: Callable[[str], bool], name: str = "") -> Iterator[Row | BadRow]:
    """Each row of a CSV, TSV, XLSX, JSON Lines or JSON file or pipe, in order. An empty file has none.

    `is_known` says whether a header is one that the caller expects, which finds the header under title rows.
    Delimited cells come as trimmed text, and JSON values as they are. A fault in one row gives a BadRow; a fault
    that leaves the rest of the file unreadable raises InvalidInput, which calls the file `name` if that is given.
    """
    name = name or str(path)
    with open_seekable(path, name) as file:
        if is_workbook(file):
            yield from read_workbook(file, name, is_known)
            return
        text = as_text(file, name)
        start = text.read(_HEAD_CHARACTERS)
        head = _LINE.findall(start)[:HEAD_LINES]
        document = _JSON_DOCUMENT.match(start)
        # One very long line is a minified document, unless another object follows on a line of its own.
        if (long := _LONG_OBJECT.match(start)) and not any(
            _JSON_LINE.match(line.text) for line in islice(lines_of(text), long[0].count("\n") + 1, HEAD_LINES)
        ):
            document = long
        first_object = next((index for index, line in enumerate(head) if _JSON_LINE.match(line)), None)
        if not document and (header := find_header(head[:first_object], is_known)):
            yield from read_delimited(lines_of(text), header)
        elif document or first_object is not None:
            text.seek(0)
            if not text.encoding.lower().startswith("utf"):
                # JSON is Unicode. One broken line must not change the text of the others.
                text.reconfigure(encoding="utf-8", errors=text.errors)
            if document:
                text.read(document.end())
                yield from JsonDocument(text, name, is_known, first_line=1 + document[0].count("\n"))
            else:
                yield from read_json_lines(lines_of(text), is_known)
        elif start.strip():
            raise InvalidInput(
                f"{name} has no header row with a known column name in its first {HEAD_LINES} lines, and is not "
                f"JSON Lines. Add or rename the headers. It begins {_LINE.findall(start.strip()[:80])[0].strip()!r}.",
                reason="NO_HEADER",
            )
