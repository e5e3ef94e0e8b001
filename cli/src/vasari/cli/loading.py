"""Sends catalogue files to the describer in batches, with their pictures."""

import asyncio
import hashlib
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path

from vasari.cli.batch import patiently
from vasari.cli.import_report import Report
from vasari.cli.mesh import Api
from vasari.cli.picture_folder import PictureFolder
from vasari.core.errors import InvalidInput, NotFound
from vasari.describer.importing import Catalogue, MappingFile, Rejected, Unreadable
from vasari.describer.importing.sources import Source
from vasari.describer.record import Record, is_remote
from vasari.v1 import artwork_pb2, describer_pb2

_BATCH_RECORDS = 1000
_BATCH_CHARACTERS = 1_000_000
# A private field, by which a later import knows that a file has been sent already.
_CHECKSUM = "Picture file checksum"


@dataclass
class _Batch:
    records: dict[str, Record] = field(default_factory=dict)
    pictures: dict[str, Path] = field(default_factory=dict)
    size: int = 0
    # One call clears the same columns in all its records, so each record must have them all.
    emptied: frozenset[str] = frozenset()
    shared: frozenset[str] | None = None

    def add(self, record: Record) -> bool:
        """False if the record has to start the next batch."""
        filled = {*record.fields, *(name for name in ("text", "picture") if getattr(record, name))}
        emptied = self.emptied | (record.columns - filled)
        shared = record.columns if self.shared is None else self.shared & record.columns
        is_full = len(self.records) == _BATCH_RECORDS or self.size > _BATCH_CHARACTERS
        # A later file may add to works of this batch, which must be stored first.
        last = next(reversed(self.records.values()), record)
        may_add = record.id in self.records or (record.file != last.file and "title" not in record.fields)
        if is_full or may_add or not emptied <= shared:
            return False
        self.records[record.id], self.emptied, self.shared = record, emptied, shared
        self.size += len(record.text) + sum(map(len, record.fields.values()))
        return True


