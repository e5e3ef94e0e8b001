"""Rewrites a follow-up into a question that stands alone. Earlier turns lend it words, and never an answer."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

ARTIST = "the artist"
_MAX_NAME_WORDS = 6


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE)


_BE = "is|was|are|were"
_AUXILIARY = rf"{_BE}|do|does|did|has|have|had|can|could|will|would"
_ASKING = "who|whom|whose|what|which|when|where|why|how"
_PREPOSITION = "on|in|at|to|for|from|behind|above|below|under|near|before|after|during"
_PARTICIPLES = {
    "stole": "stolen",
    "took": "taken",
    "gave": "given",
    "drew": "drawn",
    "wrote": "written",
    "hid": "hidden",
    "owns": "owned",
    "did": "made",
    **{same: same for same in ("made", "bought", "sold", "found", "lent", "cut", "built", "kept", "left")},
}
_OPENING = _pattern(r"^(?:(?:ok|okay|so|and|but|then|also|well|(?:what|how) about)\b[ ,]*)+")
_BARE = _pattern(
    r"(?:when|where|why|how|how come|(?:by|for|from|to) whom?|who (?:by|for|from)|where from|(?:for )?how (?:long|much)"
    r"|(?:in )?(?:what|which) (?:year|century|city|country|museum))(?= exactly$| was that$| is that$|$)"
)
_CLAUSE = _pattern(
    rf"(?:(?:in |for )?(?:when|where|why|how(?: long| much)?|(?:what|which) (?:year|century|city|country|museum)"
    rf"|(?:by|for|from|to) whom) )?(?P<clause>(?:{_AUXILIARY}) .+)"
)
_WHO_DID = _pattern(rf"who (?P<verb>\w+ed|{'|'.join(_PARTICIPLES)}) (?P<object>.+)")
_WHO_IS = _pattern(rf"who(?:['’]?s| is| was) (?P<person>(?!\w+ing\b|(?:{_PREPOSITION}|it|shown|\w+ed)\b).+)")
_OF_THE_MAKER = _pattern(
    r"(?:who (?:painted|made|created|drew|did|sculpted)|whose (?:\w+ )?is|by whom was) (?!the frame)|who .*\bby$"
    r"|(?:(?:who|what|which)\b.*)?\b(?:artist|painter|maker|author|sculptor|creator)(?: of .*| name|['’]s name)?$"
    r"|(?:which|what) (?:artist|painter)\b"
)
_PRONOUN = _pattern(r"\b(?:he|she|him|his|her)\b(?!['’])")
_AFTER_AN_OBJECT = _pattern(rf"$| (?:{_PREPOSITION}|the|an?|so|with|as|like|and|by|it|this)\b")
_MAKING = _pattern(r" (?:\w+ )?(?:paint|painted|draw|sign|depict|portray)\b")
# What is asked of someone in the picture, and never of the one who made it.
_POSING = _pattern(
    r"\b(?:wear|hold|look|do|smil|sitt|stand|point|carry|read|ly|cry)ing\b|\b(?:dress|hair|eyes|hands?|face|hat|smile)\b"
    r"|^who(?:['’]?s| is) s?he$"
)
_PLACE = _pattern(rf"\b(?:{_PREPOSITION}) (?!.*\b(?:{_PREPOSITION})\b)(?!it$|(?:this|the) (?:painting|picture)$).+$")
_LAST_THING = _pattern(r"\b(?:the|an?|his|her|its|any) (?:(?!(?:the|an?) )\S+ ?){1,3}$")
_HAS_A_VERB = _pattern(rf"\b(?:{_ASKING}|{_AUXILIARY}|whats|whos|wheres|tell)\b")
_SIDE = _pattern(r"(?:the )?(?:left|right|top|bottom|middle|centre|center|background|foreground)")
_LIFE_EVENT = _pattern(r"(?:when|where) (?:was|did) (?P<person>.+) (?:born|die)")


@dataclass(frozen=True)
class Turn:
    question: str
    answer: str = ""


@dataclass
class _Person:
    name: str
    female: bool | None = None


def stand_alone(question: str, history: Sequence[Turn]) -> str:
    """The question itself, unless it leans on the turns before it. Those may be follow-ups too."""
    people: list[_Person] = []
    previous = ""
    for turn in history:
        previous = _rewrite(_trimmed(turn.question), previous, people)
        if (name := _person_asked_for(previous, turn.answer)) is not None:
            known = next((person for person in people if person.name == name), _Person(name))
            people = [known, *(person for person in people if person is not known)]
    asked = _trimmed(question)
    rewritten = _rewrite(asked, previous, people) if history else asked
    return question if rewritten in (asked, _OPENING.sub("", asked)) else rewritten


def _trimmed(question: str) -> str:
    return " ".join(question.split()).strip("?!.… ")


def _rewrite(question: str, previous: str, people: list[_Person]) -> str:
    rest = _OPENING.sub("", question)
    if bare := _BARE.match(rest):
        clause = _clause(previous)
        return f"{bare[0].lower().replace('how come', 'why')} {clause}" if clause else question
    if event := _LIFE_EVENT.fullmatch(previous):
        asking = previous.split()[0]
        if rest.lower() in ("die", "died", "born"):
            return f"{asking} was {event['person']} born" if rest == "born" else f"{asking} did {event['person']} die"
    if not _HAS_A_VERB.search(rest) and (swapped := _swapped(rest, previous, announced=rest != question)):
        return swapped
    return _with_names(rest, people)


def _clause(previous: str) -> str | None:
    """What follows the asking word: "was it stolen", from "who stole it" or "when was it stolen"."""
    if done := _WHO_DID.fullmatch(previous):
        return f"was {done['object']} {_PARTICIPLES.get(done['verb'].lower(), done['verb'])}"
    found = _CLAUSE.fullmatch(previous)
    return found["clause"] if found else None


def _swapped(fragment: str, previous: str, *, announced: bool) -> str | None:
    """The previous question with this fragment in place of its like, as in "and on the right"."""
    place = _PLACE.search(previous)
    if place and _PLACE.match(fragment):
        return previous[: place.start()] + fragment
    if place and _SIDE.fullmatch(fragment):
        return f"{previous[: place.start()]}{place[0].split()[0]} the {fragment.split()[-1]}"
    thing = _LAST_THING.search(previous)
    # "And the date?" after "who is the artist" asks for the date, so only questions about a quality carry over.
    if announced and thing and _LAST_THING.match(fragment) and re.match(r"(?i)what colou?r|(is|are) there", previous):
        return previous[: thing.start()] + fragment
    return None


def _person_asked_for(question: str, answer: str) -> str | None:
    if _OF_THE_MAKER.match(question):
        return ARTIST
    asked = _WHO_IS.fullmatch(question)
    if not question.lower().startswith("who"):
        return None
    # The reader finds more by a name than by a role, as a text seldom says "the sitter" twice.
    name = answer.partition(",")[0].strip(" .")
    if 0 < len(name.split()) <= _MAX_NAME_WORDS:
        return name
    # Someone was asked about, so a pronoun no longer means whoever came before.
    return asked["person"] if asked else ""


def _with_names(question: str, people: list[_Person]) -> str:
    """Only the first pronoun is replaced: a later one refers back to it, or to someone else."""
    pronoun = _PRONOUN.search(question)
    if not pronoun or re.search(r"(?i)\b(?:the|an?) \w+ (?!of\b)\w+", question[: pronoun.start()]):
        return question
    word, after = pronoun[0].lower(), question[pronoun.end() :]
    female = word in ("she", "her")
    is_object = word == "him" or (word == "her" and bool(_AFTER_AN_OBJECT.match(after)))
    fitting = [person for person in people if person.female in (None, female)]
    if word in ("he", "she") and _MAKING.match(after):
        fitting = [person for person in fitting if person.name == ARTIST]
    elif _POSING.search(question) or (is_object and _MAKING.search(question)):
        fitting = [person for person in fitting if person.name != ARTIST]
    if not fitting or not fitting[0].name:
        return question
    fitting[0].female = female
    owns = word in ("his", "her") and not is_object
    return question[: pronoun.start()] + fitting[0].name + ("'s" if owns else "") + after
