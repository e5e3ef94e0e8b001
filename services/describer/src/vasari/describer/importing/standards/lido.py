"""LIDO 1.0 and 1.1."""

import re
from typing import Any

from vasari.describer.importing.makers import Person, life_span, maker_fields
from vasari.describer.importing.standards.elements import (
    Element,
    attribute,
    find,
    first,
    oai_identifier,
    text_of,
    texts,
)
from vasari.describer.importing.values import date_range, filled

_IDENTIFICATION = "descriptiveMetadata/objectIdentificationWrap"
_CLASSIFICATION = "descriptiveMetadata/objectClassificationWrap"
# Event types, by the LIDO terminology's identifiers and by name.
_MAKING = re.compile(
    r"lido00(?:007|012|224|225|228|487)\b|\b(?:production|creation|expression_creation|designing|execution"
    r"|herstellung|entstehung|schöpfung|entwurf|ausführung|vervaardiging|création|fabrication|tillkomst|tillverkning)",
    re.I,
)
_ACQUISITION = re.compile(r"lido00001\b|acquisition|erwerb|zugang|verwerving|förvärv", re.I)
_NOT_FOR_VISITORS = re.compile(r"provenan|condition|conserv|valu|insur|internal|biblio|literat|exhibit|note", re.I)


def values_of(record: Element) -> dict[str, Any]:
    making, acquisitions = _events(record, _MAKING), _events(record, _ACQUISITION)
    title, other_titles = _titles(record)
    repositories = [
        repository
        for repository in find(record, f"{_IDENTIFICATION}/repositoryWrap/repositorySet")
        if not re.search("former|lido01019", attribute(repository, "type"), re.I)
    ]
    descriptions = find(record, f"{_IDENTIFICATION}/objectDescriptionWrap/objectDescriptionSet")
    notes = [entry for entry in descriptions if _NOT_FOR_VISITORS.search(attribute(entry, "type"))]
    public = [entry for entry in descriptions if entry not in notes]
    people = [_person(actor) for actor in _below(making, "eventActor")]
    inscriptions = find(record, f"{_IDENTIFICATION}/inscriptionsWrap/inscriptions")
    rights = find(record, "administrativeMetadata/rightsWorkWrap/rightsWorkSet")
    acquired = next(filter(None, map(_date, acquisitions)), "")
    published_ids = find(record, "lidoRecID") + find(record, "objectPublishedID")
    credit = texts(_below(rights, "creditLine"))
    # A credit line that is only the museum's name would pass for the donor's.
    if credit and credit == texts(_below(repositories, "repositoryName/legalBodyName/appellationValue")):
        credit = [*texts(_below(acquisitions, "eventName/appellationValue")), *credit]
    return filled(
        id=first(record, "administrativeMetadata/recordWrap/recordID", "lidoRecID"),
        other_ids=[text for text in (*texts(published_ids), oai_identifier(record)) if text],
        accession_number=texts(_below(repositories, "workID"))[:1],
        title=title,
        other_titles=other_titles,
        **maker_fields(people),
        date=next(filter(None, map(_date, making)), ""),
        period=texts(_below(making, "periodName/term")),
        culture=texts(_below(making, "culture/term")),
        place_made=_any(making, "eventPlace/displayPlace", "eventPlace/place/namePlaceSet/appellationValue"),
        medium=texts(_below(making, "eventMaterialsTech/displayMaterialsTech"))
        or _any([record], f"{_IDENTIFICATION}/objectMaterialsTechWrap/objectMaterialsTechSet/displayMaterialsTech")
        or _materials(making),
        dimensions=_dimensions(record),
        type=_type(record),
        inscription=_any(inscriptions, "inscriptionTranscription", "inscriptionDescription/descriptiveNoteValue"),
        location=_any(
            repositories,
            "repositoryName/legalBodyName/appellationValue",
            "repositoryLocation/namePlaceSet/appellationValue",
        )[:1],
        credit=credit,
        rights=texts(_below(rights, "rightsType/term")),
        # "Förvärvsår 1866" is a label and a year.
        acquired=re.sub(r"^\w+år (?=\d{4}$)", "", acquired),
        description="\n".join(texts(_below(public, "descriptiveNoteValue"))),
        picture=_picture(record),
        notes=texts(_below(notes, "descriptiveNoteValue")),
        subjects=texts(
            find(record, "descriptiveMetadata/objectRelationWrap/subjectWrap/subjectSet/subject/subjectConcept/term")
        ),
        people_named=[
            f"{person.name} ({person.role})" if person.role else person.name
            for person in map(_person, find(record, "descriptiveMetadata/eventWrap/eventSet/event/eventActor"))
        ],
        web_page=first(record, "administrativeMetadata/recordWrap/recordInfoSet/recordInfoLink"),
    )


