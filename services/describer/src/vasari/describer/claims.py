"""The names, places and dates that a sentence states: the things that a model must not invent."""

import re
from dataclasses import dataclass

_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
    "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth twenty-first"
)
_ORDINAL_NUMBERS = {word: number for number, word in enumerate(_ORDINALS.split(), 1)}
_DATE = re.compile(
    rf"\b(?P<century>\d\d?(?=st|nd|rd|th)|{'|'.join(reversed(_ORDINAL_NUMBERS))})(?:st|nd|rd|th)?[ -]centur(?:y|ies)"
    r"|(?<![\d.,])(?P<year>1\d{3}|20\d\d|(?<=in )[1-9]\d\d)(?P<decade>'?s)?(?: ?[-–/] ?(?P<until>\d{4}|\d\d))?"
    r"(?!\d|[.,]\d| ?(?:[x×]|[cm]m|inches|px|pixels)\b)",
    re.IGNORECASE,
)
_WORD = re.compile(r"[^\W\d_]+(?:['’-][^\W\d_]+)*")
PARTICLES = frozenset(["d", "da", "de", "del", "della", "den", "der", "di", "du", "la", "le", "of", "van", "von"])
_OPENERS = re.compile(
    r"the|an?|this|that|these|those|it|its|he|his|she|her|they|their|there|here|we|you|one|each|both|some|all|many|"
    r"in|on|at|by|to|for|from|with|of|as|after|before|during|behind|beside|above|below|around|near|under|like|"
    r"yet|so|thus|since|because|unlike|despite|also|perhaps|only|most|such|once|even|until|through|between|"
    r"and|but|or|while|when|where|although|though|however|if|today|later|now|then|yes|no|\w{3,}(?:ing|ed|ly)",
    re.IGNORECASE,
)
# A sentence's first word has a capital anyway, so it counts as a name only before what people and places do.
_ACTS = re.compile(
    r",? (?:painted|made|created|completed|drew|began|finished|produced|executed|signed|worked|lived|died|used|uses|"
    r"commissioned|bought|owned|depict(?:s|ed)|capture[sd]|portray(?:s|ed)|was born|was an?|is an? (?:city|town))\b"
)


@dataclass(frozen=True)
class Claim:
    """A date has the years that it covers, and a name has none."""

    text: str
    start: int
    years: range | None = None


def dates_in(text: str) -> list[Claim]:
    found = []
    for date in _DATE.finditer(text):
        if century := date["century"]:
            first = 100 * (int(_ORDINAL_NUMBERS.get(century.lower(), century)) - 1)
            last = first + 100
        elif date["decade"]:
            first = int(date["year"])
            last = first + (99 if first % 100 == 0 else 9)
        else:
            first, until = int(date["year"]), date["until"] or date["year"]
            last = max(first, int(date["year"][: -len(until)] + until))
        found.append(Claim(date[0], date.start(), range(first, last + 1)))
    return found


def names_in(sentence: str) -> list[Claim]:
    """Runs of capitalised words, with the particles between them."""
    runs: list[tuple[int, int]] = []
    for position, word in enumerate(_WORD.finditer(sentence)):
        if not word[0][0].isupper() or word[0] == "I" or (position == 0 and _OPENERS.fullmatch(word[0])):
            continue
        between = sentence[runs[-1][1] : word.start()].replace(".", " ").split() if runs else None
        if between is not None and PARTICLES.issuperset(between):
            runs[-1] = (runs[-1][0], word.end())
        else:
            runs.append(word.span())
    first = _WORD.search(sentence)
    if first and first.span() in runs and not (first[0].endswith(("'s", "’s")) or _ACTS.match(sentence, first.end())):
        runs.pop(0)
    return [Claim(sentence[start:end], start) for start, end in runs if end - start > 1]


def claims_in(sentence: str) -> list[Claim]:
    return [*names_in(sentence), *dates_in(sentence)]