@dataclass
class Loader:
    api: Api
    dry_run: bool = False
    id_prefix: str = ""
    pictures: Path | None = None
    mapping_file: MappingFile | None = None
    on_progress: Callable[[int], None] = lambda count: None

    def __post_init__(self) -> None:
        self._folder = lru_cache(maxsize=4)(PictureFolder)

    async def load(self, *paths: Path) -> Report:
        with closing(Catalogue(*paths, mapping_file=self.mapping_file)) as catalogue:
            source = str(paths[0]) + (f" and {len(paths) - 1} more" if len(paths) > 1 else "")
            report = Report(source, self.dry_run, mapping=catalogue.mapping, joins=catalogue.joins)
            for batch in self._batches(catalogue, report):
                await self._send(batch, report)
                self.on_progress(report.stored)
        report.files = catalogue.files
        if catalogue.renamed:
            report.warnings.append(
                f"{catalogue.renamed} works go by their accession number, because a work in another folder has their id"
            )
        for header in self.mapping_file.targets if self.mapping_file and report.mapping else ():
            if header not in report.mapping:
                report.warnings.append(f"the mapping file names {header!r}, which no row has")
        return report

    def _batches(self, catalogue: Catalogue, report: Report) -> Iterator[_Batch]:
        batch = _Batch()
        for item in catalogue:
            if isinstance(item, Unreadable):
                report.errors.append(item.message)
            elif isinstance(item, Rejected):
                report.reject(item.file, item.line, item.reason)
            else:
                picture = self._find_picture(item, catalogue.source, report)
                item.id = self.id_prefix + item.id
                if not batch.add(item):
                    yield batch
                    batch = _Batch()
                    batch.add(item)
                if picture:
                    batch.pictures[item.id] = picture
        if batch.records:
            yield batch

    def _find_picture(self, record: Record, source: Source, report: Report) -> Path | None:
        folder = self._folder(self.pictures or source.root or source.path.parent)
        is_local = bool(record.picture) and not is_remote(record.picture)
        found = folder.at(record.picture, None if self.pictures else source.path.parent) if is_local else None
        # The folder around a single file is not searched, since it may be anything.
        if self.pictures or source.root:
            found = found or (folder.like(record.picture) if is_local else None)
            for stem in filter(None, (record.id, record.fields.get("accession_number"))):
                found = found or folder.named(stem)
        if is_local and not found:
            report.pictures_not_found += 1
            if self.pictures:
                report.warnings.append(f"{record.id}: there is no picture {record.picture} in {self.pictures}")
        return found

    async def _send(self, batch: _Batch, report: Report) -> None:
        records = await self._without_strays(batch.records, report)
        reply = await self._put(records.values(), batch.emptied, dry_run=self.dry_run)
        report.created += reply.created
        report.updated += reply.updated
        report.unchanged += reply.unchanged
        checksums = []
        for position, (given_id, record) in enumerate(records.items()):
            if position in reply.rejected:
                report.reject(record.file, record.line, reply.rejected[position])
            elif path := batch.pictures.get(given_id):
                try:
                    if checksum := await self._send_picture(record.id, path, report):
                        checksums.append(Record(record.id, {_CHECKSUM: checksum}))
                except (InvalidInput, OSError) as error:
                    report.warnings.append(f"{record.id}: {path.name}: {error}")
                self.on_progress(report.stored - len(records) + position)
        if checksums:
            await self._put(checksums)

    async def _without_strays(self, records: dict[str, Record], report: Report) -> dict[str, Record]:
        """A row with no title may be meant for a stored work, which it names by id or accession number."""
        additions = [
            record
            for record in records.values()
            if not record.has_substance or ("title" not in record.fields and self._goes_by_number(record))
        ]
        if not additions or not (await self._put(additions, dry_run=True)).created:
            return records
        kept = dict(records)
        for record in additions:
            number = record.fields["accession_number"] if self._goes_by_number(record) else None
            work = await self._work(number or record.id)
            numbers = [entry.value for entry in work.fields if entry.name == "accession_number"]
            if work.id == record.id or (number in numbers and work.id.startswith(self.id_prefix)):
                record.id = work.id
            elif not record.has_substance:
                del kept[record.id]
                reason = f"no work has the id {record.id!r}, and the row has no title, maker, description or picture"
                report.reject(record.file, record.line, reason)
        return kept

    def _goes_by_number(self, record: Record) -> bool:
        return record.id.removeprefix(self.id_prefix) == record.fields.get("accession_number")

    async def _send_picture(self, artwork_id: str, path: Path, report: Report) -> str | None:
        """The file's checksum, if it was stored."""
        picture = await asyncio.to_thread(path.read_bytes)
        checksum = hashlib.sha256(picture).hexdigest()[:16]
        work = await self._work(artwork_id)
        stored = {entry.name: entry.value for entry in work.fields}
        if work.id == artwork_id and work.has_picture and stored.get(_CHECKSUM) == checksum:
            report.pictures_unchanged += 1
            return None
        if not self.dry_run:
            request = describer_pb2.PutPictureRequest(artwork_id=artwork_id, picture=picture)
            await patiently(partial(self.api.describer.PutPicture, request))
        report.pictures += 1
        return None if self.dry_run else checksum

    async def _work(self, name: str) -> artwork_pb2.Artwork:
        """An empty work if the name fits none, or several."""
        request = describer_pb2.GetArtworkRequest(artwork=name)
        try:
            return (await patiently(lambda: self.api.describer.GetArtwork(request))).artwork
        except (NotFound, InvalidInput):
            return artwork_pb2.Artwork()

    async def _put(
        self, records: Iterable[Record], columns: Collection[str] = (), *, dry_run: bool = False
    ) -> describer_pb2.PutArtworksResponse:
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
            columns=columns,
            dry_run=dry_run,
        )
        return await patiently(lambda: self.api.describer.PutArtworks(request))
