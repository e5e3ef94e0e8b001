"""An answer from Ask, for programs and for people."""

from typing import Any

from vasari.cli.output import as_dict, one_line, show
from vasari.core.fields import label_of
from vasari.v1 import gateway_pb2 as pb

_REASONS = {
    pb.REASON_NOT_RECORDED: "The record does not say.",
    pb.REASON_UNKNOWN_ARTWORK: "No work in the collection has that name, or fits the question.",
    pb.REASON_AMBIGUOUS_ARTWORK: "Several works fit. Ask again with an id:",
    pb.REASON_NOT_ENGLISH: "Please ask in English.",
}


def _source_name(response: pb.AskResponse) -> str:
    return pb.Source.Name(response.source).removeprefix("SOURCE_").lower()


def answer_as_dict(response: pb.AskResponse) -> dict[str, Any]:
    about = {"artwork_id": response.artwork.id or None, "title": response.artwork.title or None}
    about["standalone_question"] = response.standalone_question
    if not response.source:
        reason = pb.Reason.Name(response.reason).removeprefix("REASON_").lower()
        nothing = {"answer": None, "source": None, "evidence": None, "score": 0.0}
        return nothing | about | {"reason": reason, "candidates": [as_dict(work) for work in response.candidates]}
    return {
        "answer": response.answer,
        "source": _source_name(response),
        "evidence": response.evidence or None,
        "score": round(response.score, 4),
        **about,
        "field": response.field or None,
        "start": response.start,
        "end": response.end,
        "credit": response.credit or None,
    }


def show_answer(response: pb.AskResponse) -> None:
    if not response.source:
        near = response.reason == pb.REASON_UNKNOWN_ARTWORK and response.candidates
        show(f"No answer. {_REASONS[response.reason]}{' Did you mean:' if near else ''}")
        for work in response.candidates:
            show(f"  {one_line(work)}")
        return
    show(response.answer)
    if response.source == pb.SOURCE_RECORD:
        show(f"  source: record ({label_of(response.field)})")
        return
    notes = filter(None, (response.credit, "" if response.source == pb.SOURCE_CURATED else "not reviewed"))
    quoted = f": “{response.evidence}”" if response.evidence else ""
    show(f"  source: {', '.join((_source_name(response), *notes))}{quoted}")
