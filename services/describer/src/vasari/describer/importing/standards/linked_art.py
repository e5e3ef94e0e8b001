"""Linked Art objects, in the 2019 model and in 1.0."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from vasari.describer.importing.makers import Person, life_span, maker_fields, people_in
from vasari.describer.importing.values import date_range, english, filled, last_segment, objects_at

Node = dict[str, Any]

_OBJECTS = ("HumanMadeObject", "ManMadeObject", "DigitalObject")
_OTHER_ENTITIES = ("Person", "Group", "Place", "Activity", "Set", "VisualItem", "LinguisticObject", "Type")
# Concepts of the Getty Art and Architecture Thesaurus.
_PRIMARY, _TITLE = {"300404670"}, {"300195168", "300417193", "300417200"}
_ACCESSION_NUMBER, _LOCAL_NUMBER = {"300312355"}, {"300404621", "300435704"}
_ENGLISH, _ARTWORK, _NATIONALITY, _BIOGRAPHY = {"300388277"}, {"300133025"}, {"300379842"}, {"300080102", "300435422"}
_STATEMENTS = {
    "description": {"300080091", "300435416", "300411780", "300048722"},
    "medium": {"300010358", "300435429"},
    "dimensions": {"300266036", "300435430"},
    "credit": {"300026687", "300435418"},
    "rights": {"300055547", "300435434"},
    "inscription": {"300028702", "300435414", "300028705", "300028744"},
    "culture": {"300055768"},
    "provenance": {"300055863", "300435438", "300444174"},
}


def is_entity(node: Node) -> bool:
    is_described = "identified_by" in node or "_label" in node or "produced_by" in node
    return is_described and node.get("type") in (*_OBJECTS, *_OTHER_ENTITIES)


def is_object(node: Node) -> bool:
    return node.get("type") in _OBJECTS


def values_of(work: Node) -> dict[str, Any]:
    names = objects_at(work, "identified_by")
    titles = [name for name in names if name.get("type") == "Name" or _is(name, _TITLE)]
    identifiers = [name for name in names if name not in titles]
    system_numbers = [name for name in identifiers if not _is(name, _ACCESSION_NUMBER)]
    title = "".join((_contents(_of(titles, _PRIMARY)) or _contents(titles))[:1]) or _label(work)
    productions = list(_productions(objects_at(work, "produced_by") or objects_at(work, "created_by")))
    notes = objects_at(work, "referred_to_by") + objects_at(work, "subject_of") + objects_at(work, "subject_of", "part")
    statements = {name: _contents(_of(notes, concepts)) for name, concepts in _STATEMENTS.items()}
    statements["medium"] = statements["medium"] or _names(objects_at(work, "made_of"))
    statements["dimensions"] = statements["dimensions"] or list(map(_dimension, objects_at(work, "dimension")))
    statements["inscription"] = statements["inscription"] or _contents(objects_at(work, "carries"))
    description = "\n".join(statements.pop("description"))
    known = set().union(*_STATEMENTS.values())
    owners = objects_at(work, "current_owner")
    acquisitions = objects_at(owners, "acquired_title_through") + objects_at(work, "changed_ownership_through")[-1:]
    return filled(
        id="".join(_contents(_of(identifiers, _LOCAL_NUMBER))[:1]) or last_segment(str(work.get("id", ""))),
        accession_number=_contents(_of(identifiers, _ACCESSION_NUMBER))[:1],
        title=title,
        other_titles=[name["content"] for name in titles if name.get("content") not in (title, None)],
        **maker_fields(person for production in productions for person in _people(production)),
        date=next(filter(None, map(_date, productions)), ""),
        place_made=_names(objects_at(productions, "took_place_at")),
        type=_names([kind for kind in objects_at(work, "classified_as") if _concept(kind) not in _ARTWORK])[:1],
        description=description,
        **statements,
        # An owner may be a private lender, and a location a storeroom, so only a museum's name is public.
        location=_names([owner for owner in owners if _is(owner, {"300312281", "300264595"})]),
        department=_names(
            _of(objects_at(work, "current_keeper") + objects_at(work, "current_custodian"), {"300263534"})
        ),
        acquired=next(filter(None, map(_date, acquisitions)), ""),
        picture=_picture(work),
        current_owner=_names(owners),
        kept_at=_names(objects_at(work, "current_location")),
        member_of=_names(objects_at(work, "member_of")),
        notes=_contents([note for note in notes if not _is(note, known)]),
        other_ids=[text for text in (work.get("id"), *_contents(system_numbers)) if text],
    )


def _concept(node: Node) -> str:
    return re.split("[/:]", str(node.get("id", "")))[-1]


def _is(node: Node, concepts: set[str], relation: str = "classified_as") -> bool:
    kinds = objects_at(node, relation)
    return any(_concept(kind) in concepts for kind in kinds + objects_at(kinds, "equivalent"))


def _of(nodes: list[Node], concepts: set[str]) -> list[Node]:
    return [node for node in nodes if _is(node, concepts)]


def _contents(nodes: list[Node]) -> list[str]:
    tagged = (
        ("en" if _is(node, _ENGLISH, "language") else "".join(map(_concept, objects_at(node, "language"))), str(text))
        for node in nodes
        if (text := node.get("content") or node.get("value"))
    )
    return list(dict.fromkeys(english(tagged)))


def _label(node: Node) -> str:
    return str(node.get("_label") or node.get("label") or "")


def _name(node: Node) -> str:
    names = [name for name in objects_at(node, "identified_by") if name.get("type") != "Identifier"]
    return (_contents(_of(names, _PRIMARY)) or _contents(names) or [_label(node)])[0]


def _names(nodes: list[Node]) -> list[str]:
    return list(dict.fromkeys(filter(None, map(_name, nodes))))


def _productions(productions: list[Node]) -> Iterator[Node]:
    for production in productions:
        yield production
        yield from _productions(objects_at(production, "part") + objects_at(production, "consists_of"))


def _people(production: Node) -> Iterator[Person]:
    role = " ".join(_names(objects_at(production, "classified_as") + objects_at(production, "technique")))
    actors = objects_at(production, "carried_out_by")
    for actor in actors:
        biographies = objects_at([actor, production] if len(actors) == 1 else actor, "referred_to_by")
        person = people_in("\n".join([_name(actor) or "-", *_contents(_of(biographies, _BIOGRAPHY))[:1]]))[0]
        born, died = (_bounds(objects_at(actor, event, "timespan"))[0][:4] for event in ("born", "died"))
        nationality = "".join(_names(_of(objects_at(actor, "classified_as"), _NATIONALITY))[:1])
        yield Person(_name(actor), role, "", nationality or person.nationality, life_span(born, died) or person.life)
    for source in objects_at(production, "influenced_by"):
        if source.get("type") in ("Person", "Group", "Actor"):
            yield Person(_name(source), role, "influenced by" if actors else "after")
    for assignment in objects_at(production, "attributed_by") + objects_at(production, "assigned_by"):
        qualifier = " ".join(_names(objects_at(assignment, "classified_as"))).removesuffix(" by") or "attributed to"
        for assigned in objects_at(assignment, "assigned"):
            is_actor = assigned.get("type") in ("Person", "Group", "Actor")
            for person in [Person(_name(assigned))] if is_actor else _people(assigned):
                yield replace(person, qualifier=qualifier)


def _bounds(spans: list[Node]) -> tuple[str, str]:
    span = spans[0] if spans else {}
    return str(span.get("begin_of_the_begin") or ""), str(span.get("end_of_the_end") or "")


def _date(activity: Node) -> str:
    spans = objects_at(activity, "timespan")
    shown = _contents(objects_at(spans, "identified_by"))
    # A label is meant for developers, and may be "Timespan of the production".
    labels = [label for label in map(_label, spans) if re.search(r"\d|undated|n\.d\.", label)]
    return (shown or labels or [date_range(*_bounds(spans))])[0]


def _dimension(dimension: Node) -> str:
    if dimension.get("value") is None:
        return ""
    kind, unit = (_names(objects_at(dimension, key))[:1] for key in ("classified_as", "unit"))
    return " ".join([*kind, str(dimension["value"]), *unit])


def _picture(work: Node) -> str:
    shown = objects_at(work, "representation")
    # In 2019 a representation's id was the picture's address.
    direct = [item for item in shown if "format" in item or _is(item, {"300215302"})]
    direct.sort(key=lambda item: item.get("format") == "image/tiff")
    places = objects_at(shown, "digitally_shown_by", "access_point") + direct
    return next((str(place["id"]) for place in places if place.get("id")), "")
