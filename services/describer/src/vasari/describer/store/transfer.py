"""Whole works on their way into and out of an export."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

import sqlalchemy as sa

from vasari.describer.record import Record
from vasari.describer.store import fields, ingest, lookup, unanswered, versions, works
from vasari.describer.store.schema import State, sheets
from vasari.describer.store.versions import Version
from vasari.describer.store.works import Work

_STEP = 50
_PAGE_CHARACTERS = 1_000_000


@dataclass(frozen=True)
class Dossier:
    work: Work
    versions: list[Version]
    questions: dict[str, int]


def _dossiers(db: sa.Connection, found: Sequence[Work]) -> list[Dossier]:
    keys = [work.key for work in found]
    texts, questions = versions.of_works(db, keys), unanswered.of_works(db, keys)
    return [Dossier(work, texts[work.key], questions[work.key]) for work in found]


def export_page(db: sa.Connection, after: int) -> list[Dossier]:
    page: list[Dossier] = []
    size = 0
    while some := _dossiers(db, works.after(db, page[-1].work.key if page else after, _STEP)):
        for each in some:
            page.append(replace(each, versions=[versions.rechecked(each.work, one) for one in each.versions]))
            size += sum(map(len, [*each.work.fields.values(), *each.questions, *(one.text for one in each.versions)]))
            if size > _PAGE_CHARACTERS or len(page) == ingest.MAX_RECORDS:
                return page
    return page


def _by_content(history: list[Version]) -> dict[object, Version]:
    """Two copies of a collection number their versions apart, so versions are matched by what they say."""
    seen: Counter[object] = Counter()
    keyed: dict[object, Version] = {}
    for version in history:
        content = (version.origin, version.text, version.credit)
        seen[content] += 1
        keyed[content, seen[content]] = version
    return keyed


def _merged_versions(ours: Dossier, theirs: Dossier) -> tuple[list[Version], datetime | None]:
    """No version is dropped. Theirs decide the states only if they know of, and came after, what was reviewed here."""
    here, there = _by_content(ours.versions), _by_content(theirs.versions)
    our_time, their_time = ours.work.reviewed, theirs.work.reviewed
    knows_ours = all(key in there for key, version in here.items() if version.reviewer)
    they_lead = not our_time or bool(their_time and their_time > our_time and knows_ours)
    displaces = they_lead and any(version.state in (State.APPROVED, State.WITHDRAWN) for version in theirs.versions)
    merged = []
    for key, version in here.items():
        if they_lead and key in there:
            version = replace(version, state=there[key].state, reviewer=there[key].reviewer)
        elif displaces and version.state == State.APPROVED:
            version = replace(version, state=State.SUPERSEDED)
        merged.append(version)
    for version in (version for key, version in there.items() if key not in here):
        state = State.DRAFT if version.state == State.APPROVED and not they_lead else version.state
        merged.append(replace(version, state=state, version=merged[-1].version + 1 if merged else 1))
    return merged, their_time if they_lead else our_time


def _merged(ours: Dossier, theirs: Dossier, dismissed: bool) -> Dossier:
    here, there = ours.work, theirs.work
    corrections = here.corrections | {
        name: correction
        for name, correction in there.corrections.items()
        if name not in here.corrections or correction["time"] > here.corrections[name]["time"]
    }
    history, reviewed = _merged_versions(ours, theirs)
    given = here.catalogue_fields | there.catalogue_fields
    work = replace(
        here,
        catalogue_fields=given,
        corrections=corrections,
        fields=works.corrected(given, corrections),
        reviewed=reviewed,
        picture_source=here.picture_source if here.picture else there.picture_source or here.picture_source,
    )
    return Dossier(work, history, ours.questions if dismissed else unanswered.merged(ours.questions, theirs.questions))


def _fault_in(dossier: Dossier, stored: Work | None) -> str | None:
    numbers = [version.version for version in dossier.versions]
    if numbers != sorted(set(numbers)) or 0 in numbers:
        return "its versions are not numbered in order"
    if sum(version.state == State.APPROVED for version in dossier.versions) > 1:
        return "it has more than one approved version"
    longest = max((version.text for version in dossier.versions), key=len, default="")
    return ingest.fault_in(Record(dossier.work.id, dossier.work.catalogue_fields, longest), stored)


def _save(db: sa.Connection, changed: list[Dossier]) -> None:
    keys = [each.work.key for each in changed]
    ingest.save(db, [each.work for each in changed])
    db.execute(sheets.delete().where(sheets.c.artwork.in_(keys)))
    versions.insert(db, [(each.work.key, version) for each in changed for version in each.versions])
    unanswered.overwrite(db, {each.work.key: each.questions for each in changed})
    lookup.refresh(db, works.by_keys(db, keys))


def restore_rules(db: sa.Connection, rules: Sequence[fields.Rule]) -> None:
    decided = {rule.name: rule.decided for rule in fields.rules(db)}
    for rule in rules:
        if rule.decided and not ((ours := decided.get(rule.name)) and ours >= rule.decided):
            fields.decide(db, rule)


def restore(db: sa.Connection, given: Sequence[Dossier], dry_run: bool) -> tuple[ingest.Outcome, list[int]]:
    """Also returns the positions of the works that wait for their picture. One that is stored here is kept."""
    outcome, wanted = ingest.Outcome(), []
    found = list(works.by_ids(db, (each.work.id for each in given)).values())
    stored = {each.work.id: each for each in _dossiers(db, found)}
    dismissed = unanswered.with_dismissals(db, [work.key for work in found])
    first_key = ingest.last_key(db) + 1
    changed: dict[str, Dossier] = {}
    for position, theirs in enumerate(given):
        work = theirs.work
        ours = changed.get(work.id) or stored.get(work.id)
        if fault := _fault_in(theirs, ours.work if ours else None):
            outcome.rejected[position] = fault
            continue
        if lacks_picture := bool(work.picture and not (ours and ours.work.picture)):
            wanted.append(position)
        if not ours:
            work = replace(work, key=first_key + outcome.created, picture=None, revision=max(work.revision, 1))
            changed[work.id] = Dossier(work, theirs.versions, unanswered.merged({}, theirs.questions))
            outcome.created += 1
        elif (merged := _merged(ours, theirs, ours.work.key in dismissed)) == ours and not lacks_picture:
            outcome.unchanged += 1
        else:
            changed[work.id] = replace(merged, work=replace(merged.work, revision=ours.work.revision + 1))
            outcome.updated += 1
    if changed and not dry_run:
        _save(db, list(changed.values()))
    return outcome, wanted
