"""Chooses a file's format from how it begins."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from vasari.core.errors import InvalidInput
from vasari.core.tables.delimited import find_header, read_delimited
from vasari.core.tables.json_rows import read_json_document, read_json_lines
from vasari.core.tables.rows import BadRow, Row
from vasari.core.tables.source import lines_of, open_text

_HEAD_CHARACTERS = 200_000
_HEAD_LINES = 100
# An array of objects, or an object spread over lines, after any comment or code fence.
_JSON_DOCUMENT = re.compile(r'(?:\s|(?://|```).*+)*+(?=\[\s*(?:\{|\]\s*\Z)|\{[ \t]*[\r\n]\s*")')
_JSON_LINE = re.compile(r"""\s*\{\s*["'}]""")
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


def read_rows(path: Path, *, is_known: Callable[[str], bool]) -> Iterator[Row | BadRow]:
    """Each row of a CSV, TSV, JSON Lines or JSON file or pipe, in order. An empty file has none.

    `is_known` says whether a header is one that the caller expects, which finds the header under title rows.
    Delimited cells come as trimmed text, and JSON values as they are. A fault in one row gives a BadRow; a fault
    that leaves the rest of the file unreadable raises InvalidInput.
    """
    with open_text(path) as text:
        start = text.read(_HEAD_CHARACTERS)
        head = _LINE.findall(start)[:_HEAD_LINES]
        document = _JSON_DOCUMENT.match(start)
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
                yield from read_json_document(text, path, first_line=1 + document[0].count("\n"))
            else:
                yield from read_json_lines(lines_of(text))
        elif start.strip():
            raise InvalidInput(
                f"{path} has no header row with a known column name in its first {_HEAD_LINES} lines, and is not "
                f"JSON Lines. Add or rename the headers. It begins {_LINE.findall(start.strip()[:80])[0].strip()!r}.",
                reason="NO_HEADER",
            )
