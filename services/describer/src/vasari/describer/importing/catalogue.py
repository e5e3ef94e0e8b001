"""One catalogue file as a stream of records."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from vasari.core.errors import InvalidInput
from vasari.core.tables import BadRow, Row, read_rows
from vasari.describer.importing.identity import Ids
from vasari.describer.importing.mapping import PRIVATE, choose_targets, is_known
from vasari.describer.importing.records import build_record
from vasari.describer.record import Record


@dataclass(frozen=True, slots=True)
class Rejected:
    file: str
    line: int
    reason: str


class Catalogue:
    """Iterating reads the file, and raises InvalidInput if it is unreadable or has no rows.

    `mapping` fills as rows are read. It gives each header's meaning: a name in PUBLIC_FIELDS, "id", "text",
    "text_credit", "picture", "id, picture" or "private".
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.mapping: dict[str, str] = {}
        # The rows of a JSON file need not share their keys.
        self._targets = lru_cache(maxsize=256)(self._map_headers)

    def __iter__(self) -> Iterator[Record | Rejected]:
        row = None
        with closing(Ids()) as ids:
            for row in read_rows(self.path, is_known=is_known):
                yield self._reject(row.line, row.reason) if isinstance(row, BadRow) else self._record(row, ids)
        if row is None:
            raise InvalidInput(f"{self.path} has no rows. Export it again.")

    def _record(self, row: Row, ids: Ids) -> Record | Rejected:
        record = build_record(row.values, self._targets(tuple(row.values)))
        record.line = row.line
        if not (record.text or record.picture or record.fields.keys() & {"title", "maker"}):
            return self._reject(row.line, "the row has no title, maker, description or picture; check the mapping")
        try:
            record.id = ids.assign(record, row.line)
        except InvalidInput as error:
            return self._reject(row.line, str(error))
        return record

    def _map_headers(self, headers: tuple[str, ...]) -> dict[str, list[str]]:
        targets = choose_targets(headers)
        self.mapping |= {header: ", ".join(chosen) or PRIVATE for header, chosen in targets.items()}
        return targets

    def _reject(self, line: int, reason: str) -> Rejected:
        return Rejected(str(self.path), line, reason)
