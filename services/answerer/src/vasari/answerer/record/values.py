"""What a record says in answer to a routed question."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from vasari.answerer.record.makers import ANOTHER_HAND, NATIONALITY
from vasari.core.fields import label_of
from vasari.core.text import fold

# Folded words that say that something is not known, in the languages that catalogues commonly use.
_UNKNOWN = re.compile(
    r"\b(?:unknown|unkn?|anonymous|anon|unidentified|unattributed|undated|undetermined|unrecorded|unspecified|uncertain"
    r"|not (?:yet )?(?:known|recorded|dated|identified|available|specified|given|stated)|no (?:date|artist|maker|data)"
    r"|okand|okant|odaterad|ukendt|ukjent|tuntematon|unbekannte?r?|undatiert|anonyme?|onbekend|anoniem|ongedateerd"
    r"|inconnue?|sans date|non datee?|anonimo|ignoto|sconosciuto|senza data|desconocido|desconhecido|sin fecha"
    r"|nieznany)\b|^(?:n ?d|s ?d|o ?j|u ?a|n ?a|n ?n|none|null|nan|tbd|tbc|0+)$"
)
# Words that add nothing to "unknown".
_ROLES = re.compile(
    r"\b(?:an?|the|by|is|of|artists?|makers?|painters?|masters?|creators?|authors?|sculptors?|photographers?|designer"
    r"|manufacturer|name|date|year|konstnar|mastare|tillverkare|kunstler|meister|kunstenaar|artiste|auteur|peintre"
    r"|artista|autore?|pittore)\b"
)
_NUMBER = r"\d+(?:[.,]\d+)?"
_UNIT = r"(?:cm|mm|m|in|inches|ft|feet|metres|meters|centimet(?:re|er)s)\b"
MEASUREMENT = rf"{_NUMBER} ?(?:{_UNIT}|[x×] ?\d)"
_SIZE_IN_MEDIUM = re.compile(rf"(?:^|[,;] )((?:[a-z]+:? )??(?:ca?\. )?(?:\d+ )?{MEASUREMENT}.*)", re.IGNORECASE)
_NATION = rf"(?i:(?:(?:north|south)(?:ern)? )?{NATIONALITY})"
# Only the first maker's details count, and not those of the master in "Follower of Titian (Italian, 1488–1576)".
_FIRST_MAKER = rf"^(?![^;\n]*\b(?i:{ANOTHER_HAND})\b)[^(;\n]*?[(\n]?[^();\n]*?"
# As in "Rembrandt (Dutch, 1606–1669)" and "Unknown, Chinese", but not "Daniel Chester French, 1850–1931".
_NATIONALITY_IN_MAKER = re.compile(
    rf"{_FIRST_MAKER}(?:^|[(\n]|, |(?i:unknown|anonymous) )({_NATION})(?=[,)]|$| (?i:artist|painter|master)\b)"
)
_YEAR = r"(?:(?:ca?\.|about|before|after) ?)?\d{4}(?:/\d{1,4})?\??"
_PLACE = r"(?!Active)[A-ZÀ-Þ][^\W\d]+(?:[ -][A-ZÀ-Þ][^\W\d]+)*"
_LIFE_IN_MAKER = re.compile(
    rf"^(?!(?i:.*(?:unknown|anonym|dynasty|period))|{_NATION},){_FIRST_MAKER}(?:\(|, )(?:{_PLACE} )?"
    rf"((?:active )?{_YEAR} ?[-–] ?{_YEAR}|(?:born|b\.|died|d\.) {_YEAR})"
)
# "American, born Germany, 1830–1902" and "Dutch, Leiden 1606–1669 Amsterdam".
_BIRTHPLACE = re.compile(
    rf"{_FIRST_MAKER}(?:\b(?:born|b\.) (?:in )?|(?:^|, )(?={_PLACE} {_YEAR}[-–]{_YEAR} {_PLACE}))({_PLACE})"
)
_ACQUISITION = (
    r"(?i:\b(?:gift|given|donat\w+|beque\w+|purchased?|bought|fund|presented|transfer\w*|gåva|inköp\w*|testament\w*)\b)"
)
# "Acquired by Henry Walters, 1898" dates a collector's purchase, and not the museum's.
_YEAR_IN_CREDIT = re.compile(rf"^(?=.*{_ACQUISITION}).*?, ((?:[A-Z][a-z]+ \d\d?, )?\d{{4}})\.?$")
_STYLE = re.compile(r"\b(Baroque|(?:Early |High |Late )?(?:Renaissance|Gothic)|Romanesque|Rococo|Neoclassical)\b")
_WHOLE = re.compile(r"(.+)", re.DOTALL)

# Where to look for a route's answer, in order. A route that is not here reads the whole field of its name.
_SOURCES = {
    "century": [("date", _WHOLE), ("period", _WHOLE)],
    "period": [
        ("period", _WHOLE),
        ("culture", re.compile(r"^(.*\b(?:dynasty|period|kingdom)\b.*)", re.IGNORECASE)),
        ("date", _WHOLE),
    ],
    "style": [("style", _WHOLE), ("period", _STYLE), ("date", _STYLE)],
    "dimensions": [("dimensions", _WHOLE), ("medium", _SIZE_IN_MEDIUM)],
    # A Dutch picture is from the Netherlands wherever it was painted, so "place" has no such fallback.
    "origin": [("place", _WHOLE), ("culture", _WHOLE)],
    "culture": [
        ("culture", _WHOLE),
        ("maker", re.compile(rf"^(?i:(?:unknown|anonymous)[\w ]*?,? \(?)?({_NATION})\)?$")),
    ],
    "credit": [("credit", _WHOLE), ("acquired", re.compile(rf"^(.*{_ACQUISITION}.*)"))],
    "acquired": [("acquired", _WHOLE), ("credit", _YEAR_IN_CREDIT)],
    "maker_life": [("maker_life", _WHOLE), ("maker", _LIFE_IN_MAKER)],
    "maker_birthplace": [(name, _BIRTHPLACE) for name in ("maker_life", "maker_nationality", "maker")],
    # A bare "Dutch" names the maker's school; "Italy, Venice, 16th century" says where the object is from.
    "maker_nationality": [
        ("maker_nationality", _WHOLE),
        ("maker", _NATIONALITY_IN_MAKER),
        ("culture", re.compile(rf"^({_NATION})$")),
    ],
}
# Longer values are prose, which is quoted whole or not at all.
_LONGEST_PARSED = 300


@dataclass(frozen=True)
class Value:
    """A field's words. `known` is false where they only say that nobody knows."""

    field: str
    text: str
    evidence: str
    known: bool

    @property
    def start(self) -> int:
        return self.evidence.index(self.text, self.evidence.index(": "))


