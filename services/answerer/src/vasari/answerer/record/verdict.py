"""Settles a yes or no question from the record, with no model. "No" needs a record that rules the thing out."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from vasari.answerer.record.makers import FAMOUS, NATIONALITY, ROLE, has_nationality, is_by, looks_like_a_name
from vasari.answerer.record.materials import KINDS, MATERIALS, consists_of, terms_of
from vasari.answerer.record.values import Value, look_up
from vasari.answerer.record.wording import WORK, is_yes_or_no, tidy, titles_of, words_of
from vasari.answerer.record.years import asked_years, falls_in, stated_years
from vasari.core.text import fold

_MADE = "(?:painted|made|created|done|drawn|produced|executed|sculpted|carved|printed|finished|completed)"
_MAKE = "(?:paint|make|create|do|draw|produce|sculpt|carve)"
_IT = "(?:it|this)"
_IS_IT = f"(?:is|was) {_IT}"
_NAME = r"([^\W\d]+(?: [^\W\d]+){0,4})"
_LONGEST_QUESTION = 60
_MUSEUM = (
    "(?:louvre|prado|uffizi|rijksmuseum|hermitage|orsay|mauritshuis|tate|getty|metropolitan|british museum|guggenheim)"
)
_INSTITUTION = re.compile(rf"\b{_MUSEUM}\b|muse(?:um|e|o)\b|pina[ck]ot|national gallery|institute")
_ANY_PLACE = {"museum", "gallery", "room", "collection", "art", "hall", "building", "national", "private", "city"}


@dataclass(frozen=True)
class Verdict:
    """`value` is the field that supports it."""

    yes: bool
    value: Value


def _is_by(asked: str, value: Value) -> bool | None:
    settled = is_by(asked, value.text)
    # The maker's own name is a name however it looks, as "Memling" does, but "by the church" is a place.
    return settled if looks_like_a_name(asked) or (settled and not asked.startswith("the ")) else None


def _is_a_work_of(asked: str, value: Value) -> bool | None:
    """In "is it a Monet" only a famous name is surely a name. "Is it a church" says nothing of Frederic Church."""
    return _is_by(asked, value) if re.search(rf"\b(?:{FAMOUS}|vinci)$", asked) else None


def _is_the_maker(asked: str, value: Value) -> bool | None:
    """Most words in "is the artist ..." are no name, so only the maker's own or a famous one counts."""
    return _is_by(asked, value) or _is_a_work_of(asked, value)


def _is_dated(asked: str, value: Value) -> bool | None:
    stated, wanted = stated_years(value.text), asked_years(asked) or asked_years(f"in {asked}")
    return falls_in(stated, wanted) if stated and wanted else None


def _is_made_of(asked: str, value: Value) -> bool | None:
    terms = terms_of(asked) - KINDS
    return consists_of(terms, value.text) if terms <= MATERIALS else None


def _is_of_kind(asked: str, value: Value) -> bool | None:
    terms = terms_of(asked)
    return consists_of(terms, value.text) if terms <= KINDS else terms == terms_of(value.text) or None


def _is_kept_in(asked: str, value: Value) -> bool | None:
    location = " ".join(words_of(value.text))
    museum = re.fullmatch(rf"(?:musee d[u]? ?|museo del )?({_MUSEUM})(?: museum| gallery)?", asked)
    if re.search(r"\?|\b(?:formerly|loan|lost|stolen|destroyed)\b", value.text.lower()):
        return None
    if museum:
        if re.search(rf"\bd?{museum[1]}\b", location):
            return True
        return False if _INSTITUTION.search(location) and not re.search(r"\d|ermitage|\bmet\b", location) else None
    return (f" {asked} " in f" {location} " and not set(asked.split()) <= _ANY_PLACE) or None


def _has_nationality(asked: str, value: Value) -> bool | None:
    settled = has_nationality(asked, value.text)
    # A school, or a life in two countries, leaves other nationalities open.
    is_open = value.field == "culture" or re.search(
        r"\b(?:born|b|active) (?!c\b|ca\b|about)[a-z]", fold(value.evidence)
    )
    return None if is_open and not settled else settled


def _is_named(asked: str, value: Value) -> bool | None:
    return words_of(asked) == words_of(value.text) or None


