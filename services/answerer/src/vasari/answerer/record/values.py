"""What a record says in answer to a routed question."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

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
_DEMONYM = r"(?:[A-Z][a-z]+(?:ish|ian|ese|can)|Dutch|French|German|Greek|Swiss|Czech|Welsh|Korean)"
# As in "Rembrandt (Dutch, 1606–1669)" and "UNKNOWN MASTER, Flemish". After a surname and a comma it may be a forename.
_NATIONALITY_IN_MAKER = re.compile(rf"(?:\(|(?i:master|painter|artist), )({_DEMONYM})(?=[,)]|$)")
_LIFE_IN_MAKER = re.compile(r"(?:\(|, )((?:ca?\. ?)?\d{4} ?[-–] ?(?:ca?\. ?)?\d{4})")
_WHOLE = re.compile(r"(.+)", re.DOTALL)

# Where to look for a route's answer, in order. A route that is not here reads the whole field of its name.
_SOURCES = {
    "century": [("date", _WHOLE), ("period", _WHOLE)],
    "dimensions": [("dimensions", _WHOLE), ("medium", _SIZE_IN_MEDIUM)],
    "maker_life": [("maker_life", _WHOLE), ("maker", _LIFE_IN_MAKER)],
    # A bare "Dutch" names the maker's school; "Italy, Venice, 16th century" says where the object is from.
    "maker_nationality": [
        ("maker_nationality", _WHOLE),
        ("maker", _NATIONALITY_IN_MAKER),
        ("culture", re.compile(rf"^({_DEMONYM})$")),
    ],
}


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