def is_unknown(value: str) -> bool:
    """True for "Unknown artist" and "n.d.", and false for "Unknown master, Flemish", which says something."""
    rest, statements = _UNKNOWN.subn("", fold(value))
    return statements > 0 and not _ROLES.sub("", rest).strip()


def look_up(route: str, fields: Mapping[str, str]) -> Value | None:
    """None where the record is silent, which a placeholder such as "-" is too."""
    if route == "maker_and_date":
        return _maker_and_date(fields)
    for name, pattern in _SOURCES.get(route, [(route, _WHOLE)]):
        whole = fields.get(name, "").strip()
        if pattern is not _WHOLE and len(whole) > _LONGEST_PARSED:
            continue
        found = pattern.search(_without_size(whole) if route == "medium" else whole)
        if found and fold(found[1]):
            return Value(name, found[1], f"{label_of(name)}: {whole}", not is_unknown(found[1]))
    return None


def _without_size(medium: str) -> str:
    return _SIZE_IN_MEDIUM.split(medium)[0]


def _maker_and_date(fields: Mapping[str, str]) -> Value | None:
    maker, date = look_up("maker", fields), look_up("date", fields)
    if maker and date and maker.known and date.known:
        both = f"{maker.text}; {date.text}"
        return Value("maker", both, f"Maker and date: {both}", True)
    return max((value for value in (maker, date) if value), key=lambda value: value.known, default=None)
