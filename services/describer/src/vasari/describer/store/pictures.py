"""Keeps the media store in step with the works. Works may share a picture."""

from collections.abc import Iterable

import sqlalchemy as sa

from vasari.core.database import Database
from vasari.core.media import MediaStore
from vasari.describer.store import works
from vasari.describer.store.schema import artworks


def _set(db: sa.Connection, artwork_id: str, picture: str) -> str | None:
    work = works.by_id(db, artwork_id)
    db.execute(artworks.update().where(artworks.c.key == work.key).values(picture=picture))
    return work.picture


def _delete_unused(db: sa.Connection, media: MediaStore, pictures: set[str]) -> None:
    for picture in pictures - set(db.scalars(sa.select(artworks.c.picture).where(artworks.c.picture.in_(pictures)))):
        media.delete(picture)


async def release(database: Database, media: MediaStore, pictures: Iterable[str | None]) -> None:
    """Deletes those that no work uses. It counts as a write, so that no work takes one up meanwhile."""
    if named := set(filter(None, pictures)):
        await database.write(_delete_unused, media, named)


async def attach(database: Database, media: MediaStore, artwork_id: str, jpeg: bytes) -> None:
    await database.read(works.key_of, artwork_id)
    before = await database.write(_set, artwork_id, await media.put(jpeg))
    # Its last user may have released the same picture between those two steps.
    await media.put(jpeg)
    await release(database, media, [before])
