"""Creates, updates and deletes works."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime

import sqlalchemy as sa
from rapidfuzz import fuzz
from sqlalchemy.dialects.sqlite import insert

from vasari.core.text import fold
from vasari.describer.record import Record
from vasari.describer.store import lookup, works
from vasari.describer.store.schema import artworks, generations, sheets, unanswered
from vasari.describer.store.works import APPROVED, SUPERSEDED, Work

MAX_RECORDS = 1000
MAX_ID_LENGTH = 500
MAX_TEXT_LENGTH = 1_000_000
MAX_FIELDS_LENGTH = 1_000_000
_ALIKE = 60
_COLUMNS = [column.name for column in artworks.c]


@dataclass
class Outcome:
    created: int = 0
    updated: int = 0
    unchanged: int = 0
    rejected: dict[int, str] = field(default_factory=dict)


def _fault(record: Record) -> str | None:
    if not record.id.strip():
        return "the record has no id"
    for what, length, limit in (
        ("id has", len(record.id), MAX_ID_LENGTH),
        ("text has", len(record.text), MAX_TEXT_LENGTH),
        ("fields have", sum(map(len, record.fields.values())), MAX_FIELDS_LENGTH),
    ):
        if length > limit:
            return f"the {what} {length:,} characters; the limit is {limit:,}"
    return None


def _clash(stored: Work | None, record: Record) -> str | None:
    """Two catalogues may number their works alike, and an update must not blend two works."""

    def likeness(name: str) -> float | None:
        old, new = stored.fields.get(name) if stored else None, record.fields.get(name)
        return fuzz.token_set_ratio(fold(old), fold(new)) if old and new else None

    title, accession, maker = map(likeness, ("title", "accession_number", "maker"))
    if stored is None or title is None or title >= _ALIKE or accession == 100:
        return None
    if accession is None and (maker is None or maker >= _ALIKE):
        return None
    return (
        f"the id {record.id} belongs to another work, “{stored.title}”; "
        "import this file with --id-prefix, or delete that work first"
    )


def _merged(stored: Work, record: Record, columns: Collection[str]) -> Work:
    """What the file says nothing about is kept, so that a work can be put together from several files."""
    kept = {name: value for name, value in stored.fields.items() if name not in columns}
    work = replace(stored, fields={name: value for name, value in (kept | record.fields).items() if value})
    if (record.picture or "picture" in columns) and record.picture != stored.picture_source:
        # A picture that was stored for the old address is no longer this work's.
        work = replace(work, picture_source=record.picture, picture=None if stored.picture_source else stored.picture)
    if record.text or "text" in columns:
        work = replace(work, text=record.text, credit=record.text_credit if record.text else "")
    return work


def _save_sheets(db: sa.Connection, changed: Sequence[Work]) -> None:
    of_these = sheets.c.artwork.in_([work.key for work in changed])
    db.execute(sheets.update().where(of_these, sheets.c.state == APPROVED).values(state=SUPERSEDED))
    versions = sa.select(sheets.c.artwork, sa.func.max(sheets.c.version)).where(of_these).group_by(sheets.c.artwork)
    latest: dict[int, int] = {key: version for key, version in db.execute(versions)}  # noqa: C416
    rows = [
        {"artwork": work.key, "version": latest.get(work.key, 0) + 1, "text": work.text, "credit": work.credit}
        for work in changed
        if work.text
    ]
    if rows:
        db.execute(sheets.insert().values(state=APPROVED, created=datetime.now(UTC)), rows)


def put(db: sa.Connection, records: Sequence[Record], columns: Collection[str] = (), dry_run: bool = False) -> Outcome:
    outcome = Outcome()
    stored = works.by_ids(db, (record.id for record in records))
    last_key = db.scalar(sa.select(sa.func.max(artworks.c.key))) or 0
    changed: dict[str, Work] = {}
    for position, record in enumerate(records):
        if fault := _fault(record) or _clash(stored.get(record.id), record):
            outcome.rejected[position] = fault
        elif before := changed.get(record.id) or stored.get(record.id):
            if (work := _merged(before, record, columns)) == before:
                outcome.unchanged += 1
            else:
                outcome.updated += 1
                changed[record.id] = work
        else:
            outcome.created += 1
            changed[record.id] = _merged(Work(last_key + outcome.created, record.id, {}), record, columns)
    if dry_run or not changed:
        return outcome

    upsert = insert(artworks)
    db.execute(
        upsert.on_conflict_do_update(["key"], set_=dict(upsert.excluded)),
        [{name: getattr(work, name) for name in _COLUMNS} for work in changed.values()],
    )
    texts = {work.id: (work.text, work.credit) for work in stored.values()}
    _save_sheets(db, [work for work in changed.values() if (work.text, work.credit) != texts.get(work.id)])
    lookup.refresh(db, list(changed.values()))
    return outcome


def delete(db: sa.Connection, ids: Sequence[str]) -> list[Work]:
    found = works.by_ids(db, ids)
    keys = [work.key for work in found.values()]
    lookup.forget(db, keys)
    for column in (sheets.c.artwork, unanswered.c.artwork, generations.c.artwork, artworks.c.key):
        db.execute(sa.delete(column.table).where(column.in_(keys)))
    return list(found.values())
