"""Rows from an XLSX workbook. Its sheets are measured first, because each is then loaded whole."""

import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import IO

from vasari.core.errors import InvalidInput, TooLarge
from vasari.core.tables.delimited import HEAD_LINES, header_score, named_rows
from vasari.core.tables.rows import BadRow, Row

MAX_UNPACKED_BYTES = 1_000_000_000
MAX_CELLS = 30_000_000

_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Z]{1,7})(\d{1,12})["'][^<>]*(?<!/)>""")


def is_workbook(file: Path | IO[bytes]) -> bool:
    try:
        with zipfile.ZipFile(file) as book:
            return "xl/workbook.xml" in book.namelist()
    except zipfile.BadZipFile:
        return False


def read_workbook(file: IO[bytes], name: str, is_known: Callable[[str], bool]) -> Iterator[Row | BadRow]:
    """The visible sheet with the most known headers, and any other with the same header."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    def lines(sheet: str) -> Iterator[tuple[int, list[str]]]:
        cells = book.get_sheet_by_name(sheet, load_merged_cells=False)
        for number, row in enumerate(cells.iter_rows() if cells.height else (), 1):
            yield number, [_text(cell) for cell in row]

    try:
        _check_size(file, name)
        file.seek(0)
        book = CalamineWorkbook.from_filelike(file)
        headers: dict[str, tuple[tuple[int, int], int, list[str]]] = {}
        for sheet in (sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible):
            head = [(n, [" ".join(cell.split()) for cell in row]) for n, row in islice(lines(sheet), HEAD_LINES)]
            scored = [(header_score(cells, is_known), number, cells) for number, cells in head]
            if scored and (best := max(scored, key=lambda entry: entry[0]))[0][0]:
                headers[sheet] = best
        if not headers:
            raise InvalidInput(
                f"{name} has no sheet with a known column name in its first {HEAD_LINES} rows. Rename the headers.",
                reason="NO_HEADER",
            )
        chosen = max(headers.values(), key=lambda entry: entry[0])[2]
        for sheet, (_, number, cells) in headers.items():
            if set(filter(None, cells)) == set(filter(None, chosen)):
                yield from named_rows(islice(lines(sheet), number, None), cells, "")
            else:
                yield BadRow(number, f"the sheet {sheet!r} has other columns and was not read; save it on its own")
    except (CalamineError, zipfile.BadZipFile, zlib.error) as error:
        raise InvalidInput(f"{name} is a damaged workbook ({error}). Save it again, or save it as CSV.") from error


def _check_size(file: IO[bytes], name: str) -> None:
    with zipfile.ZipFile(file) as book:
        if (size := sum(part.file_size for part in book.infolist())) > MAX_UNPACKED_BYTES:
            raise TooLarge(f"{name} unpacks to {size:,} bytes; the limit is {MAX_UNPACKED_BYTES:,}. Save it as CSV.")
        for part in book.namelist():
            rows, columns, tail = 0, 0, b""
            with book.open(part) as content:
                while chunk := content.read(1 << 20):
                    if cells := _FILLED_CELL.findall(tail + chunk):
                        rows = max(rows, *(int(row) for _, row in cells))
                        columns = max(columns, *map(_column_number, {letters for letters, _ in cells}))
                    tail = chunk[-200:]
            if rows * columns > MAX_CELLS:
                raise TooLarge(
                    f"{name} has a sheet of {rows:,} rows by {columns:,} columns; the limit is {MAX_CELLS:,} cells. "
                    "Delete any stray cell far from the table, or save it as CSV."
                )


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"
    return str(cell).removesuffix(" 00:00:00") if isinstance(cell, datetime) else str(cell)