def _below(elements: list[Element], path: str) -> list[Element]:
    return [found for element in elements for found in find(element, path)]


def _any(elements: list[Element], *paths: str) -> list[str]:
    return next(filter(None, (texts(_below(elements, path)) for path in paths)), [])


def _events(record: Element, kind: re.Pattern[str]) -> list[Element]:
    events = find(record, "descriptiveMetadata/eventWrap/eventSet/event")
    return [event for event in events if any(kind.search(text_of(term)) for term in find(event, "eventType/*"))]


def _titles(record: Element) -> tuple[str, list[str]]:
    def rank(value: Element) -> tuple[bool, bool]:
        parent = value.getparent()
        kind = f"{attribute(value, 'pref')} {attribute(parent, 'type') if parent is not None else ''}"
        return bool(re.search("former|previous|altern|series", kind, re.I)), "preferred" not in kind

    values = sorted(filter(text_of, find(record, f"{_IDENTIFICATION}/titleWrap/titleSet/appellationValue")), key=rank)
    current = [value for value in values if not rank(value)[0]] or values
    title = "".join(texts(current)[:1])
    return title, [text for text in dict.fromkeys(map(text_of, values)) if text != title]


def _person(actor: Element) -> Person:
    names = find(actor, "actorInRole/actor/nameActorSet/appellationValue")
    preferred = texts(name for name in names if attribute(name, "pref") == "preferred") or texts(names)
    born, died = (
        re.sub(r"(?<=\d{4})-\d\d.*|^0+$", "", first(actor, f"actorInRole/actor/vitalDatesActor/{end}"))
        for end in ("earliestDate", "latestDate")
    )
    return Person(
        preferred[0] if preferred else first(actor, "displayActorInRole"),
        first(actor, "actorInRole/roleActor/term"),
        first(actor, "actorInRole/attributionQualifierActor/term", "actorInRole/attributionQualifierActor"),
        first(actor, "actorInRole/actor/nationalityActor/term"),
        life_span(born, died),
    )


def _date(event: Element) -> str:
    return first(event, "eventDate/displayDate") or date_range(
        first(event, "eventDate/date/earliestDate"), first(event, "eventDate/date/latestDate")
    )


def _materials(making: list[Element]) -> list[str]:
    """Terms that name no concept may be translations of each other."""
    terms = _below(making, "eventMaterialsTech/materialsTech/termMaterialsTech")
    concepts = [term for term in terms if find(term, "conceptID")]
    loose = [term for term in terms if term not in concepts]
    return [first(term, "term") for term in concepts] + texts(_below(loose, "term"))


def _dimensions(record: Element) -> list[str]:
    sets = find(record, f"{_IDENTIFICATION}/objectMeasurementsWrap/objectMeasurementsSet")
    if shown := texts(_below(sets, "displayObjectMeasurements")):
        return shown
    parts = []
    for part in _below(sets, "objectMeasurements"):
        sizes = ", ".join(
            " ".join(first(size, name) for name in ("measurementType", "measurementValue", "measurementUnit"))
            for size in find(part, "measurementsSet")
            if first(size, "measurementValue")
        )
        extent = first(part, "extentMeasurements")
        parts.append(f"{extent}: {sizes}" if extent and sizes else sizes)
    return parts


def _type(record: Element) -> list[str]:
    kinds = find(record, f"{_CLASSIFICATION}/objectWorkTypeWrap/objectWorkType")
    kinds = [kind for kind in kinds if all(attribute(id_, "type") != "Genre" for id_ in find(kind, "conceptID"))]
    return texts(_below(kinds, "term")) or _any([record], f"{_CLASSIFICATION}/classificationWrap/classification/term")


def _picture(record: Element) -> str:
    def rank(link: Element) -> tuple[bool, ...]:
        parent = link.getparent()
        kind = f"{attribute(parent, 'type') if parent is not None else ''} {attribute(link, 'label')}".lower()
        return bool(re.search("iiif|list|audio|video", kind)), "thumb" in kind or "preview" in kind, "tif" in kind

    links = find(record, "administrativeMetadata/resourceWrap/resourceSet/resourceRepresentation/linkResource")
    return next(map(text_of, sorted(filter(text_of, links), key=rank)), "")
