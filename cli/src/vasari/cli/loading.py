"""Sends catalogue files to the describer in batches, and adds up the report."""

import asyncio
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from vasari.cli.batch import patiently
from vasari.cli.mesh import Api
from vasari.core.errors import InvalidInput
from vasari.describer.importing import Catalogue, Rejected
from vasari.describer.record import Record, is_remote
from vasari.v1 import describer_pb2

_BATCH_RECORDS = 1000
_BATCH_CHARACTERS = 1_000_000


@dataclass
class Report:
    file: str
    created: int = 0
    updated: int = 0
    unchanged: int = 0
    pictures: int = 0
    pictures_not_found: int = 0
    mapping: dict[str, str] = field(default_factory=dict)
    rejected: list[Rejected] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    error: str | None = None


@dataclass
class Loader:
    api: Api
    dry_run: bool = False
    id_prefix: str = ""
    pictures: Path | None = None
    on_progress: Callable[[int], None] = lambda count: None

    async def load(self, path: Path) -> Report:
        catalogue = Catalogue(path)
        report = Report(str(path), mapping=catalogue.mapping)
        for records in self._batches(catalogue, report):
            await self._send(records, report)
            self.on_progress(report.created + report.updated + report.unchanged)
        return report

    def _batches(self, catalogue: Catalogue, report: Report) -> Iterator[list[Record]]:
        batch: list[Record] = []
        size = 0
        try:
            for item in catalogue:
                if isinstance(item, Rejected):
                    report.rejected.append(item)
                    continue
                item.id = self.id_prefix + item.id
                batch.append(item)
                size += len(item.text) + sum(map(len, item.fields.values()))
                if len(batch) == _BATCH_RECORDS or size > _BATCH_CHARACTERS:
                    yield batch
                    batch, size = [], 0
        except InvalidInput as error:
            report.error = str(error)
        if batch:
            yield batch

    async def _send(self, records: list[Record], report: Report) -> None:
        request = describer_pb2.PutArtworksRequest(
            records=[
                describer_pb2.Record(
                    id=record.id,
                    fields=record.fields,
                    text=record.text,
                    text_credit=record.text_credit,
                    picture=record.picture,
                )
                for record in records
            ],
            columns={
                name
                for header, targets in report.mapping.items()
                for name in ([header] if targets == "private" else targets.split(", "))
            },
            dry_run=self.dry_run,
        )
        reply = await patiently(lambda: self.api.describer.PutArtworks(request))
        report.created += reply.created
        report.updated += reply.updated
        report.unchanged += reply.unchanged
        for position, record in enumerate(records):
            if position in reply.rejected:
                report.rejected.append(Rejected(report.file, record.line, reply.rejected[position]))
            elif record.picture and not is_remote(record.picture):
                await self._send_picture(record, report)

    async def _send_picture(self, record: Record, report: Report) -> None:
        folder = (self.pictures or Path(report.file).parent).absolute()
        path = (folder / record.picture.replace("\\", "/")).resolve()
        # A catalogue must not be able to name files outside its picture folder.
        if not (path.is_relative_to(folder.resolve()) and path.is_file()):
            report.pictures_not_found += 1
            if self.pictures:
                report.warnings.append(f"{record.id}: there is no picture {record.picture} in {self.pictures}")
            return
        try:
            if not self.dry_run:
                picture = await asyncio.to_thread(path.read_bytes)
                request = describer_pb2.PutPictureRequest(artwork_id=record.id, picture=picture)
                await patiently(lambda: self.api.describer.PutPicture(request))
            report.pictures += 1
        except (InvalidInput, OSError) as error:
            report.warnings.append(f"{record.id}: {record.picture}: {error}")