# The first form that fits and settles the question wins. Its group is what is asked of the route's value.
_FORMS: list[tuple[str, str, Callable[[str, Value], bool | None]]] = [
    (
        rf"(?:is|was) the {ROLE}(?: of it)?(?: an?)? ({NATIONALITY})(?: {ROLE})?",
        "maker_nationality",
        _has_nationality,
    ),
    (rf"{_IS_IT}(?: {_MADE})? by an? ({NATIONALITY}) {ROLE}", "maker_nationality", _has_nationality),
    (rf"{_IS_IT}(?: {_MADE}| an? (?:painting|work|picture))? by {_NAME}", "maker", _is_by),
    (rf"did {_NAME} {_MAKE} {_IT}", "maker", _is_by),
    (rf"(?:is|was) {_NAME} the (?:{ROLE}(?: of it)?|one who {_MADE} it)", "maker", _is_by),
    (rf"(?:is|was) the {ROLE}(?: of it)? {_NAME}", "maker", _is_the_maker),
    (rf"{_IS_IT} (?:an?|the work of) {_NAME}(?<! painting)(?: painting)?", "maker", _is_a_work_of),
    (rf"{_IS_IT}(?: {_MADE}| dated)? (?:an? )?(.+?)(?: painting| work)?", "date", _is_dated),
    (rf"(?:does {_IT} date(?: back)?|did (?:he|she|they|the {ROLE}) {_MAKE} {_IT}) (.+)", "date", _is_dated),
    (rf"{_IS_IT}(?: {_MADE})? (.+)", "medium", _is_made_of),
    (rf"did (?:he|she|they|the {ROLE}) (?:use|{_MAKE} {_IT}) (.+?)(?: for it)?", "medium", _is_made_of),
    (r"(?:is|was) (?:the|it) (?:medium|material|technique|support)(?: of it)? (.+)", "medium", _is_made_of),
    (rf"{_IS_IT} an? (.+)", "type", _is_of_kind),
    (
        rf"(?:is {_IT}(?: now| still| currently)?(?: kept| housed| held| located| displayed| on display| hanging)?"
        rf"|does {_IT} hang|can i (?:see|find) {_IT}) (?:in|at) (?:the )?(.+?)(?: now| today)?",
        "location",
        _is_kept_in,
    ),
    (rf"{_IS_IT} {_MADE} in (.+)", "place", _is_named),
    (rf"{_IS_IT} (?:an? )?(.+?)(?: painting| work)?", "culture", _is_named),
    (rf"{_IS_IT} (?:an? )?(.+?)(?: painting| work)?", "style", _is_named),
]


def settle(question: str, fields: Mapping[str, str]) -> Verdict | None:
    """None where the question is not one of yes or no, or the record leaves it open."""
    words = words_of(question)
    if len(words) > _LONGEST_QUESTION:
        return None
    wording = _with_the_work_and_maker_masked(" ".join(words), fields)
    if not is_yes_or_no(wording):
        return None
    for form, route, judge in _FORMS:
        asked = re.fullmatch(form, wording)
        value = look_up(route, fields) if asked else None
        if asked and value and value.known and (yes := judge(asked[1], value)) is not None:
            return Verdict(yes, value)
    return None


def _with_the_work_and_maker_masked(text: str, fields: Mapping[str, str]) -> str:
    """Only as subject or object, since "Rembrandt" and "Watercolour" are titles too."""
    for title in titles_of(fields):
        name = rf"(?:the |a |an )?{re.escape(title)}"
        if not re.fullmatch(ROLE, title):
            text = re.sub(rf"\b(is|was|does|if|whether) {name}(?= (?!the {ROLE}))", rf"\1 {WORK}", text, count=1)
        text = re.sub(rf"\b({_MAKE}|{ROLE} of|see) {name}\b", rf"\1 {WORK}", text, count=1)
    wording = tidy(text.split())
    subject = re.match(rf"(is|was|did) {_NAME}(?= (?:an? )?{NATIONALITY}(?: {ROLE})?$| {_MAKE} {_IT} | use )", wording)
    if subject and is_by(subject[2].removesuffix(" a").removesuffix(" an"), fields.get("maker", "")):
        return f"{subject[1]} the artist{wording[subject.end() :]}"
    return wording
