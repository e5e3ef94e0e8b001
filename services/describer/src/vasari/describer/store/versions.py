"""The versions of each work's text."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa

from vasari.describer.checking import Mark, check
from vasari.describer.store.schema import Origin, State, sheets
from vasari.describer.store.works import Work

MAX_TEXT_LENGTH = 500_000  # the most that the answerer reads, by default


@dataclass(frozen=True)
class Version:
    state: State
    origin: Origin
    text: str
    credit: str
    author: str
    version: int = 0
    reviewer: str = ""
    created: datetime = field(default_factory=lambda: datetime.now(UTC))
    marks: Sequence[Mark] = ()


_VERSIONS = sa.select(sheets.c.artwork, *(sheets.c[each.name] for each in fields(Version)))


def of_works(db: sa.Connection, keys: Sequence[int]) -> dict[int, list[Version]]:
    """Oldest first."""
    found = defaultdict(list)
    query = _VERSIONS.where(sheets.c.artwork.in_(keys)).order_by(sheets.c.artwork, sheets.c.version)
    for key, state, origin, *plain, marks in db.execute(query):
        values: list[Any] = [State(state), Origin(origin), *plain, [Mark(**mark) for mark in marks]]
        found[key].append(Version(*values))
    return found


def marks_for(work: Work, text: str) -> list[Mark]:
    return check(text, work.public_fields, work.text)


def rechecked(work: Work, version: Version) -> Version:
    """The record may have changed since a draft was written."""
    return replace(version, marks=marks_for(work, version.text)) if version.state == State.DRAFT else version


def history(db: sa.Connection, work: Work) -> list[Version]:
    return [rechecked(work, version) for version in of_works(db, [work.key])[work.key]]


def insert(db: sa.Connection, numbered: Sequence[tuple[int, Version]]) -> None:
    if numbered:
        rows = [vars(each) | {"artwork": key, "marks": [*map(asdict, each.marks)]} for key, each in numbered]
        db.execute(sheets.insert(), rows)


def append(db: sa.Connection, new: dict[int, Version]) -> None:
    """Gives each work its next version. A draft takes the place of the one before it from the same origin."""
    for key, each in new.items():
        if each.state == State.DRAFT:
            same_origin = (sheets.c.state == State.DRAFT, sheets.c.origin == each.origin)
            move(db, sheets.c.artwork == key, *same_origin, state=State.SUPERSEDED)
    last = sa.select(sheets.c.artwork, sa.func.max(sheets.c.version)).where(sheets.c.artwork.in_(new))
    latest = {key: number for key, number in db.execute(last.group_by(sheets.c.artwork))}  # noqa: C416
    insert(db, [(key, replace(each, version=latest.get(key, 0) + 1)) for key, each in new.items()])


def move(db: sa.Connection, *conditions: sa.ColumnElement[bool], state: State, **values: Any) -> None:
    """Only approved text is read, so an index goes with a change of state."""
    db.execute(sheets.update().where(*conditions).values(state=state, sentence_index=None, index_revision="", **values))


def supersede_approved(db: sa.Connection, keys: Sequence[int]) -> None:
    if keys:
        move(db, sheets.c.artwork.in_(keys), sheets.c.state == State.APPROVED, state=State.SUPERSEDED)


def keys_with_drafts(db: sa.Connection, after: int, limit: int) -> list[int]:
    drafts = sa.select(sheets.c.artwork).distinct().where(sheets.c.state == State.DRAFT, sheets.c.artwork > after)
    return list(db.scalars(drafts.order_by(sheets.c.artwork).limit(limit)))
