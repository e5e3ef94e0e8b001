"""The sentence index that is stored with each approved sheet."""

from collections.abc import Iterable
from typing import NamedTuple

import sqlalchemy as sa

from vasari.describer.store.schema import State, sheets

_BATCH_CHARACTERS = 10_000


class Unindexed(NamedTuple):
    artwork: int
    version: int
    text: str


def _stale(revision: str) -> sa.CompoundSelect[int, int]:
    # Two ranges in place of `!=`, so that the indexed sheets are never scanned.
    approved = sa.select(sheets.c.artwork, sheets.c.version).where(sheets.c.state == State.APPROVED)
    return sa.union_all(
        approved.where(sheets.c.index_revision < revision), approved.where(sheets.c.index_revision > revision)
    )


def count_unindexed(db: sa.Connection, revision: str) -> int:
    return db.scalar(sa.select(sa.func.count()).select_from(_stale(revision).subquery())) or 0


def next_unindexed(db: sa.Connection, revision: str, limit: int) -> list[Unindexed]:
    batch: list[Unindexed] = []
    for artwork, version in db.execute(_stale(revision).limit(limit)).all():
        if sum(len(sheet.text) for sheet in batch) < _BATCH_CHARACTERS:
            text = sa.select(sheets.c.text).where(sheets.c.artwork == artwork, sheets.c.version == version)
            batch.append(Unindexed(artwork, version, db.execute(text).scalar_one()))
    return batch


def save(db: sa.Connection, revision: str, indexes: Iterable[tuple[int, int, bytes]]) -> None:
    """Each index comes after its work's key and its sheet's version."""
    for artwork, version, index in indexes:
        sheet = (sheets.c.artwork == artwork) & (sheets.c.version == version)
        db.execute(sheets.update().where(sheet).values(sentence_index=index, index_revision=revision))
