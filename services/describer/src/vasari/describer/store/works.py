"""Reads works with their approved text."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from vasari.core.errors import NotFound
from vasari.core.fields import PUBLIC_FIELDS
from vasari.describer.record import is_remote
from vasari.describer.store.schema import artworks, sheets

APPROVED = "approved"
SUPERSEDED = "superseded"


@dataclass(frozen=True, slots=True)
class Work:
    """A work and its approved sheet. Without one, the version is 0 and the text is empty."""

    key: int
    id: str
    fields: dict[str, str]
    picture_source: str = ""
    picture: str | None = None
    version: int = 0
    text: str = ""
    credit: str = ""
    index: bytes = b""

    @property
    def title(self) -> str:
        return self.fields.get("title", "")

    @property
    def picture_url(self) -> str:
        return self.picture_source if is_remote(self.picture_source) else ""

    @property
    def public_fields(self) -> dict[str, str]:
        return {name: self.fields[name] for name in PUBLIC_FIELDS if name in self.fields}


_WORKS = sa.select(artworks, sheets.c.version, sheets.c.text, sheets.c.credit, sheets.c.sentence_index).outerjoin(
    sheets, (sheets.c.artwork == artworks.c.key) & (sheets.c.state == APPROVED)
)
_BY_ID = _WORKS.where(artworks.c.id.in_(sa.bindparam("values", expanding=True)))
_BY_KEY = _WORKS.where(artworks.c.key.in_(sa.bindparam("values", expanding=True)))


def _work(row: sa.Row[Any]) -> Work:
    sheet = (row.version, row.text, row.credit, row.sentence_index or b"") if row.version else ()
    return Work(row.key, row.id, row.fields, row.picture_source, row.picture, *sheet)


def by_ids(db: sa.Connection, ids: Iterable[str]) -> dict[str, Work]:
    return {row.id: _work(row) for row in db.execute(_BY_ID, {"values": list(ids)})}


def by_id(db: sa.Connection, artwork_id: str) -> Work:
    if work := by_ids(db, [artwork_id]).get(artwork_id):
        return work
    raise NotFound(f"No work has the id “{artwork_id}”.")


def by_keys(db: sa.Connection, keys: Iterable[int]) -> list[Work]:
    """In the order of the keys."""
    keys = list(keys)
    found = {row.key: _work(row) for row in db.execute(_BY_KEY, {"values": keys})}
    return [found[key] for key in keys]


def after(db: sa.Connection, key: int, limit: int) -> list[Work]:
    return [_work(row) for row in db.execute(_WORKS.where(artworks.c.key > key).order_by(artworks.c.key).limit(limit))]


def set_picture(db: sa.Connection, artwork_id: str, picture: str) -> None:
    db.execute(artworks.update().where(artworks.c.key == by_id(db, artwork_id).key).values(picture=picture))


def unused_pictures(db: sa.Connection, pictures: Iterable[str | None]) -> set[str]:
    named = set(filter(None, pictures))
    return named - set(db.scalars(sa.select(artworks.c.picture).where(artworks.c.picture.in_(named))))
