"""What a curator does to a work's text. Each change names the revision that it is based on."""

from dataclasses import asdict
from datetime import UTC, datetime

import sqlalchemy as sa

from vasari.core.errors import InvalidInput, NotFound, TooLarge
from vasari.core.text import fold
from vasari.describer.store import lookup, versions, works
from vasari.describer.store.schema import Origin, State, sheets
from vasari.describer.store.versions import MAX_TEXT_LENGTH, Version
from vasari.describer.store.works import Work

MAX_CREDIT_LENGTH = 2000
_BORROWED_SHARE = 0.2


def _phrases(text: str) -> set[tuple[str, ...]]:
    words = fold(text).split()
    return set(zip(words, words[1:], words[2:], strict=False))


def _inherited_credit(earlier: list[Version], text: str) -> str:
    """Mending a model's or a licensor's text does not make it the museum's own."""
    phrases = _phrases(text)
    for version in reversed(earlier):
        if version.text == text or len(phrases & _phrases(version.text)) > _BORROWED_SHARE * len(phrases):
            return version.credit
    return ""


def _begin(db: sa.Connection, work: Work, base_revision: int) -> list[Version]:
    works.advance(db, work, base_revision, reviewed=datetime.now(UTC))
    return versions.of_works(db, [work.key])[work.key]


def _chosen(work: Work, earlier: list[Version], number: int, default: State) -> Version:
    for version in reversed(earlier):
        if version.version == number or (not number and version.state == default):
            return version
    wanted = f"version {number}" if number else f"{default} version"
    raise NotFound(f"{work.id} has no {wanted}. Its history lists the versions that you can name.")


def _approve(db: sa.Connection, work: Work, chosen: Version, author: str, accept_conflicts: bool) -> None:
    marks = versions.marks_for(work, chosen.text)
    if (conflicts := [mark.reason for mark in marks if mark.conflicting]) and not accept_conflicts:
        raise InvalidInput(
            f"The text conflicts with the record. {' '.join(conflicts[:5])} Nothing was saved. "
            "Mend the text or the record, or approve it with --accept-conflicts.",
            reason="CONFLICTS_WITH_RECORD",
        )
    of_work = sheets.c.artwork == work.key
    versions.supersede_approved(db, [work.key])
    older_drafts = (sheets.c.state == State.DRAFT, sheets.c.version < chosen.version)
    versions.move(db, of_work, *older_drafts, state=State.SUPERSEDED)
    accepted = [*map(asdict, marks)]
    versions.move(
        db, of_work, sheets.c.version == chosen.version, state=State.APPROVED, reviewer=author, marks=accepted
    )
    lookup.refresh(db, works.by_keys(db, [work.key]))


def edit(
    db: sa.Connection,
    work: Work,
    base_revision: int,
    author: str,
    text: str,
    credit: str | None = None,
    *,
    approve: bool = False,
    accept_conflicts: bool = False,
) -> None:
    if not (text := text.strip()):
        raise InvalidInput("The text is empty. To take a work's text from visitors, withdraw it.")
    for what, length, limit in (("text", len(text), MAX_TEXT_LENGTH), ("credit", len(credit or ""), MAX_CREDIT_LENGTH)):
        if length > limit:
            raise TooLarge(f"The {what} has {length:,} characters; the limit is {limit:,}.")
    earlier = _begin(db, work, base_revision)
    credit = _inherited_credit(earlier, text) if credit is None else credit
    draft = Version(State.DRAFT, Origin.CURATOR, text, credit, author, marks=versions.marks_for(work, text))
    versions.append(db, {work.key: draft})
    if approve:
        _approve(db, work, versions.of_works(db, [work.key])[work.key][-1], author, accept_conflicts)


def approve(
    db: sa.Connection, work: Work, base_revision: int, author: str, number: int = 0, accept_conflicts: bool = False
) -> None:
    """The newest draft, or any version by its number."""
    _approve(db, work, _chosen(work, _begin(db, work, base_revision), number, State.DRAFT), author, accept_conflicts)


def withdraw(db: sa.Connection, work: Work, base_revision: int, author: str, number: int = 0) -> None:
    """The approved version, or a draft by its number."""
    chosen = _chosen(work, _begin(db, work, base_revision), number, State.APPROVED)
    if chosen.state not in (State.APPROVED, State.DRAFT):
        raise InvalidInput(f"Version {number} of {work.id} is already {chosen.state}.")
    this_version = (sheets.c.artwork == work.key, sheets.c.version == chosen.version)
    versions.move(db, *this_version, state=State.WITHDRAWN, reviewer=author)
    lookup.refresh(db, works.by_keys(db, [work.key]))
