"""Adds the rows of side files to a main file's rows, by key."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from fnmatch import fnmatch
from itertools import groupby, islice
from pathlib import Path
from typing import Any

from vasari.core.errors import InvalidInput
from vasari.core.tables import BadRow, Row
from vasari.describer.importing.mapping import header_key, target_of
from vasari.describer.importing.mapping_file import MappingFile, column
from vasari.describer.importing.nested import names_a_person
from vasari.describer.importing.sources import Source
from vasari.describer.importing.values import as_list, as_written

_MAX_GUESSED_FILES = 20
_SAMPLE_ROWS = 50


@dataclass(frozen=True, slots=True)
class Side:
    source: Source
    key: str
    on: str


def plan(siblings: list[Source], mapping: MappingFile) -> list[tuple[Source, list[Side]]]:
    """Each main file with its side files."""
    if not mapping.join or not siblings:
        return _guess(siblings, mapping)
    folder, shown = siblings[0].path.parent, Path(siblings[0].name).parent
    sides = []
    for join in mapping.join:
        paths = [path for path in sorted(folder.iterdir()) if fnmatch(path.name, join.file)]
        if not paths:
            raise InvalidInput(f"The mapping file joins {join.file!r}, but there is no such file in {shown}.")
        sides += [Side(Source(path, str(shown / path.name)), join.key, join.on or join.key) for path in paths]
    if not (mains := [source for source in siblings if all(source.path != side.source.path for side in sides)]):
        raise InvalidInput(f"The mapping file joins every file given from {shown}. Name the main file too.")
    return [(source, sides) for source in mains]


def _guess(siblings: list[Source], mapping: MappingFile) -> list[tuple[Source, list[Side]]]:
    """Files are parts of one table if they have the same id column, and no other field is in two of them."""
    if not 1 < len(siblings) <= _MAX_GUESSED_FILES:
        return [(source, []) for source in siblings]
    ids: list[str] = []
    targets: dict[Source, set[str | None]] = {}
    for source in siblings:
        rows = list(islice(_readable_rows(source, mapping), _SAMPLE_ROWS))
        ids.append(next((header for row in rows for header in row if target_of(header) == "id"), ""))
        targets[source] = {target_of(header) for row in rows for header in _merged([row])} - {"id", None}
    overlap = sum(map(len, targets.values())) > len(set().union(*targets.values()))
    if overlap or not (key := ids[0]) or len(set(map(header_key, ids))) > 1:
        # Files that can only add to works come after those that make them.
        return [(source, []) for source in sorted(siblings, key=lambda source: "title" not in targets[source])]

    def works_in(source: Source) -> int:
        return sum(1 for _ in groupby(row.get(column(row, key) or "") for row in _readable_rows(source, mapping)))

    main = max(siblings, key=lambda source: (bool(targets[source]), works_in(source), len(targets[source])))
    return [(main, [Side(source, key, key) for source in siblings if source != main])]


def _readable_rows(source: Source, mapping: MappingFile) -> Iterator[dict[str, Any]]:
    """Faults are reported when the file is read in earnest."""
    with suppress(InvalidInput):
        yield from (row.values for row in source.rows(mapping.is_known) if isinstance(row, Row))


def _merged(rows: list[dict[str, Any]]) -> dict[str, Any]:
    """One work's rows of a side file as one row."""
    if names_a_person(rows[0]):
        return {"Constituents": rows}
    if len(rows) == 1:
        return rows[0]
    headers = dict.fromkeys(header for row in rows for header in row)
    if titled := [header for header in headers if target_of(header) == "title"][:1]:
        return {titled[0]: rows}
    return {header: [item for row in rows for item in as_list(row.get(header) or None)] for header in headers}


class SideTable:
    """A side file's rows by key, kept on disk."""

    def __init__(self, side: Side) -> None:
        self.side = side
        self._db = sqlite3.connect("", check_same_thread=False)
        self._db.execute("CREATE TABLE rows (key TEXT, line INTEGER, content TEXT, used INTEGER DEFAULT 0)")
        self._db.execute("CREATE INDEX by_key ON rows (key)")

    def close(self) -> None:
        self._db.close()

    def fill(self, mapping: MappingFile) -> Iterator[BadRow]:
        for row in self.side.source.rows(mapping.is_known):
            if isinstance(row, BadRow):
                yield row
            elif key := as_written(row.values.pop(column(row.values, self.side.key) or "", row.key)):
                self._db.execute("INSERT INTO rows VALUES (?, ?, ?, 0)", (key, row.line, json.dumps(row.values)))
            else:
                yield BadRow(row.line, f"the row has no {self.side.key} to join it by")

    def extend(self, values: dict[str, Any]) -> dict[str, Any]:
        keys = map(as_written, as_list(values.get(column(values, self.side.on) or "")))
        rows = [row for key in keys for row in self._take(key)]
        for header, value in _merged(rows).items() if rows else ():
            is_taken = values.get(header) not in (None, "", value)
            values[f"{header} ({self.side.source.path.stem})" if is_taken else header] = value
        return values

    def unmatched(self) -> Iterator[BadRow]:
        for key, line in self._db.execute("SELECT key, line FROM rows WHERE NOT used"):
            yield BadRow(line, f"no row of the main file has the {self.side.on} {key!r}")

    def _take(self, key: str) -> list[dict[str, Any]]:
        self._db.execute("UPDATE rows SET used = 1 WHERE key = ?", (key,))
        return self._rows(key)

    def _rows(self, key: str) -> list[dict[str, Any]]:
        found = self._db.execute("SELECT content FROM rows WHERE key = ? ORDER BY rowid", (key,))
        return [json.loads(content) for (content,) in found]
