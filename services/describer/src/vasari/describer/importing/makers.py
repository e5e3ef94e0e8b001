"""Tells who made a work from the other people that a record names, and a maker's name from their biography."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from vasari.core.text import fold

# Roles and qualifiers, folded, in English, Swedish, Dutch, German and French.
_NOT_A_MAKER = re.compile(
    r"\b(?:don(?:or|at)|lender|sitter|subject|depict|portrayed|owner|collector|patron|commission|dedicat|publish"
    r"|distribut|dealer|seller|vendor|retailer|sponsor|funder|recipient|addressee|restor|conservator|copyright"
    r"|former|previous|rejected|(?:old|alternative) attr|tidigare|alternativ |harkomst|bestallare|bidragsgivare"
    r"|finansier|avbildad|forlag|utgivare|uitgever|opdrachtgever|schenker|voorheen|verworpen|eigenaar|verleger"
    r"|herausgeber|auftraggeber|stifter|vorbesitzer|dargestellt|fruher|ehemals|editeur|commanditaire|ancien)"
)
_QUALIFIERS = {
    "attributed to": "attributed|attribution|tillskriven|attribuerad till|toegeschreven aan|zugeschrieben|attribue a",
    "possibly": "osaker attribution|mogelijk",
    "workshop of": "workshop|hans atelje|hennes atelje|atelier van|werkstatt|atelier de",
    "studio of": "studio",
    "school of": "school|hans skola|hennes skola|school van|schule|ecole de",
    "manner of": "manner|hans art|hennes art|manier van",
    "circle of": "circle|hans krets|hennes krets|omgeving van|umkreis|entourage de",
    "follower of": "follower|navolger van|nachfolger",
    "copy after": "kopia efter|fri kopia efter|kopie naar|kopie nach",
    "after": "efter|naar|naar ontwerp van|naar schilderij van|naar tekening van|naar prent van|nach|dapres",
}
_IN_ENGLISH = {word: english for english, words in _QUALIFIERS.items() for word in (english, *words.split("|"))}
_AT_ONE_REMOVE = re.compile(r"(?i)^(?:workshop|studio|school|manner|style|circle|follower|pupil|imitator) of ")
_EMPTY_QUALIFIERS = {"", "and", "by"}
_PEOPLES = (
    "American|Austrian|Belgian|British|Chinese|Danish|Dutch|English|Flemish|French|German|Indian|Italian|Japanese"
    "|Korean|Mexican|Netherlandish|Norwegian|Russian|Scottish|Spanish|Swedish|Swiss"
)
_NATIONALITY = r"(?!Born|Died|Active|After|Workshop|Studio|Attributed)[A-Z][a-z]+(?:[ -][A-Z][a-z]+)?"
# Brackets that hold a year are another person's biography, and those without are an aside: "Russia (now Latvia)".
_ASIDE = r"\([^()\d]*\)"
_LIFE = rf"(?=.*(?:\d|century))(?:[^()]|{_ASIDE})+"
_BIOGRAPHY = re.compile(
    rf"(?P<nationality>(?:{_PEOPLES}) {_ASIDE}|{_NATIONALITY}), (?P<life>{_LIFE})|(?P<people>{_PEOPLES})"
    rf"|(?P<years>(?:(?:ca?\.|b\.|born|active|died) )?\d{{3,4}}[-–/ \d?]*|(?:[Bb]orn|[Aa]ctive) {_LIFE})"
)
_IN_BRACKETS = re.compile(rf"(?P<name>.+) \((?P<biography>(?:[^()]|{_ASIDE})+)\)(?:, (?P<role>[a-z ]+))?")
_AFTER_COMMAS = re.compile(
    rf"(?P<name>\D+), (?P<life>(?:ca?\. )?\d{{4}} ?[-–] ?\d{{4}})(?:, (?P<nationality>{_NATIONALITY})(?:,.*)?)?"
)
_BETWEEN_MAKERS = re.compile(r"\n|;(?![^()]*\)| died )")
_COMMA_AFTER_ROLE = re.compile(r"(\), [a-z ]+), (?=[^(),;]+ \()")
_MAX_PARSED_CHARACTERS = 1000


@dataclass(frozen=True, slots=True)
class Person:
    name: str
    role: str = ""
    qualifier: str = ""
    nationality: str = ""
    life: str = ""


def maker_fields(people: Iterable[Person]) -> dict[str, str]:
    """The makers with their qualifiers. Nationality and life are given only where it is plain whose they are."""
    makers: dict[str, Person] = {}
    originals: dict[str, None] = {}
    for person in map(_with_biography, people):
        if not person.name or _NOT_A_MAKER.search(fold(f"{person.role} {person.qualifier}")):
            continue
        name = _qualified(person)
        if name.lower().startswith(("after ", "copy after ")):
            originals[name[0].lower() + name[1:]] = None
        elif makers and fold(person.qualifier) == "and":
            makers[f"{makers.popitem()[0]} and {name}"] = Person(name)
        # A bare repeat of the name must not undo "Attributed to".
        elif person.role or name != person.name or all(maker.name != name for maker in makers.values()):
            makers[name] = person
    text = "; ".join([*makers, *originals])
    fields = {"maker": text if makers else text[:1].upper() + text[1:]}
    # The dates beside "Follower of Titian" are Titian's.
    if len(makers) == 1 and not _AT_ONE_REMOVE.search(text):
        [maker] = makers.values()
        fields |= {"maker_nationality": maker.nationality, "maker_life": maker.life}
    return fields


def people_in(text: str) -> list[Person]:
    """Reads "Ann Lee (British, 1819-1900), artist; ..." and labels that put the biography on its own line."""
    if len(text) > _MAX_PARSED_CHARACTERS:
        return [Person(" ".join(text.split()))]
    text = _COMMA_AFTER_ROLE.sub(r"\1; ", text)
    people: list[Person] = []
    for part in filter(None, map(str.strip, _BETWEEN_MAKERS.split(text))):
        if people and "\n" + part in text and (known := _described(people[-1], part)):
            people[-1] = known
        else:
            role = re.match(r"(?i)(?:[a-z]+ ){1,3}(?:by|to) ", part)
            people.append(Person(part, role[0] if role else ""))
    return people


def life_span(born: str, died: str) -> str:
    return f"{born}–{died}" if born and died else f"born {born}" if born else f"died {died}" if died else ""


def _described(person: Person, biography: str) -> Person | None:
    if not (found := _BIOGRAPHY.fullmatch(biography)):
        return None
    return replace(
        person,
        nationality=person.nationality or found["nationality"] or found["people"] or "",
        life=found["life"] or found["years"] or person.life,
    )


def _with_biography(person: Person) -> Person:
    if len(person.name) > _MAX_PARSED_CHARACTERS:
        return person
    if found := _IN_BRACKETS.fullmatch(person.name):
        named = replace(person, name=found["name"], role=found["role"] or person.role)
        if _NOT_A_MAKER.match(found["biography"].lower()):
            return replace(named, role=found["biography"])
        if described := _described(named, found["biography"]):
            return described
    if found := _AFTER_COMMAS.fullmatch(person.name):
        nationality = person.nationality or found["nationality"] or ""
        return replace(person, name=found["name"], life=found["life"], nationality=nationality)
    return person


def _qualified(person: Person) -> str:
    qualifier = person.qualifier.strip(" ,:") if fold(person.qualifier) not in _EMPTY_QUALIFIERS else ""
    words = [_IN_ENGLISH.get(fold(person.role), ""), _IN_ENGLISH.get(fold(qualifier), qualifier)]
    words = [word for word in dict.fromkeys(words) if word and f" {fold(word)} " not in f" {fold(person.name)} "]
    if len(words) == 2 and words[0].endswith("after"):
        return f"{words[0]} {person.name} ({words[1]})"
    prefix = " ".join(words)
    return f"{prefix[0].upper()}{prefix[1:]} {person.name}" if prefix else person.name
