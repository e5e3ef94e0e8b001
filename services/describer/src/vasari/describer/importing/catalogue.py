"""Catalogue files, folders and archives as one stream of records."""

from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from vasari.core.errors import InvalidInput
from vasari.core.tables import BadRow, Row
from vasari.describer.importing.identity import FolderIds, Ids
from vasari.describer.importing.joins import Side, SideTable, plan
from vasari.describer.importing.mapping import PRIVATE, choose_targets, header_key, private_name
from vasari.describer.importing.mapping_file import MappingFile
from vasari.describer.importing.nested import flatten, with_qualified_maker
from vasari.describer.importing.records import build_record
from vasari.describer.importing.sources import Source, sibling_groups
from vasari.describer.importing.standards import works_in
from vasari.describer.importing.values import is_nested
from vasari.describer.record import Record

_MAX_HEADERS_SHOWN = 1000


@dataclass(frozen=True, slots=True)
class Rejected:
    file: str
    line: int
    reason: str


@dataclass(frozen=True, slots=True)
class Unreadable:
    """A file that could not be read, or not to its end. The message names it."""

    message: str


@dataclass(frozen=True, slots=True)
class _Layout:
    """What follows from a row's headers."""

    targets: dict[str, list[str]]
    columns: frozenset[str]
    maker: str | None
    role: str | None
    prefix: str | None


class Catalogue:
    """Iterating reads the files. Unpacked archives last until `close`, since their pictures are read later.

    `mapping` fills as rows are read. It gives each header's meaning: a name in PUBLIC_FIELDS, "id", "text",
    "text_credit", "picture", several of those, or "private". `source` is the file that is being read.
    """

    source: Source

    def __init__(self, *paths: Path, mapping_file: MappingFile | None = None) -> None:
        self.mapping: dict[str, str] = {}
        self.files = 0
        # Works that go by their accession number, because a work in another folder has their id.
        self.renamed = 0
        self.joins: list[str] = []
        self._paths = paths
        self._given = mapping_file or MappingFile()
        self._scratch = ExitStack()
        # The rows of a JSON file need not share their keys.
        self._layout = lru_cache(maxsize=256)(self._lay_out)

    def close(self) -> None:
        self._scratch.close()

    def __iter__(self) -> Iterator[Record | Rejected | Unreadable]:
        folder_ids = self._scratch.enter_context(closing(FolderIds()))
        for siblings in sibling_groups(self._paths, self._scratch):
            try:
                if isinstance(siblings, InvalidInput):
                    raise siblings
                planned = plan(siblings, self._given)
            except InvalidInput as error:
                yield Unreadable(str(error))
                continue
            for self.source, sides in planned:
                self.files += 1 + len(sides)
                try:
                    yield from self._kept_apart(self._read(sides), folder_ids)
                except InvalidInput as error:
                    yield Unreadable(str(error))

    def _kept_apart(self, items: Iterator[Record | Rejected], ids: FolderIds) -> Iterator[Record | Rejected]:
        # An archive is unpacked apart, so it counts as a folder.
        folder = str(self.source.path.parent)
        for item in items:
            if self.source.root and isinstance(item, Record) and ids.is_taken(item, folder):
                item.id = item.fields["accession_number"]
                self.renamed += 1
            yield item

    def _read(self, sides: list[Side]) -> Iterator[Record | Rejected]:
        name = self.source.name
        with ExitStack() as stack:
            ids = stack.enter_context(closing(Ids()))
            tables = [stack.enter_context(closing(SideTable(side))) for side in sides]
            for table in tables:
                self.joins.append(f"{table.side.source.name} by {table.side.key}")
                yield from (Rejected(table.side.source.name, bad.line, bad.reason) for bad in table.fill(self._given))
            number = last_line = 0
            rows = (work for row in self.source.rows(self._given.is_known) for work in works_in(row))
            for number, row in enumerate(rows, 1):
                item = row if isinstance(row, BadRow) else self._record(row, tables, ids)
                if isinstance(item, BadRow):
                    # In JSON, a whole list of rows may start on one line.
                    place = f"record {number}: " if row.line == last_line else ""
                    yield Rejected(name, row.line, place + item.reason)
                else:
                    yield item
                last_line = row.line
            if not number:
                raise InvalidInput(f"{name} has no rows. Export it again.")
            for table in tables:
                yield from (Rejected(table.side.source.name, bad.line, bad.reason) for bad in table.unmatched())

    def _record(self, row: Row, tables: list[SideTable], ids: Ids) -> Record | BadRow:
        values: dict[str, Any] = row.values
        for table in tables:
            values = table.extend(values)
        values = flatten(self._given.apply(values), keep=self._given.targets)
        layout = self._layout(tuple(values), tuple(header for header, value in values.items() if is_nested(value)))
        if layout.maker and (layout.role or layout.prefix):
            values = with_qualified_maker(values, layout.maker, layout.role, layout.prefix)
        record = build_record(values, layout.targets)
        record.id = record.id or row.key
        record.file, record.line, record.columns = self.source.name, row.line, layout.columns
        can_add = (record.id or "accession_number" in record.fields) and record.fields
        if not (record.has_substance or can_add):
            return BadRow(row.line, "the row has no title, maker, description or picture; check the mapping")
        try:
            record.id = ids.assign(record, row.line)
        except InvalidInput as error:
            return BadRow(row.line, str(error))
        return record

    def _lay_out(self, headers: tuple[str, ...], nested: tuple[str, ...]) -> _Layout:
        plain = [header for header in headers if header not in nested]
        targets: dict[str, list[str]] = {header: [] for header in headers}
        targets |= choose_targets(plain, self._given.targets)
        for header, chosen in targets.items():
            if chosen or len(self.mapping) < _MAX_HEADERS_SHOWN:
                self.mapping[header] = ", ".join(chosen) or self.mapping.get(header, PRIVATE)

        def beside(*words: str) -> str | None:
            keys = {who + word for who in ("artist", "maker", "creator") for word in words}
            return next((header for header in plain if header_key(header) in keys), None)

        return _Layout(
            targets,
            frozenset(name for header, chosen in targets.items() for name in chosen or [private_name(header)]) - {"id"},
            next((header for header, chosen in targets.items() if "maker" in chosen), None),
            beside("role"),
            beside("prefix", "qualifier"),
        )
