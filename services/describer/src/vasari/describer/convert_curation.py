"""The curator's domain objects as messages, and back."""

from collections.abc import Mapping
from datetime import UTC, datetime

from vasari.core.errors import InvalidInput
from vasari.core.fields import label_of
from vasari.core.jobs.records import Job
from vasari.describer import convert
from vasari.describer.checking import Mark
from vasari.describer.store import fields, works
from vasari.describer.store.schema import Origin, State
from vasari.describer.store.transfer import Dossier
from vasari.describer.store.versions import Version
from vasari.describer.store.works import Work
from vasari.v1 import curation_pb2 as pb

_STATES = {pb.SheetState.Value(f"SHEET_STATE_{state.name}"): state for state in State}
_ORIGINS = {pb.SheetOrigin.Value(f"SHEET_ORIGIN_{origin.name}"): origin for origin in Origin}


def version(each: Version) -> pb.SheetVersion:
    message = pb.SheetVersion(
        version=each.version,
        state=pb.SheetState.Value(f"SHEET_STATE_{each.state.name}"),
        origin=pb.SheetOrigin.Value(f"SHEET_ORIGIN_{each.origin.name}"),
        text=each.text,
        credit=each.credit,
        author=each.author,
        reviewer=each.reviewer,
        marks=[pb.Mark(**vars(mark)) for mark in each.marks],
    )
    message.create_time.FromDatetime(each.created)
    return message


def _corrections(work: Work) -> list[pb.Correction]:
    messages = []
    for name, each in sorted(work.corrections.items()):
        messages.append(pb.Correction(name=name, value=each["value"], author=each["author"]))
        messages[-1].update_time.FromDatetime(datetime.fromisoformat(each["time"]))
    return messages


def history(work: Work, versions: list[Version]) -> pb.History:
    return pb.History(
        artwork=convert.artwork(work, private=True),
        revision=work.revision,
        versions=map(version, versions),
        corrections=_corrections(work),
        catalogue_fields=work.catalogue_fields,
    )


def rule(each: fields.Rule) -> pb.FieldRule:
    message = pb.FieldRule(name=each.name, label=label_of(each.name), public=each.public)
    if each.decided:
        message.update_time.FromDatetime(each.decided)
    return message


def wordings(counts: Mapping[str, int]) -> list[pb.Wording]:
    return [pb.Wording(question=question, count=count) for question, count in counts.items()]


def job(each: Job) -> pb.Job:
    message = pb.Job(
        id=each.id,
        kind=each.kind,
        state=pb.JobState.Value(f"JOB_STATE_{each.state.name}"),
        done=each.done,
        total=max(each.total, each.done),
        error=each.error,
        token_budget=each.options.get("token_budget", 0),
        tokens=each.checkpoint.get("tokens", 0),
        failed=each.checkpoint.get("failed", 0),
        failures=each.checkpoint.get("failures"),
    )
    message.create_time.FromDatetime(each.created)
    return message


def exported(dossier: Dossier) -> pb.ExportedWork:
    work = dossier.work
    message = pb.ExportedWork(
        id=work.id,
        revision=work.revision,
        catalogue_fields=work.catalogue_fields,
        corrections=_corrections(work),
        versions=map(version, dossier.versions),
        unanswered=wordings(dossier.questions),
        picture_source=work.picture_source,
        picture=work.picture or "",
    )
    if work.reviewed:
        message.review_time.FromDatetime(work.reviewed)
    return message


def read_rule(message: pb.FieldRule) -> fields.Rule:
    decided = message.update_time.ToDatetime(UTC) if message.HasField("update_time") else None
    return fields.Rule(message.name, message.public, decided)


def _read_version(message: pb.SheetVersion) -> Version:
    if message.state not in _STATES or message.origin not in _ORIGINS:
        raise InvalidInput("A version in the export lacks its state or origin. Export the collection again.")
    return Version(
        _STATES[message.state],
        _ORIGINS[message.origin],
        message.text,
        message.credit,
        message.author,
        message.version,
        message.reviewer,
        message.create_time.ToDatetime(UTC),
        [Mark(mark.start, mark.end, mark.conflicting, mark.reason) for mark in message.marks],
    )


def read_exported(message: pb.ExportedWork) -> Dossier:
    given = dict(sorted(message.catalogue_fields.items()))
    corrections = {
        each.name: fields.correction(
            each.value if each.HasField("value") else None, each.author, each.update_time.ToDatetime(UTC)
        )
        for each in message.corrections
    }
    work = Work(
        0,
        message.id,
        works.corrected(given, corrections),
        message.picture_source,
        message.picture or None,
        revision=message.revision,
        reviewed=message.review_time.ToDatetime(UTC) if message.HasField("review_time") else None,
        catalogue_fields=given,
        corrections=corrections,
    )
    questions = {each.question: each.count for each in message.unanswered}
    return Dossier(work, [*map(_read_version, message.versions)], questions)
